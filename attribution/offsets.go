package attribution

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"provd/words"
)

// A placed match is a Match with the words of the text that it covers and the claim it belongs to.
type placed struct {
	Match
	text  stretch
	claim *claim
}

// place turns the matches of all claims into code points, in order of the claims.
// Where windows overlap, the earlier claim keeps the words.
func (t *trace) place(claims []claim) (all []placed) {
	taken, points := make([]bool, len(t.text.Keys)), t.text.CodePoints()
	for k := range claims {
		c := &claims[k]
		sourcePoints := c.source.CodePoints()
		for _, whole := range c.matches {
			for _, m := range cutMatch(whole, taken) {
				for i := m.text.from; i < m.text.to; i++ {
					taken[i] = true
				}
				all = append(all, t.placeOne(c, m, points, sourcePoints))
			}
		}
	}
	return all
}

func (t *trace) placeOne(c *claim, m match, points, sourcePoints []words.Span) placed {
	// A match does not start at the tail of a contraction.
	if m.text.len() > 1 && m.source.len() > 1 && m.text.from > 0 && isApostrophe(t.text.Gap(m.text.from)) {
		m.text.from, m.source.from = m.text.from+1, m.source.from+1
	}
	before, sourceBefore := leadingMarks(t.text, m.text.from), leadingMarks(c.source, m.source.from)
	after, sourceAfter := trailingMarks(t.text, m.text.to), trailingMarks(c.source, m.source.to)
	if m.kind != Paraphrase { // a copy takes in only the punctuation that it copied
		if before != sourceBefore {
			before, sourceBefore = "", ""
		}
		if strings.HasPrefix(after, sourceAfter) {
			after = sourceAfter
		} else if !strings.HasPrefix(sourceAfter, after) {
			after = ""
		}
		sourceAfter = after
	}
	return placed{text: m.text, claim: c, Match: Match{
		Kind:        m.kind,
		Start:       int(points[m.text.from].Start) - utf8.RuneCountInString(before),
		End:         int(points[m.text.to-1].End) + utf8.RuneCountInString(after),
		SourceStart: c.offset + int(sourcePoints[m.source.from].Start) - utf8.RuneCountInString(sourceBefore),
		SourceEnd:   c.offset + int(sourcePoints[m.source.to-1].End) + utf8.RuneCountInString(sourceAfter),
		Words:       m.text.len(),
		Quoted:      isQuoted(c.source, m.source),
		SourceText:  sourceBefore + c.source.Slice(m.source.from, m.source.to) + sourceAfter,
	}}
}

func isApostrophe(gap string) bool { return gap == "'" || gap == "’" }

// leadingMarks returns the opening quotation marks and brackets that touch word i.
func leadingMarks(text *words.Text, i int) string {
	gap := text.Gap(i)
	rest := strings.TrimRightFunc(gap, func(r rune) bool { return r == '"' || unicode.In(r, unicode.Ps, unicode.Pi) })
	if i > 0 && len(trailingMarks(text, i)) > len(rest) {
		return ""
	}
	return gap[len(rest):]
}

// trailingMarks returns the closing punctuation that touches word i-1.
func trailingMarks(text *words.Text, i int) string {
	gap := text.Gap(i)
	rest := strings.TrimLeftFunc(gap, func(r rune) bool {
		return r == '"' || r == '…' || unicode.In(r, unicode.Terminal_Punctuation, unicode.Pe, unicode.Pf)
	})
	return gap[:len(gap)-len(rest)]
}

// joinPlaced makes one match of those that are one copy, cut by the ends of windows.
func joinPlaced(all []placed) (matches []Match) {
	var source strings.Builder
	for k, p := range all {
		if bridge, ok := bridge(all[max(0, k-1)], p); ok {
			last := &matches[len(matches)-1]
			source.WriteString(bridge + p.SourceText)
			last.End, last.SourceEnd, last.Words, last.SourceText = p.End, p.SourceEnd, last.Words+p.Words, source.String()
			continue
		}
		source.Reset()
		source.WriteString(p.SourceText)
		matches = append(matches, p.Match)
	}
	return matches
}

// bridge returns the source between two matches, if they follow each other directly on both sides.
func bridge(first, next placed) (string, bool) {
	from, to := first.SourceEnd-next.claim.offset, next.SourceStart-next.claim.offset
	if first.text.to != next.text.from || first.Kind != next.Kind || from < 0 || from > to {
		return "", false
	}
	between := string([]rune(next.claim.source.Raw)[from:to])
	return between, len(words.Split(between).Keys) == 0
}
