package view

import (
	"slices"
	"unicode/utf8"

	"provd/attribution"
	"provd/document"
	"provd/privacy"
)

const (
	// ShortExcerpt is the most code points of a match that a reader sees: a
	// sentence or two, enough to recognise a passage.
	ShortExcerpt = 200
	// ShortExcerpts caps a reader's excerpts of one source, so that many small
	// matches do not add up to the document.
	ShortExcerpts = 3
	// contextPoints is the code points shown on each side of a whole passage.
	contextPoints = 120
	// maskMargin is the bytes searched on each side of a passage for personal
	// data that it cuts in two. The longest such item is a private key.
	maskMargin = 8 << 10
)

// Excerpt is the source's side of one match. Masking keeps its length in code points.
type Excerpt struct {
	Source    int    `json:"source" doc:"The index in sources."`
	Match     int    `json:"match" doc:"The index in that source's matches."`
	Text      string `json:"text" doc:"The source from source_start on."`
	Truncated bool   `json:"truncated" doc:"Whether text ends before source_end."`
	Before    string `json:"before" doc:"What precedes the passage, for a caller who may read the document."`
	After     string `json:"after" doc:"What follows it, likewise."`
}

// isOpen reports whether a tier lets anyone quote for any purpose.
func isOpen(tier document.Tier) bool {
	return slices.Contains([]document.Tier{document.PublicDomain, document.Permissive, document.Attribution, document.ShareAlike}, tier)
}

// excerpts quotes the matches of the source at an index: in full and with their
// context for a caller who reads the document, and otherwise briefly.
func excerpts(at int, source *attribution.Source, stored string, reads, unmask bool) []Excerpt {
	matches, around := source.Matches, contextPoints
	if !reads {
		matches, around, unmask = matches[:min(len(matches), ShortExcerpts)], 0, false
	}
	list, cuts := make([]Excerpt, len(matches)), make([][4]int, len(matches))
	var offsets []*int
	for i, match := range matches {
		end := match.SourceEnd
		if !reads {
			end = min(end, match.SourceStart+ShortExcerpt)
		}
		list[i] = Excerpt{Source: at, Match: i, Truncated: end < match.SourceEnd}
		cuts[i] = [4]int{match.SourceStart - around, match.SourceStart, end, end + around}
		offsets = append(offsets, &cuts[i][0], &cuts[i][1], &cuts[i][2], &cuts[i][3])
	}
	convert(stored, Bytes, offsets)
	for i := range list {
		parts := cut(stored, cuts[i][:], unmask)
		list[i].Before, list[i].Text, list[i].After = parts[0], parts[1], parts[2]
	}
	return list
}

// Passage returns a text from one code point up to another, cut to its ends.
func Passage(text string, start, end int, unmask bool) string {
	end = max(start, end)
	convert(text, Bytes, []*int{&start, &end})
	return cut(text, []int{start, end}, unmask)[0]
}

// cut returns the stretches of a text between ascending byte offsets.
func cut(text string, offsets []int, unmask bool) []string {
	if !unmask {
		text, offsets = masked(text, offsets)
	}
	parts := make([]string, len(offsets)-1)
	for i := range parts {
		parts[i] = text[offsets[i]:offsets[i+1]]
	}
	return parts
}

// masked returns the surroundings of some byte offsets with personal data
// blotted out, and where the offsets lie in that.
func masked(text string, offsets []int) (string, []int) {
	from, to := max(offsets[0]-maskMargin, 0), min(offsets[len(offsets)-1]+maskMargin, len(text))
	for from < offsets[0] && !utf8.RuneStart(text[from]) {
		from++
	}
	blotted := privacy.Blot(text[from:to])
	moved, pointers := make([]int, len(offsets)), make([]*int, len(offsets))
	for i, offset := range offsets {
		moved[i], pointers[i] = utf8.RuneCountInString(text[from:offset]), &moved[i]
	}
	convert(blotted, Bytes, pointers)
	return blotted, moved
}
