package attribution

import (
	"slices"
	"sort"

	"provd/code"
	"provd/words"
)

const (
	// maxLiteralBytes is the length from which a string in code is read as prose.
	maxLiteralBytes = 120
	// A stretch is code if codeShare of its words are, since the rest may be its comments.
	codeShare = 0.3
)

// A listing is the source code in a text. Prose has an empty one.
type listing struct {
	tokens []code.Token
	// echoes marks the tokens that the prompt supplied, under whatever names.
	echoes []bool
	// isCode marks the words of the tokens.
	isCode []bool
}

func readListing(text *words.Text, prompt string) listing {
	l := listing{tokens: code.Read(text.Raw)}
	if len(l.tokens) == 0 {
		return l
	}
	l.echoes, l.isCode = code.Echoes(l.tokens, code.Read(prompt)), make([]bool, len(text.Keys))
	for _, token := range l.tokens {
		for s := wordsOf(text, token, token); s.len() > 0 && token.End-token.Start < maxLiteralBytes; s.from++ {
			l.isCode[s.from] = true
		}
	}
	return l
}

// wordsOf returns the words from one token to another.
func wordsOf(text *words.Text, first, last code.Token) stretch {
	return stretch{
		sort.Search(len(text.Spans), func(i int) bool { return text.Spans[i].End > first.Start }),
		sort.Search(len(text.Spans), func(i int) bool { return text.Spans[i].Start >= last.End }),
	}
}

// mostlyCode reports whether the live words of a stretch are code. Code is never weighed as a
// rewrite: two programs for one job share their rare words and their meaning.
func (w *window) mostlyCode(s stretch) bool {
	if w.listing.isCode == nil {
		return false
	}
	inCode := 0
	for i := s.from; i < s.to; i++ {
		if w.listing.isCode[w.offset+i] && !w.muted[i] {
			inCode++
		}
	}
	return float64(inCode) >= codeShare*float64(w.live(s))
}

// codeTokens returns the tokens that lie in the window, and the prompt's among them.
func (w *window) codeTokens() (tokens []code.Token, echoes []bool) {
	all := w.listing.tokens
	if len(all) == 0 {
		return nil, nil
	}
	start := w.text.Spans[w.offset].Start - int32(len(w.text.Gap(w.offset)))
	from := sort.Search(len(all), func(i int) bool { return all[i].Start >= start })
	to := max(from, sort.Search(len(all), func(i int) bool { return int(all[i].End-start) > len(w.Raw) }))
	tokens = slices.Clone(all[from:min(to, from+maxWindowTokens)])
	for i := range tokens {
		tokens[i].Start, tokens[i].End = tokens[i].Start-start, tokens[i].End-start
	}
	return tokens, w.listing.echoes[from : from+len(tokens)]
}

// maxWindowTokens is far more than any code has in a window: it bounds the work on bare punctuation.
const maxWindowTokens = 8 * windowWords
