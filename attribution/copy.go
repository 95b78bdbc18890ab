package attribution

import (
	"math"
	"slices"
	"sync"

	"provd/attribution/align"
	"provd/attribution/confidence"
	"provd/corpus"
)

const (
	// minCopyWords is the fewest linked words that are weighed as a copy.
	minCopyWords = 6
	// minCopyDensity separates an edited copy from a rewrite.
	minCopyDensity = 0.5
	// A run with no more than strayWords linked beyond it is a verbatim copy with chance neighbours.
	strayWords = 2
	// maxLinkGain keeps one rare word from pulling a chain across a gap.
	maxLinkGain = 9
)

// copyCosts model a copy in which words are replaced, dropped and added.
var copyCosts = sync.OnceValue(func() *align.Costs {
	return align.NewCosts(20, 12, func(skipped, sourceSkipped float64) float64 {
		if skipped+sourceSkipped == 0 {
			return 0
		}
		return 2.5 + 1.1*min(skipped, sourceSkipped) + 1.8*math.Abs(skipped-sourceSkipped)
	})
})

// A copyChain is a stretch that follows its source nearly word for word.
type copyChain struct {
	align.Chain
	logOdds float64
}

func textStretch(c align.Chain) stretch { return stretch{int(c.First().At), int(c.Last().At) + 1} }

func sourceStretch(c align.Chain) stretch {
	return stretch{int(c.First().Source), int(c.Last().Source) + 1}
}

// copyChains aligns the live words with a reading, tightly.
func (w *window) copyChains(r *reading) (copies []copyChain) {
	gains, rarity := make([]float32, len(w.Keys)), w.rarity(1)
	for i := range gains {
		if !w.muted[i] {
			gains[i] = min(maxLinkGain, rarity.bits[i][0])
		}
	}
	for _, chain := range r.pair.Chains(align.Gains{Alone: gains, InRun: gains}, copyCosts()) {
		if run := longest(r.pair.Runs(chain.Links)); len(chain.Links)-len(run) <= strayWords && len(run) >= corpus.PhraseWords {
			chain.Links = run
		}
		if len(chain.Links) >= minCopyWords && chain.Density() >= minCopyDensity {
			copies = append(copies, copyChain{Chain: chain})
		}
	}
	return copies
}

func longest(runs [][]align.Link) []align.Link {
	if len(runs) == 0 {
		return nil
	}
	return slices.MaxFunc(runs, func(a, b []align.Link) int { return len(a) - len(b) })
}

// copyFigures measures how surprising a chain is: each word given the linked
// words before it, less the cost of the edits. Names and numbers are counted
// apart, since titles and lists of facts are long and rare without being copied.
func (w *window) copyFigures(s *suspect, chain align.Chain) *confidence.Figures {
	r, rarity, again := s.reading, w.rarity(s.copies), w.copiedAgain(s, chain)
	var prose, fresh, names, edits float32
	var run int
	elsewhere := make([]bool, w.terms.TermCount)
	for i, term := range w.terms.Terms {
		elsewhere[term] = elsewhere[term] || w.hinted[i] || !again[i] && (i < int(chain.First().At) || i > int(chain.Last().At))
	}
	for k, link := range chain.Links {
		if k > 0 {
			step := copyCosts().Step(chain.Links[k-1], link)
			if edits, run = edits+step, run+1; step > 0 {
				run = 0
			}
		}
		i := int(link.At)
		bits := min(rarity.bits[i][min(run, corpus.MaxGram-1)], maxCopyWordBits)
		switch {
		case w.repeats(i, again) || w.numbersItem(i):
		case r.isName(int(link.Source)) && w.isName(i):
			names += bits
		case elsewhere[w.terms.Terms[i]]:
			prose, fresh = prose+bits, fresh+min(bits, maxFamiliarBits)
		default:
			prose, fresh = prose+bits, fresh+bits
		}
	}
	f := w.figures(min(len(chain.Links)+count(again), w.ownWords))
	f[confidence.CopyBits], f[confidence.FreshBits] = prose+nameDiscount*names-edits, fresh-edits
	f[confidence.LongestRun] = float32(len(longest(r.pair.Runs(chain.Links))))
	return f
}

const (
	// maxCopyWordBits makes a copy convince by its length, not by a few rare words.
	maxCopyWordBits = 14
	// maxFamiliarBits is the most surprise in a word that the text is already using.
	maxFamiliarBits = 4
	nameDiscount    = 0.4
	// repeatReach is how far back a refrain is looked for.
	repeatReach = 48
)

// loopWords is the length from which a repeated copy is a model going round in a loop, and not a topic's phrase.
const loopWords = 16

// copiedAgain marks the words of the other chains that copy the same passage as one.
// Each round of a loop is weighed as if it stood alone.
func (w *window) copiedAgain(s *suspect, chain align.Chain) []bool {
	if len(chain.Links) < loopWords {
		return covered(len(w.Keys), nil)
	}
	var again []stretch
	source := sourceStretch(chain)
	for _, other := range s.copyChains {
		if other.First() != chain.First() && (source.holds(sourceStretch(other.Chain)) || sourceStretch(other.Chain).holds(source)) {
			again = append(again, textStretch(other.Chain))
		}
	}
	return covered(len(w.Keys), again)
}

// repeats reports whether word i ends three words that the text has just had, which is no new evidence.
func (w *window) repeats(i int, ignored []bool) bool {
	terms := w.terms.Terms
	for j := max(2, i-repeatReach); j < i; j++ {
		if terms[j] == terms[i] && terms[j-1] == terms[i-1] && terms[j-2] == terms[i-2] && !ignored[j] {
			return true
		}
	}
	return false
}
