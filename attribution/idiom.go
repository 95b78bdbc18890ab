package attribution

import (
	"math"
	"slices"

	"provd/attribution/align"
	"provd/code"
)

// Programmers who never met write the same lines, names and all, far more often
// than authors write the same sentence. So a copy of code needs words of its own.
const (
	// evenOwnWords different words make it as likely a copy as an idiom, and each
	// ownWordsPerOdds more multiply the odds by e. Where rarity is unknown it takes blindOwnWords.
	blindOwnWords   = 14
	evenOwnWords    = 8
	ownWordsPerOdds = 1
	// minNameWorth is what a name is worth in a statement whose shape is everywhere.
	minNameWorth = 0.35
	// A name of coinedBytes that is not a member of something is mostly two or three words that the author put together.
	coinedBytes = 10
	coinedWorth = 2
	// A corpus shows what is an idiom only if it holds enough code: hardly at all with
	// littleCode fingerprints (some 300 files), and well with ten times as many.
	littleCode = 60_000
)

// byAcquaintance moves from one bar to another as the corpus holds more code.
func (t *trace) byAcquaintance(blind, acquainted float64) float64 {
	return blind + (acquainted-blind)*min(1, math.Log10(max(1, float64(t.summary.Fingerprints)/littleCode)))
}

// idiomCeiling returns the highest log-odds that a chain of words may have. A word counts
// once: in full in a comment or literal, by the rarity of the shapes around it in a name,
// and not at all as a keyword.
func (w *window) idiomCeiling(s *suspect, chain align.Chain) float64 {
	part := textStretch(chain)
	if w.codeCase == nil || !w.mostlyCode(part) || slices.ContainsFunc(w.codeCase.copied, func(c stretch) bool { return c.from >= part.from && c.to <= part.to }) {
		return math.Inf(1)
	}
	discounts, worths := make([]float32, len(w.Keys)), w.codeCase.worths(len(w.codeCase.tokens), max(1, s.copies))
	for k, token := range w.codeCase.tokens {
		discount := float32(1)
		switch token.Shape {
		case code.String, code.Number:
			continue
		case code.Name:
			worth := max(minNameWorth, worths[k])
			if token.End-token.Start >= coinedBytes && (token.Start == 0 || w.Raw[token.Start-1] != '.') {
				worth *= coinedWorth
			}
			discount -= worth
		}
		for span := wordsOf(w.Text, token, token); span.len() > 0; span.from++ {
			discounts[span.from] = discount
		}
	}
	var own float32
	seen := make([]bool, w.terms.TermCount)
	for _, link := range chain.Links {
		if term := w.terms.Terms[link.At]; !seen[term] {
			own, seen[term] = own+1-discounts[link.At], true
		}
	}
	return (float64(own) - w.byAcquaintance(blindOwnWords, evenOwnWords)) / ownWordsPerOdds
}
