package candidate

import (
	"math"

	"provd/corpus"
)

// Overlap scores stretches of a corpus by the words and word pairs they share with
// a query. It reads ids, of which each store has its own kind; id 0 matches nothing.
// The zero value is ready for Prepare.
type Overlap struct {
	// slots is a lossy hash table of the query's words and pairs.
	slots [1 << slotBits]slot
	// rates[term] is how often the term occurs for each word of the corpus.
	rates []float32
	seen  []uint32
	round uint32
	hits  []hit
}

const slotBits = 13

type slot struct{ hash, term uint32 }

type hit struct{ word, term uint32 }

// pairWeight discounts a shared pair, whose words count as well.
const pairWeight = 0.5

func pairHash(previous, id uint32) uint32 { return (previous*0x85ebca6b + id) * 0x9e3779b1 }

func slotOf(hash uint32) uint32 { return hash >> (32 - slotBits) }

// Prepare loads a query. Term 2i is word i and term 2i+1 the pair that starts there.
func (o *Overlap) Prepare(ids []uint32, frequencies []corpus.Frequency, corpusWords int64) {
	clear(o.slots[:])
	o.rates, o.seen, o.round = o.rates[:0], append(o.seen[:0], make([]uint32, 2*len(ids))...), 0
	for i, id := range ids {
		for n := range 2 {
			term, rate := uint32(len(o.rates)), float32(frequencies[i][n])/float32(corpusWords+smallCorpusWords)
			o.rates = append(o.rates, rate)
			if rate == 0 || id == 0 || ids[i+n] == 0 {
				continue
			}
			hash := pairHash(0, id)
			if n == 1 {
				hash = pairHash(id, ids[i+1])
			}
			if s := &o.slots[slotOf(hash)]; s.hash == 0 || rate < o.rates[s.term] {
				*s = slot{hash, term}
			}
		}
	}
}

// Score returns the overlap of some words with the query, added to that of the
// words coreFrom to coreTo among them.
func (o *Overlap) Score(ids []uint32, coreFrom, coreTo int) float32 {
	if len(o.hits) <= 2*len(ids) {
		o.hits = make([]hit, 2*len(ids)+1)
	}
	hits, n, previous := o.hits, uint32(0), uint32(0)
	for i, id := range ids {
		if id != 0 {
			for _, hash := range [...]uint32{pairHash(0, id), pairHash(previous, id)} {
				s := o.slots[slotOf(hash)]
				hits[n] = hit{uint32(i), s.term}
				if s.hash == hash {
					n++
				}
			}
		}
		previous = id
	}
	return o.surprise(hits[:n], 0, len(ids)) + o.surprise(hits[:n], max(0, coreFrom), min(len(ids), coreTo))
}

// surprise sums how unlikely each distinct term is in a stretch of that length.
func (o *Overlap) surprise(hits []hit, from, to int) (sum float32) {
	o.round++
	words := float32(max(CellWords/2, to-from))
	for _, hit := range hits {
		if o.seen[hit.term] == o.round || int(hit.word) < from || int(hit.word) >= to {
			continue
		}
		o.seen[hit.term] = o.round
		bits := roughLog2(1 + 1/(words*o.rates[hit.term]))
		if hit.term%2 == 1 {
			bits = float32(bits * pairWeight)
		}
		sum += bits
	}
	return sum
}

// roughLog2 reads the logarithm off a float's bits, to within 0.09.
func roughLog2(x float32) float32 { return float32(math.Float32bits(x)-127<<23) / (1 << 23) }
