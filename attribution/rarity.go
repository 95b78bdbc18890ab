package attribution

import (
	"math"

	"provd/corpus"
)

const (
	// priorWords is the size of corpus whose counts weigh as much as the prior.
	priorWords = 300_000
	// maxBits caps a word's surprisal, so that one odd token decides nothing.
	maxBits = 20
)

// rarity is how surprising each word of a window is, for someone who knows the
// corpus except for the passage under suspicion.
type rarity struct {
	// rate is the word's frequency.
	rate []float32
	// bits[i][n] is its surprisal after the n words before it.
	bits [][corpus.MaxGram]float32
}

// rarity discounts the given number of copies of the passage from the counts.
func (w *window) rarity(copies int) *rarity {
	copies = max(1, copies)
	if r := w.rarities[copies]; r != nil {
		return r
	}
	r := &rarity{make([]float32, len(w.Keys)), make([][corpus.MaxGram]float32, len(w.Keys))}
	w.rarities[copies] = r
	others := func(count uint32) float32 { return max(0, float32(count)-float32(copies)) }
	for i := range w.Keys {
		p := (others(w.frequencies[i][0]) + 1 + priorWords*w.priors[i]) / float32(w.summary.Words+priorWords)
		r.rate[i], r.bits[i][0] = p, min(maxBits, -log2(p))
		for n := 1; n < corpus.MaxGram; n++ {
			r.bits[i][n] = r.bits[i][n-1]
			if i < n || w.frequencies[i-n][n] == 0 {
				continue
			}
			// A context is followed by something new about as often as this smoothing says.
			context := others(w.frequencies[i-n][n-1])
			smoothing := 2 + 3*float32(math.Sqrt(float64(context)))
			p = (others(w.frequencies[i-n][n]) + smoothing*p) / (context + smoothing)
			r.bits[i][n] = min(r.bits[i][n-1]+1, maxBits, max(0, -log2(p)))
		}
	}
	return r
}

// presence is the surprise of finding word i somewhere among so many words.
func (r *rarity) presence(i, among int) float32 {
	return log2(1 + 1/(float32(among)*max(r.rate[i], 1.0/(1<<maxBits))))
}

// log2 is right to 0.01, and several times as quick as the library's.
func log2(x float32) float32 {
	bits := math.Float32bits(x)
	fraction := float32(bits&(1<<23-1)) / (1 << 23)
	return float32(int32(bits>>23)-127) + fraction + 0.346*fraction*(1-fraction)
}
