package attribution

import (
	"math"
	"slices"
	"sync"

	"provd/attribution/align"
	"provd/attribution/confidence"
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
func (w *window) rewriteFigures(s *suspect, pairings []pairing, suspects []*suspect) confidence.Figures {
	part := stretch{pairings[0].from, pairings[len(pairings)-1].to}
	words := float64(w.live(part))
	f := make(confidence.Figures, 48)
	f["log_words"], f["share"], f["log_corpus"] = math.Log2(words), words/float64(w.ownWords), w.logCorpus()
	f["log_source"] = math.Log2(float64(s.DocWords))
	w.wordFigures(f, s, part)
	w.orderFigures(f, s, part)
	w.sentenceFigures(f, s, pairings)
	w.rivalFigures(f, s, part, suspects)
	if w.understood(part) {
		w.meaningFigures(f, s, part, pairings)
	}
	return f
}

func logOf(bits float32) float64 { return math.Log2(1 + float64(max(0, bits))) }

func ratio(part, whole float32) float64 { return float64(part / max(whole, 1)) }

// wordFigures say how much of the text's vocabulary and phrasing the source has.
func (w *window) wordFigures(f confidence.Figures, s *suspect, part stretch) {
	shared, phrases, words := sum(s.word, part), sum(s.phrase, part), float32(w.live(part))
	var names, sharedNames, prosePhrases float32
	for i := part.from; i < part.to; i++ {
		if s.possible[i]+s.phrase[i] > 0 && w.isName(i) {
			names, sharedNames = names+s.possible[i], sharedNames+s.word[i]
		} else {
			prosePhrases += s.phrase[i]
		}
	}
	possible := sum(s.possible, part)
	f["word_bits"], f["word_rate"], f["cover"] = logOf(shared), ratio(shared, words), ratio(shared, possible)
	f["phrase_bits"], f["phrase_rate"] = logOf(phrases), ratio(phrases, words)
	f["prose_phrase_bits"], f["prose_phrase_rate"] = logOf(prosePhrases), ratio(prosePhrases, words)
	f["missing_names"], f["shared_names"] = logOf(names-sharedNames), logOf(sharedNames)
	f["name_cover"] = float64((sharedNames + 4) / (names + 8))
	f["prose_cover"], f["prose_bits"] = ratio(shared-sharedNames, possible-names), logOf(shared-sharedNames)
}

// orderFigures say how far the shared words come in the source's order.
func (w *window) orderFigures(f confidence.Figures, s *suspect, part stretch) {
	var total, best, inOrder float32
	var linked int
	ending := make([]float32, len(s.chains))
	for k, chain := range s.chains {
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
		total, best, linked = total+score, max(best, score), linked+inside
		ending[k] = score
		for before, earlier := range s.chains[:k] {
			if ending[before] > 0 && earlier.Last().Source < chain.First().Source {
				ending[k] = max(ending[k], ending[before]+score+orderBonus)
			}
		}
		inOrder = max(inOrder, ending[k])
	}
	words := float32(w.live(part))
	f["order_bits"], f["order_rate"], f["best_chain"] = logOf(total), ratio(total, words), logOf(best)
	f["in_order_bits"], f["in_order_rate"] = logOf(inOrder), ratio(inOrder, words)
	f["linked"] = ratio(float32(linked), words)
}

// orderBonus is the worth, in bits, of a chain that comes after another on both sides.
const orderBonus = 2

// sentenceFigures say how well single sentences have a counterpart.
func (w *window) sentenceFigures(f confidence.Figures, s *suspect, pairings []pairing) {
	var weight, shared, covered, excess, steps float32
	covers := make([]float32, len(pairings))
	for k, p := range pairings {
		weight, shared, covers[k] = weight+p.weight, shared+p.shared, p.cover()
		excess += max(0, p.shared-typicalCover*p.weight)
		if p.cover() >= typicalCover {
			covered += p.weight
		}
		if k > 0 && p.partner-pairings[k-1].partner >= 0 && p.partner-pairings[k-1].partner <= 3 {
			steps += min(1, 2*min(p.cover(), pairings[k-1].cover())/typicalCover) * min(1, float32(len(s.sentences()))/16)
		}
	}
	slices.Sort(covers)
	f["sentence_cover"], f["sentences_covered"], f["sentence_excess"] = ratio(shared, weight), ratio(covered, weight), logOf(excess)
	f["low_cover"], f["steps"], f["step_rate"] = float64(covers[len(covers)/4]), logOf(steps), float64((steps+0.3)/float32(len(pairings)))
	var opening float32
	for i := range w.Keys {
		if places := s.pair.Places(w.terms.Terms[i]); s.From == 0 && len(places) > 0 && places[0] < 80 && i >= pairings[0].from && i < pairings[len(pairings)-1].to {
			opening += s.word[i]
		}
	}
	f["opening"] = ratio(opening, sum(s.word, stretch{pairings[0].from, pairings[len(pairings)-1].to}))
}

// rivalFigures say how far the suspect leads the other documents on the topic, its own copies aside.
func (w *window) rivalFigures(f confidence.Figures, s *suspect, part stretch, suspects []*suspect) {
	var rivals []*suspect
	var best, bestPhrases float32
	for _, other := range suspects {
		if other.Doc != s.Doc && (s.copies < 2 || !s.twin(other.overlap, part)) {
			rivals = append(rivals, other)
			best, bestPhrases = max(best, other.strength(part)), max(bestPhrases, sum(other.phrase, part))
		}
	}
	var ownWords, ownPhrases float32
	for i := part.from; i < part.to; i++ {
		if s.word[i] > 0 && !slices.ContainsFunc(rivals, func(r *suspect) bool { return r.word[i] > 0 }) {
			ownWords += s.word[i]
		}
		if s.phrase[i] > 0 && !slices.ContainsFunc(rivals, func(r *suspect) bool { return r.phrase[i] > 0 }) {
			ownPhrases += s.phrase[i]
		}
	}
	strength, words := s.strength(part), float32(w.live(part))
	f["lead"], f["lead_bits"] = max(-1, 1-float64(max(best, 0.35*strength)/max(strength, 1))), logOf(strength-max(best, 0.35*strength))
	f["phrase_lead"] = ratio(sum(s.phrase, part)-bestPhrases, words)
	f["own_words"], f["own_phrases"] = ratio(ownWords, words), ratio(ownPhrases, words)
	f["own_bits"] = logOf(ownWords + ownPhrases)
}

// meaningFigures say how alike the two are in meaning, and in the words they do not share.
func (w *window) meaningFigures(f confidence.Figures, s *suspect, part stretch, pairings []pairing) {
	var weight, similarity, residual, agree float32
	sentences := s.sentences()
	var rows []embedding.Row
	for _, p := range pairings {
		weight, similarity = weight+p.weight, similarity+p.weight*p.similarity
		if p.nearest == p.partner || p.nearest == p.partner+1 {
			agree += p.weight
		}
		partner := sentences[p.partner].join(sentences[min(p.partner+1, len(sentences)-1)])
		rows = rows[:0]
		for j := partner.from; j < partner.to; j++ {
			if !slices.Contains(w.terms.Terms[p.from:p.to], s.pair.Terms[j]) {
				rows = append(rows, s.rowsOf(stretch{j, j + 1})...)
			}
		}
		var theirs embedding.Vector
		w.trace.model.Embed(&theirs, rows)
		ours := w.meaningOf(p.stretch, func(i int) bool { return !slices.Contains(s.pair.Terms[partner.from:partner.to], w.terms.Terms[i]) })
		residual += p.weight * embedding.Cosine(ours, &theirs)
	}
	f["sentence_similarity"], f["residual_similarity"], f["agree"] = ratio(similarity, weight), ratio(residual, weight+100), ratio(agree, weight)
	whole := s.meaning(stretch{0, len(s.Keys)})
	f["similarity"] = float64(embedding.Cosine(w.meaningOf(part, func(int) bool { return true }), whole))
	f["missing_similarity"] = float64(embedding.Cosine(w.meaningOf(part, func(i int) bool { return len(s.pair.Places(w.terms.Terms[i])) == 0 }), whole))
}
