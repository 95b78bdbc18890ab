package attribution

// sentenceWords is the size of neighbourhood in which a shared word counts as local.
const sentenceWords = 50

// A pairing is a sentence of the text with the place in the source that is most like it.
type pairing struct {
	stretch
	// partner is the first of two neighbouring sentences of the source.
	partner int
	// weight is the rarity of the sentence's live words, and shared that of those in the partner.
	weight, shared float32
}

func (p pairing) cover() float32 { return p.shared / max(p.weight, 1) }

// pairSentences pairs each sentence that has live words.
func (w *window) pairSentences(r *reading) (pairings []pairing) {
	rarity := w.rarity(r.copies)
	sources := r.sentences()
	// votes[m+1] is for the source sentences m and m+1.
	votes, seen := make([]float32, len(sources)+1), make([]int, w.terms.TermCount)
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

// partners returns the two sentences of the source that a pairing is with; at its end they are the same.
func (r *reading) partners(p pairing) (first, second stretch) {
	sentences := r.sentences()
	return sentences[p.partner], sentences[min(p.partner+1, len(sentences)-1)]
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
