package attribution

import "provd/embedding"

// sentenceWords is the size of neighbourhood in which a shared word counts as local.
const sentenceWords = 50

// A pairing is a sentence of the text with the place in the source that is most like it.
type pairing struct {
	stretch
	// partner is the first of two neighbouring sentences of the source.
	partner int
	// weight is the rarity of the sentence's live words, and shared that of those in the partner.
	weight, shared float32
	// similarity is the cosine with the closest source sentence, nearest.
	similarity float32
	nearest    int
}

func (p pairing) cover() float32 { return p.shared / max(p.weight, 1) }

// pairSentences pairs each sentence that has live words.
func (w *window) pairSentences(r *reading) (pairings []pairing) {
	rarity := w.rarity(r.copies)
	sources := r.sentences()
	// votes[m+1] is for the source sentences m and m+1.
	votes, seen := make([]float32, len(sources)+1), make([]int, w.terms.TermCount)
	semantic := w.understood(w.whole())
	for k, sentence := range w.sentences() {
		p := pairing{stretch: sentence}
		clear(votes)
		for i := sentence.from; i < sentence.to; i++ {
			term := w.terms.Terms[i]
			if w.muted[i] || seen[term] == k+1 {
				continue
			}
			seen[term] = k + 1
			weight := rarity.presence(i, sentenceWords)
			p.weight += weight
			next := int32(0)
			for _, j := range r.pair.Places(term) {
				for next = max(next, r.sentenceOf[j]); next <= r.sentenceOf[j]+1; next++ {
					votes[next] += weight * w.worth(i)
				}
			}
		}
		if p.weight == 0 {
			continue
		}
		for m, vote := range votes[1:] {
			if vote > p.shared {
				p.partner, p.shared = m, vote
			}
		}
		if semantic {
			p.nearest, p.similarity = closest(w.liveMeaning(k), r.sentenceMeanings())
		}
		pairings = append(pairings, p)
	}
	return pairings
}

// hintWorth is what sharing a word counts for when the prompt has it too.
const hintWorth = 0.1

func (w *window) worth(i int) float32 {
	if w.hinted[i] {
		return hintWorth
	}
	return 1
}

// liveMeaning embeds the words of sentence k that neither the prompt nor an earlier claim explains.
func (w *window) liveMeaning(k int) *embedding.Vector {
	sentence := w.sentences()[k]
	if w.prompt == nil && w.live(sentence) == sentence.len() {
		return &w.sentenceMeanings()[k]
	}
	return w.meaningOf(sentence, func(int) bool { return true })
}

func (w *window) meaningOf(s stretch, keep func(i int) bool) *embedding.Vector {
	rows := make([]embedding.Row, 0, 2*s.len())
	for i := s.from; i < s.to; i++ {
		if !w.muted[i] && !w.hinted[i] && keep(i) {
			rows = append(rows, w.rowsOf(stretch{i, i + 1})...)
		}
	}
	v := new(embedding.Vector)
	w.trace.model.Embed(v, rows)
	return v
}

func closest(v *embedding.Vector, among []embedding.Vector) (index int, similarity float32) {
	for m := range among {
		if cosine := embedding.Cosine(v, &among[m]); cosine > similarity {
			index, similarity = m, cosine
		}
	}
	return index, similarity
}

// typicalCover is more than sentences on the same topic mostly share, and less than rewrites do.
const typicalCover = 0.3

// bestPart returns the consecutive pairings that the source explains best.
func bestPart(pairings []pairing) (best []pairing) {
	var sum, most float32
	from := 0
	for k, p := range pairings {
		if sum <= 0 {
			from, sum = k, 0
		}
		if sum += p.shared - typicalCover*p.weight; sum > most {
			best, most = pairings[from:k+1], sum
		}
	}
	return best
}
