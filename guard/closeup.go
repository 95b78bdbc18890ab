package guard

import (
	"slices"
	"strings"
	"unicode"

	"provd/words"
)

// maxJoined is the most words that are read as one: enough for a web address.
const maxJoined = 8

// A join is the words from to to of a source, with only punctuation between them.
// A text without that punctuation has them as one word, key: "dont", "wellknown".
type join struct {
	from, to int
	key      string
}

// joinsOf lists a source's joins in order, and the longest first of those that start together.
func joinsOf(source *words.Text) (joins []join) {
	punctuation := func(gap string) bool { return gap != "" && !strings.ContainsFunc(gap, unicode.IsSpace) }
	for from := range source.Keys {
		to := from + 1
		for to < min(from+maxJoined, len(source.Keys)) && punctuation(source.Gap(to)) {
			to++
		}
		for ; to > from+1; to-- {
			joins = append(joins, join{from, to, strings.Join(source.Keys[from:to], "")})
		}
	}
	return joins
}

// closeUp returns the words from to to of a source with the joins that a text
// has, or nil if it has none.
func closeUp(source *words.Text, joins []join, from, to int, text []string) (closed *words.Text) {
	for _, j := range joins {
		if j.from < from || j.to > to || !slices.Contains(text, j.key) {
			continue
		}
		if closed == nil {
			closed = &words.Text{Raw: source.Raw}
		}
		closed.Keys = append(append(closed.Keys, source.Keys[from:j.from]...), j.key)
		closed.Spans = append(append(closed.Spans, source.Spans[from:j.from]...), words.Span{Start: source.Spans[j.from].Start, End: source.Spans[j.to-1].End})
		from = j.to
	}
	if closed != nil {
		closed.Keys, closed.Spans = append(closed.Keys, source.Keys[from:to]...), append(closed.Spans, source.Spans[from:to]...)
	}
	return closed
}
