package attribution

import (
	"math"
	"unicode/utf8"

	"provd/corpus"
	"provd/embedding"
	"provd/words"
)

const (
	// priorWords is the size of corpus whose counts weigh as much as the prior.
	priorWords = 300_000
	// maxBits caps a word's surprisal, so that one odd token decides nothing.
	maxBits = 20
)

// prior guesses how often a word occurs without a corpus: by Zipf's law from its
// rank in English if the model knows it, and otherwise from its length.
func prior(model *embedding.Model, key string) float32 {
	if words.Unspaced(key) {
		return 1.0 / 400
	}
	if model != nil {
		if rank := model.Rank(key); rank > 0 {
			return 0.1 / float32(rank+2) / (1 + float32(rank)/8000)
		}
	}
	letters := utf8.RuneCountInString(key)
	if model != nil && letters == len(key) {
		letters += 3 // not a common English word, but it may be common in its own language
	}
	return float32(math.Exp2(-min(17, 4.5+1.5*float64(letters))))
}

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
