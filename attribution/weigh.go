package attribution

import (
	"cmp"
	"context"
	"math"
	"slices"

	"provd/attribution/align"
	"provd/attribution/confidence"
	"provd/words"
)

const (
	// Only the maxRewrites strongest readings, with at least rewriteShare of the
	// best one's overlap, are weighed as the source of a rewrite.
	maxRewrites  = 3
	rewriteShare = 0.6
	// minRewriteWords is the shortest text that can show a rewrite, and minPartWords the shortest part of a longer one.
	minRewriteWords = 8
	minPartWords    = 24
	// A part is weighed besides the whole if it is at most this much of it.
	maxPartShare = 0.8
	// ruledOut is the log-odds of what was not weighed.
	ruledOut = -20
)

// A suspect is a reading weighed against the words that are live now.
type suspect struct {
	*reading
	overlap
	copyChains []copyChain
	chains     []align.Chain
	// rewritten is the sentences that rewriteOdds is about.
	rewritten   []pairing
	rewriteOdds float64
}

// logOdds is that of the likeliest way for the window to derive from the suspect.
func (s *suspect) logOdds() float64 {
	best := s.rewriteOdds
	for _, c := range s.copyChains {
		best = max(best, c.logOdds)
	}
	return best
}

// weigh judges every reading that is not spent. The strongest overlap comes first.
func (w *window) weigh(ctx context.Context) ([]*suspect, error) {
	var suspects []*suspect
	for _, r := range w.readings {
		if !r.spent {
			suspects = append(suspects, &suspect{reading: r, overlap: w.overlap(r), rewriteOdds: ruledOut})
		}
	}
	strengths := map[*suspect]float32{}
	for _, s := range suspects {
		strengths[s] = s.strength(w.whole())
	}
	slices.SortStableFunc(suspects, func(a, b *suspect) int { return cmp.Compare(strengths[b], strengths[a]) })
	for rank, s := range suspects {
		if w.hasRun(s.reading) {
			s.copyChains = w.copyChains(s.reading)
		}
		asRewrite := rank < maxRewrites && strengths[s] > rewriteShare*strengths[suspects[0]] && w.live(w.whole()) >= minRewriteWords
		if asRewrite {
			s.chains = w.orderChains(s.reading)
		}
		if err := w.countCopies(ctx, s); err != nil {
			return nil, err
		}
		for k, c := range s.copyChains {
			s.copyChains[k].logOdds = w.weighCopy(s, c.Chain)
		}
		if asRewrite {
			w.weighRewrite(s, suspects)
		}
	}
	return suspects, nil
}

// hasRun reports whether three live words in a row are shared, as they are in any copy.
func (w *window) hasRun(r *reading) bool {
	return slices.ContainsFunc(r.pair.Anchors, func(a align.Link) bool {
		return r.pair.Same(a.At+1, a.Source+1) && r.pair.Same(a.At+2, a.Source+2) && !w.muted[a.At] && !w.muted[a.At+2]
	})
}

func (w *window) weighCopy(s *suspect, chain align.Chain) float64 {
	figures := w.copyFigures(s, chain)
	w.observe(s, textStretch(chain), figures, true)
	return min(w.copyOdds(chain, figures), w.idiomCeiling(s, chain))
}

// A sentence's worth of unpredictable words in a row is a copy, even if the text
// around it uses those words too. The fitted model doubts such runs only because
// texts labelled as having no source do sometimes quote one.
const (
	sentenceRunWords = 15
	sentenceRunBits  = 60
	sentenceRunOdds  = 1.4
	// A clause's worth is enough if its words are rare, and new to the text.
	clauseRunWords = 10
	clauseRunBits  = 100
)

func (w *window) copyOdds(chain align.Chain, figures *confidence.Figures) float64 {
	odds := w.method.Models.Copy.LogOdds(figures)
	sentence := figures[confidence.LongestRun] >= sentenceRunWords && figures[confidence.CopyBits] >= sentenceRunBits
	clause := figures[confidence.LongestRun] >= clauseRunWords && figures[confidence.FreshBits] >= clauseRunBits
	if (sentence || clause) && !slices.ContainsFunc(w.Keys[chain.First().At:chain.Last().At], words.Unspaced) {
		odds = max(odds, sentenceRunOdds)
	}
	return w.chanceAdjusted(odds)
}

func (w *window) weighRewrite(s *suspect, suspects []*suspect) {
	whole := w.pairSentences(s.reading)
	if len(whole) == 0 {
		return
	}
	options := [][]pairing{whole}
	if part := bestPart(whole); len(part) > 0 {
		if n := w.live(spanOf(part)); n >= minPartWords && float64(n) <= maxPartShare*float64(w.live(w.whole())) {
			options = append(options, part)
		}
	}
	for _, pairings := range options {
		if w.mostlyCode(spanOf(pairings)) {
			continue
		}
		model := &w.method.Models.LexicalRewrite
		if w.understood(spanOf(pairings)) {
			model = &w.method.Models.Rewrite
		}
		figures := w.rewriteFigures(s, pairings, suspects)
		w.observe(s, spanOf(pairings), figures, false)
		if odds := w.chanceAdjusted(min(model.LogOdds(figures), w.luckCeiling(s.strength(spanOf(pairings))))); odds > s.rewriteOdds {
			s.rewritten, s.rewriteOdds = pairings, odds
		}
	}
}

// luckCeiling returns the highest log-odds for a rewrite with so many bits of overlap.
// Among many short documents, one always shares most of a short text's words. Words
// come in clusters, so the luckiest of n places has about twice log2(n) bits.
func (w *window) luckCeiling(bits float32) float64 {
	const evenBits, bitsPerOdds = 10, 4
	luck := 2 * math.Log2(1+float64(w.summary.Words)/minSourceWords)
	return (float64(bits) - luck - evenBits) / bitsPerOdds
}

func spanOf(pairings []pairing) stretch {
	return stretch{pairings[0].from, pairings[len(pairings)-1].to}
}

// observe tells the method's observer of a hypothesis about a stretch.
func (w *window) observe(s *suspect, part stretch, figures *confidence.Figures, isCopy bool) {
	if w.method.Observe != nil && !w.unprompted {
		w.method.Observe(Hypothesis{
			Doc: s.Doc, Copy: isCopy, Embeddings: w.understood(part), Window: w.offset, Figures: *figures,
			Start: int(w.text.Spans[w.offset+part.from].Start), End: int(w.text.Spans[w.offset+part.to-1].End),
		})
	}
}

// chanceAdjusted lowers log-odds for a long text, in which each window is another chance to be wrong.
func (w *window) chanceAdjusted(logOdds float64) float64 {
	return logOdds - math.Log(float64(len(w.cuts)))
}
