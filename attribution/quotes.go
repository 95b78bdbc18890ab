package attribution

import (
	"context"
	"strings"

	"provd/corpus"
	"provd/words"
)

// quoteReach is how many words before a passage its opening quotation mark is looked for.
const quoteReach = 100

// isQuoted reports whether most of a stretch stands in quotation marks or a block quote.
func isQuoted(text *words.Text, s stretch) bool {
	var open, block bool
	inside := 0
	for i := max(0, s.from-quoteReach); i < s.to; i++ {
		if gap := text.Gap(i); gap != " " {
			if lines := strings.Count(gap, "\n"); lines > 0 || i == 0 {
				block = strings.HasPrefix(strings.TrimSpace(gap[strings.LastIndexByte(gap, '\n')+1:]), ">")
			}
			open = afterGap(open, gap, i == 0)
		}
		if i >= s.from && (open || block) {
			inside++
		}
	}
	return 2*inside > s.len()
}

// afterGap reports whether a quotation is open after the gap between two words.
// A blank line closes one, so that a stray mark does not reach far.
func afterGap(open bool, gap string, first bool) bool {
	spaced, lines := first, 0
	for at, r := range gap {
		switch r {
		case '„', '«', '「', '『':
			open = true
		case '»', '”', '」', '』':
			open = false
		case '"', '“':
			open = r == '“' && !open || spaced && !strings.ContainsAny(gap[at:], " \n")
		case '\n':
			lines++
			open, spaced = open && lines < 2, true
		case ' ', '(', ':':
			spaced = true
		}
	}
	return open
}

// quotedBy reports, for each holder of a phrase, whether it has the phrase in quotation marks.
func (a *Attributor) quotedBy(ctx context.Context, holders []corpus.Holder) ([]bool, error) {
	ranges := make([]corpus.Range, len(holders))
	for k, h := range holders {
		ranges[k] = corpus.Range{Doc: h.Doc, From: h.At[0] - quoteReach, To: h.At[0] + corpus.PhraseWords}
	}
	excerpts, err := a.store.Excerpts(ctx, ranges)
	quoted := make([]bool, len(excerpts))
	for k, excerpt := range excerpts {
		text := words.Split(excerpt.Text)
		quoted[k] = isQuoted(text, stretch{holders[k].At[0] - excerpt.From, len(text.Keys)})
	}
	return quoted, err
}
