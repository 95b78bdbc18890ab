package terminal

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Span is a stretch of text in one style. The text may come from anywhere.
type Span struct {
	Text  string
	Style Style
}

// Wrap prints spans as a paragraph that keeps its own line breaks and gets more
// where it is too wide. The first line follows lead, and the others indent.
func (p *Printer) Wrap(lead, indent Text, spans ...Span) {
	var whole strings.Builder
	ends := make([]int, len(spans))
	layout := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", "    ")
	for i, span := range spans {
		whole.WriteString(string(Lines(layout.Replace(span.Text), "")))
		ends[i] = whole.Len()
	}
	text := whole.String()

	var out strings.Builder
	from, span := 0, 0
	for _, next := range lineEnds(text, p.width-indent.Width()) {
		to := from + len(strings.TrimRight(text[from:next], " \n"))
		if from == to {
			lead = Text(strings.TrimRight(string(lead), " "))
		}
		out.WriteString(string(lead))
		for from < to {
			for ends[span] <= from {
				span++
			}
			end := min(to, ends[span])
			out.WriteString(string(p.Styled(spans[span].Style, Text(text[from:end]))))
			from = end
		}
		out.WriteByte('\n')
		from, lead = next, indent
	}
	p.Printf("%s", Text(out.String()))
}

// Sentence prints a wrapped paragraph in one style.
func (p *Printer) Sentence(style Style, format string, args ...any) {
	p.Wrap("", "", Span{Text: string(Sprintf(format, args...)), Style: style})
}

// lineEnds returns the byte offset after each line. A word wider than a line stays whole.
func lineEnds(text string, width int) []int {
	var ends []int
	at, used, state := 0, 0, -1
	for rest := text; rest != ""; {
		var word string
		var mustBreak bool
		word, rest, mustBreak, state = uniseg.FirstLineSegmentInString(rest, state)
		if used > 0 && used+uniseg.StringWidth(strings.TrimRight(word, " \n")) > width {
			ends, used = append(ends, at), 0
		}
		at, used = at+len(word), used+uniseg.StringWidth(word)
		if mustBreak {
			ends, used = append(ends, at), 0
		}
	}
	return ends
}
