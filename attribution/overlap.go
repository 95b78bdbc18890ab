package attribution

import "provd/corpus"

// minSourceWords keeps a very short source from making every shared word look rare.
const minSourceWords = 150

// overlap is what each word of a window has in common with one reading, in bits.
type overlap struct {
	// possible is the surprise if the source had the word at all, and word that surprise where it does.
	// Both are 0 for a stem that has appeared before.
	possible, word []float32
	// phrase is the surprise that it follows the same word or words in both.
	phrase []float32
}

func (w *window) overlap(r *reading) overlap {
	n := len(w.Keys)
	memory := make([]float32, 3*n)
	o := overlap{memory[:n], memory[n : 2*n], memory[2*n:]}
	rarity, seen := w.rarity(r.copies), make([]bool, w.terms.TermCount)
	for i, term := range w.terms.Terms {
		if w.muted[i] || seen[term] {
			continue
		}
		seen[term] = true
		o.possible[i] = rarity.presence(i, max(minSourceWords, len(r.Keys)))
		if len(r.pair.Places(term)) > 0 {
			o.word[i] = o.possible[i] * w.worth(i)
		}
	}
	pairsSeen := map[[2]int32]bool{}
	for a := 0; a < len(r.pair.Anchors); {
		i, run := r.pair.Anchors[a].At, int32(0)
		for ; a < len(r.pair.Anchors) && r.pair.Anchors[a].At == i; a++ {
			j, back := r.pair.Anchors[a].Source, int32(0)
			for back < corpus.MaxGram-1 && r.pair.Same(i-back-1, j-back-1) && !w.muted[i-back-1] {
				back++
			}
			run = max(run, back)
		}
		if run == 0 || w.muted[i] {
			continue
		}
		before, term := w.terms.Terms[i-1], w.terms.Terms[i]
		if pairsSeen[[2]int32{before, term}] {
			continue
		}
		pairsSeen[[2]int32{before, term}] = true
		// The word is no surprise in itself once the source is known to use it, and
		// each place of the word before was another chance.
		bits := min(rarity.bits[i][run], w.localBits(r, int(i)))
		if run == 1 {
			bits -= log2(float32(len(r.pair.Places(before))))
		}
		o.phrase[i] = max(0, bits) * max(w.worth(int(i)), w.worth(int(i-1)))
	}
	return o
}

// localBits is the surprise of word i at a given place in a source that uses it.
func (w *window) localBits(r *reading, i int) float32 {
	occurrences := max(1, len(r.pair.Places(w.terms.Terms[i])))
	return log2(float32(max(2*minSourceWords, len(r.Keys), 2*occurrences)) / float32(occurrences))
}

// strength sums the overlap of a stretch.
func (o overlap) strength(s stretch) float32 { return sum(o.word, s) + sum(o.phrase, s) }

func sum(values []float32, s stretch) (total float32) {
	for _, value := range values[s.from:s.to] {
		total += value
	}
	return total
}

// twinShare is how much of each other's overlap two copies of one work account for.
const twinShare = 0.8

// twin reports whether another reading is one of this one's copies: it has some,
// and both share the same words and phrases with a stretch.
func (o overlap) twin(other overlap, s stretch, copies int) bool {
	if copies < 2 {
		return false
	}
	var both, either float32
	for i := s.from; i < s.to; i++ {
		weight := max(o.word[i], other.word[i])
		if either += weight; o.word[i] > 0 && other.word[i] > 0 {
			both += weight
		}
		weight = max(o.phrase[i], other.phrase[i])
		if either += weight; o.phrase[i] > 0 && other.phrase[i] > 0 {
			both += weight
		}
	}
	return both >= twinShare*either
}
