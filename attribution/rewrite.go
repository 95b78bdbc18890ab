package attribution

import (
	"math"
	"slices"
	"sync"

	"provd/attribution/align"
	"provd/attribution/confidence"
	"provd/corpus"
	"provd/embedding"
)

// rewriteCosts model a rewrite that keeps its source's order, loosely.
var rewriteCosts = sync.OnceValue(func() *align.Costs {
	return align.NewCosts(9, 24, func(skipped, sourceSkipped float64) float64 {
		if skipped+sourceSkipped == 0 {
			return 0.5
		}
		return 1.5 + 0.6*math.Log2(1+skipped) + 1.1*math.Log2(1+math.Abs(skipped-sourceSkipped)) + 0.04*max(skipped, sourceSkipped)
	})
})

// orderChains aligns the live words with a reading, loosely. A link gains only
// what the order adds to knowing that the source uses the word.
func (w *window) orderChains(r *reading) []align.Chain {
	gains := align.Gains{Alone: make([]float32, len(w.Keys)), InRun: make([]float32, len(w.Keys))}
	rarity := w.rarity(r.copies)
	for i, term := range w.terms.Terms {
		if !w.muted[i] && len(r.pair.Places(term)) > 0 {
			gains.Alone[i] = min(w.localBits(r, i), rarity.bits[i][0]) * w.worth(i)
			gains.InRun[i] = min(gains.Alone[i], rarity.bits[i][1])
		}
	}
	return r.pair.Chains(gains, rewriteCosts())
}

// rewriteFigures measures a run of sentences against a suspect and its rivals.
func (w *window) rewriteFigures(s *suspect, pairings []pairing, suspects []*suspect) *confidence.Figures {
	part := spanOf(pairings)
	f := w.figures(w.live(part))
	f[confidence.LogSource] = logOf(float32(min(s.DocWords, longSourceWords)))
	f[confidence.OrderRate] = ratio(orderBits(s.chains, part), float32(w.live(part)))
	f[confidence.StepRate] = stepRate(pairings, len(s.sentences()))
	w.wordFigures(f, s, part)
	rivals := slices.DeleteFunc(slices.Clone(suspects), func(other *suspect) bool {
		return other.Doc == s.Doc || s.twin(other.overlap, part, s.copies)
	})
	w.rivalFigures(f, s, part, rivals)
	if w.understood(part) {
		f[confidence.Synonymy] = w.synonymy(s, pairings)
		w.likenessFigures(f, s, part, rivals)
	}
	return f
}

// longSourceWords is where more length stops mattering, since only a part of a long source is read.
const longSourceWords = 3000

// figures starts the figures of a hypothesis about so many words.
func (w *window) figures(words int) *confidence.Figures {
	return &confidence.Figures{
		confidence.Share:     float32(words) / float32(w.ownWords),
		confidence.LogCorpus: float32(math.Round(math.Log10(float64(w.summary.Words + 1)))),
	}
}

func logOf(x float32) float32 { return log2(1 + max(0, x)) }

func ratio(part, whole float32) float32 { return part / max(whole, 1) }

// rareBits is the surprise of a word that about one source in eight has by chance.
const rareBits = 3

func (w *window) wordFigures(f *confidence.Figures, s *suspect, part stretch) {
	var missingNames, predicted, alone, salient float32
	touched := make([]bool, len(s.sentences()))
	bits := w.rarity(s.copies).bits
	for i := part.from; i < part.to; i++ {
		if s.possible[i] > s.word[i] && !w.hinted[i] && w.isName(i) {
			missingNames += s.possible[i]
		}
		if places := s.pair.Places(w.terms.Terms[i]); s.word[i] > 0 {
			salient += s.word[i] * log2(float32(len(places)))
			for _, j := range places {
				touched[s.sentenceOf[j]] = touched[s.sentenceOf[j]] || s.word[i] >= rareBits
			}
		}
		if !w.muted[i] {
			predicted, alone = predicted+bits[i][corpus.MaxGram-1], alone+bits[i][0]
		}
	}
	shared := sum(s.word, part)
	f[confidence.LogWords], f[confidence.Cover] = logOf(shared), ratio(shared, sum(s.possible, part))
	f[confidence.Salience], f[confidence.Spread] = ratio(salient, sum(s.possible, part)), float32(count(touched))/float32(len(touched))
	f[confidence.LogMissingNames], f[confidence.Novelty] = logOf(missingNames), ratio(predicted, alone)
}

// orderBonus is the worth, in bits, of a chain that comes after another on both sides.
const orderBonus = 2

// orderBits is the score of the best chains within a stretch that ascend in the source too.
func orderBits(chains []align.Chain, part stretch) (best float32) {
	ending := make([]float32, len(chains))
	for k, chain := range chains {
		inside := 0
		for _, link := range chain.Links {
			if int(link.At) >= part.from && int(link.At) < part.to {
				inside++
			}
		}
		score := chain.Score*float32(inside)/float32(len(chain.Links)) - rewriteCosts().Start
		if score <= 0 {
			continue
		}
		ending[k] = score
		for before, earlier := range chains[:k] {
			if ending[before] > 0 && earlier.Last().Source < chain.First().Source {
				ending[k] = max(ending[k], ending[before]+score+orderBonus)
			}
		}
		best = max(best, ending[k])
	}
	return best
}

// stepRate is the share of sentences whose counterpart closely follows the one
// before. Weak pairings, and sources so short that any order is close, count less.
func stepRate(pairings []pairing, sourceSentences int) float32 {
	const maxStep, fullSource = 3, 16
	steps := float32(0.3) // what one sentence alone is credited with
	for k, p := range pairings[1:] {
		if step := p.partner - pairings[k].partner; step >= 0 && step <= maxStep {
			steps += min(1, 2*min(p.cover(), pairings[k].cover())/typicalCover) * min(1, float32(sourceSentences)/fullSource)
		}
	}
	return steps / float32(len(pairings))
}

// unseenRival is the share of a suspect's overlap granted to a rival that the search did not return.
const unseenRival = 0.35

// rivalFigures say how far the suspect leads the other documents on the topic, its own copies aside.
func (w *window) rivalFigures(f *confidence.Figures, s *suspect, part stretch, rivals []*suspect) {
	var best, crowd float32
	for _, rival := range rivals {
		strength := rival.strength(part)
		best, crowd = max(best, strength), crowd+strength
	}
	var open, ownWords, ownPhrases float32
	for i := part.from; i < part.to; i++ {
		if s.possible[i] > 0 && !w.hinted[i] && !slices.ContainsFunc(rivals, func(r *suspect) bool { return r.word[i] > 0 }) {
			open, ownWords = open+s.possible[i], ownWords+s.word[i]
		}
		if s.phrase[i] > 0 && !slices.ContainsFunc(rivals, func(r *suspect) bool { return r.phrase[i] > 0 }) {
			ownPhrases += s.phrase[i]
		}
	}
	// The smoothing is two or three words' worth of what same-topic documents share.
	f[confidence.OwnCover], f[confidence.LogOwn] = ratio(ownWords+3, open+20), logOf(ownWords+ownPhrases)
	strength := s.strength(part)
	f[confidence.LogLead] = logOf(strength - max(best, unseenRival*strength))
	f[confidence.RivalRate], f[confidence.Crowd] = ratio(best, float32(w.live(part))), ratio(crowd, strength)
}

// unseenLikeness is to similarity what unseenRival is to overlap.
const unseenLikeness = 0.6

func (w *window) likenessFigures(f *confidence.Figures, s *suspect, part stretch, rivals []*suspect) {
	ours := w.liveMeaning(part)
	likeness := embedding.Cosine(ours, s.meaning())
	best := unseenLikeness * likeness
	for _, rival := range rivals {
		best = max(best, embedding.Cosine(ours, rival.meaning()))
	}
	f[confidence.Likeness], f[confidence.LikenessLead] = likeness, likeness-best
}

// synonymy is the mean similarity of the words that each sentence and its counterpart do not share.
func (w *window) synonymy(s *suspect, pairings []pairing) float32 {
	const inText, inSource = 1, 2
	weight, total := float32(100), float32(0) // a sentence or two of doubt
	sides := make([]uint8, w.terms.TermCount+1)
	var rows []embedding.Row
	var ours, theirs embedding.Vector
	for _, p := range pairings {
		first, second := s.partners(p)
		clear(sides)
		for _, term := range w.terms.Terms[p.from:p.to] {
			sides[term+1] = inText
		}
		rows = rows[:0]
		for j := first.from; j < second.to; j++ {
			if sides[s.pair.Terms[j]+1] |= inSource; sides[s.pair.Terms[j]+1] == inSource {
				rows = w.trace.model.AppendRows(rows, s.Keys[j])
			}
		}
		w.trace.model.Embed(&theirs, rows)
		rows = rows[:0]
		for i := p.from; i < p.to; i++ {
			if sides[w.terms.Terms[i]+1] == inText && !w.muted[i] && !w.hinted[i] {
				rows = append(rows, w.rowsOf(stretch{i, i + 1})...)
			}
		}
		w.trace.model.Embed(&ours, rows)
		weight, total = weight+p.weight, total+p.weight*embedding.Cosine(&ours, &theirs)
	}
	return total / weight
}
