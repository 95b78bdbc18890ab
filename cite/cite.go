// Package cite gives a text back with its sources credited, as Markdown or HTML.
// The text is read as GitHub Flavored Markdown, and a mark never changes how the
// rest of it renders. It may import attribution and the leaf packages.
package cite

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"provd/attribution"
)

// Markdown returns the text with a footnote mark after each match and a credit
// line for each source. Match offsets count code points. Without sources, the
// text comes back as it is.
func Markdown(text string, sources []attribution.Source) string {
	if len(sources) == 0 {
		return text
	}
	text += closer(text)
	prefix := labelPrefix(text)
	labels := make([]string, len(sources))
	var body, notes strings.Builder
	written, numbered := 0, 0
	marks := placeMarks(text, sources)
	for i, m := range marks {
		if labels[m.source] == "" {
			numbered++
			labels[m.source] = "[^" + prefix + strconv.Itoa(numbered) + "]"
			fmt.Fprintf(&notes, "%s: %s\n", labels[m.source], credit(&sources[m.source].Meta))
		}
		if i == 0 || marks[i-1].spot != m.spot {
			body.WriteString(text[written:m.at])
			body.WriteString(m.before)
			written = m.at
		}
		body.WriteString(labels[m.source])
		if i+1 == len(marks) || marks[i+1].spot != m.spot {
			body.WriteString(m.after)
		}
	}
	body.WriteString(text[written:])
	return body.String() + blankLine(body.String()) + notes.String()
}

// Footer returns what to append to a text that has already been sent, so that a
// numbered list of its sources follows it. It is "" without sources.
func Footer(text string, sources []attribution.Source) string {
	if len(sources) == 0 {
		return ""
	}
	closing := closer(text)
	var footer strings.Builder
	footer.WriteString(closing + blankLine(text+closing) + "Sources:\n")
	for i := range sources {
		fmt.Fprintf(&footer, "\n%d. %s", i+1, credit(&sources[i].Meta))
	}
	return footer.String()
}

// A mark is a reference to a source, at the spot where it may stand.
type mark struct {
	spot
	source int
}

// placeMarks returns a mark for each match, in the order of the text.
func placeMarks(text string, sources []attribution.Source) []mark {
	var marks []mark
	for i := range sources {
		for _, match := range sources[i].Matches {
			marks = append(marks, mark{spot{at: match.End}, i})
		}
		if len(sources[i].Matches) == 0 {
			marks = append(marks, mark{spot{at: len(text)}, i})
		}
	}
	inOrder := func(a, b mark) int {
		return cmp.Or(a.at-b.at, len(a.before)+len(a.after)-len(b.before)-len(b.after), a.source-b.source)
	}
	slices.SortFunc(marks, inOrder)
	page := readLayout(text)
	rest, points := strings.NewReader(text), 0
	for i := range marks {
		for ; points < marks[i].at && rest.Len() > 0; points++ {
			_, _, _ = rest.ReadRune() // cannot fail while bytes remain
		}
		marks[i].spot = page.spotFrom(len(text) - rest.Len())
	}
	slices.SortFunc(marks, inOrder)
	return slices.Compact(marks)
}

// labelPrefix keeps the new footnotes apart from any that the text has.
func labelPrefix(text string) string {
	if !strings.Contains(text, "[^") {
		return ""
	}
	taken := map[string]bool{}
	for _, label := range strings.Split(strings.ToLower(text), "[^source")[1:] {
		series, _, _ := strings.Cut(label, "-")
		taken[series] = true
	}
	series := ""
	for n := 2; taken[series]; n++ {
		series = strconv.Itoa(n)
	}
	return "source" + series + "-"
}

// blankLine returns the line breaks that make a text end with an empty line.
func blankLine(text string) string {
	switch {
	case strings.HasSuffix(text, "\n\n"), strings.HasSuffix(text, "\n\r\n"):
		return ""
	case strings.HasSuffix(text, "\n"):
		return "\n"
	}
	return "\n\n"
}
