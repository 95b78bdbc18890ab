package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"provd/cmd/provd/terminal"
)

// How much of a long text is shown. Lengths are in code points.
const (
	// wholeText is about a screenful: a shorter text is never abridged.
	wholeText = 2000
	// contextKept and matchKept are what stays at each end of a stretch.
	contextKept, matchKept = 100, 240
	maxMarks               = 20
	// wordSlack is how far a cut moves to fall between words.
	wordSlack = 20
)

// sourceStyle is the colour of the source at an index, in the text and in the list.
func sourceStyle(index int) terminal.Style {
	styles := [...]terminal.Style{terminal.Yellow, terminal.Cyan, terminal.Magenta, terminal.Green, terminal.Blue}
	return styles[index%len(styles)]
}

type mark struct{ start, end, source int }

// markedText puts each match between the number of its source: [1» so «1].
func markedText(trace *Trace) []terminal.Span {
	var marks []mark
	for i := range trace.Result.Sources {
		for _, match := range trace.Result.Sources[i].Matches {
			marks = append(marks, mark{match.Start, match.End, i})
		}
	}
	slices.SortFunc(marks, func(a, b mark) int { return cmp.Compare(a.start, b.start) })

	text := []rune(strings.TrimRightFunc(trace.Text, unicode.IsSpace))
	whole := trace.Full || len(text) <= wholeText
	var spans []terminal.Span
	at := 0
	add := func(end, head, tail int, style terminal.Style) {
		end = min(max(end, at), len(text))
		if whole {
			head = len(text)
		}
		spans = append(spans, abridge(text[at:end], head, tail, style)...)
		at = end
	}
	for i, m := range marks {
		if i == maxMarks && !whole {
			add(m.start, contextKept, 0, "")
			note := fmt.Sprintf("\n(… and %s: --full shows all)", terminal.Count(len(marks)-i, "more match"))
			return append(spans, terminal.Span{Text: note, Style: terminal.Dim})
		}
		style := sourceStyle(m.source)
		add(m.start, contextKept, contextKept, "")
		spans = append(spans, terminal.Span{Text: fmt.Sprintf("[%d»", m.source+1), Style: style.And(terminal.Bold)})
		add(m.end, matchKept, matchKept, style)
		spans = append(spans, terminal.Span{Text: fmt.Sprintf("«%d]", m.source+1), Style: style.And(terminal.Bold)})
	}
	add(len(text), contextKept, contextKept, "")
	return spans
}

// abridge keeps about head code points of a stretch's start and tail of its end.
func abridge(text []rune, head, tail int, style terminal.Style) []terminal.Span {
	// A cut must save more room than its note takes.
	const worthCutting = 80
	if len(text) <= head+tail+worthCutting {
		return []terminal.Span{{Text: string(text), Style: style}}
	}
	from, to := betweenWords(text, head, -1), betweenWords(text, len(text)-tail, +1)
	return []terminal.Span{
		{Text: strings.TrimRightFunc(string(text[:from]), unicode.IsSpace), Style: style},
		{Text: fmt.Sprintf(" (… %s …) ", terminal.Count(to-from, "character")), Style: terminal.Dim},
		{Text: strings.TrimLeftFunc(string(text[to:]), unicode.IsSpace), Style: style},
	}
}

// betweenWords moves a cut by steps to the nearest space, if there is one nearby.
func betweenWords(text []rune, cut, step int) int {
	for moved := range wordSlack {
		if at := cut + moved*step; at >= 0 && at < len(text) && unicode.IsSpace(text[at]) {
			return at
		}
	}
	return cut
}
