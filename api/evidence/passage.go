package evidence

import (
	"cmp"
	"slices"

	"provd/api/view"
	"provd/attribution"
	"provd/report"
)

// cut divides a text at its matches. Where two overlap, the earlier keeps what they share.
func cut(text string, result *view.Result) []Piece {
	type place struct{ source, match int }
	excerpts := map[place]*view.Excerpt{}
	for i, excerpt := range result.Excerpts {
		excerpts[place{excerpt.Source, excerpt.Match}] = &result.Excerpts[i]
	}
	var places []place
	for i, source := range result.Sources {
		for j := range source.Matches {
			places = append(places, place{i, j})
		}
	}
	matchAt := func(p place) *attribution.Match { return &result.Sources[p.source].Matches[p.match] }
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(matchAt(a).Start, matchAt(b).Start) })

	points, done, pieces := []rune(text), 0, []Piece{}
	for _, p := range places {
		match := matchAt(p)
		if match.End <= done {
			continue
		}
		if done < match.Start {
			pieces, done = append(pieces, Piece{Text: string(points[done:match.Start])}), match.Start
		}
		passage := passageOf(p.source, match, string(points[match.Start:match.End]), excerpts[p])
		pieces, done = append(pieces, Piece{string(points[done:match.End]), passage}), match.End
	}
	if done < len(points) {
		pieces = append(pieces, Piece{Text: string(points[done:])})
	}
	return pieces
}

// Passage is one match, with both of its sides.
type Passage struct {
	Source   int              `json:"source" doc:"The index in sources."`
	Kind     attribution.Kind `json:"kind"`
	Words    int              `json:"words"`
	Quoted   bool             `json:"quoted" doc:"Whether the source itself has it in quotation marks."`
	Output   []Run            `json:"output"`
	Original []Run            `json:"original" doc:"The source's side, as far as the caller may see it."`
	Before   string           `json:"before"`
	After    string           `json:"after"`
	Withheld string           `json:"withheld" doc:"Why the source's side is missing or cut short; empty if it is whole."`
}

// Run is a stretch of one side of a passage.
type Run struct {
	Text    string `json:"text"`
	Differs bool   `json:"differs" doc:"Whether the other side lacks these words."`
}

// passageOf marks no differences against a part of the source, since the words
// that are merely not shown would pass for changes.
func passageOf(source int, match *attribution.Match, output string, excerpt *view.Excerpt) *Passage {
	passage := &Passage{Source: source, Kind: match.Kind, Words: match.Words, Quoted: match.Quoted, Output: []Run{{Text: output}}, Original: []Run{}}
	if excerpt == nil {
		passage.Withheld = "The source's wording is shown only to its publisher and to auditors."
		return passage
	}
	passage.Original, passage.Before, passage.After = []Run{{Text: excerpt.Text}}, excerpt.Before, excerpt.After
	if excerpt.Truncated {
		passage.Withheld = "This is only the start of the source's passage: the rest is shown to its publisher and to auditors."
	} else if match.Kind != attribution.Verbatim {
		left, right := report.Differences(output, excerpt.Text)
		passage.Output, passage.Original = runsOf(left), runsOf(right)
	}
	return passage
}

func runsOf(marked report.Marked) []Run {
	runs := make([]Run, len(marked))
	for i, piece := range marked {
		runs[i] = Run{piece.Text, piece.Marked}
	}
	return runs
}
