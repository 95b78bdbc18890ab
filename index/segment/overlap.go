package segment

import (
	"math"

	"provd/corpus"
)

// overlap scores stretches of a segment by the words and word pairs they share
// with a query. It reads ids only, which is far cheaper than restoring text.
type overlap struct {
	// slots is a lossy hash table of the query's words and pairs.
	slots [overlapSlots]overlapSlot
	// rates[term] is how often the term occurs for each word of the corpus.
	rates []float32
	seen  []uint32
	round uint32
	hits  []overlapHit
}

const overlapSlots = 1 << 13

type overlapSlot struct{ hash, term uint32 }

type overlapHit struct{ position, term uint32 }

// pairWeight discounts a shared pair, whose words count as well.
const pairWeight = 0.5

func pairHash(previous, id uint32) uint32 { return (previous*0x85ebca6b + id) * 0x9e3779b1 }

func slotOf(hash uint32) uint32 { return hash >> (32 - 13) }

// prepare loads the query. Term 2i is word i and term 2i+1 the pair that starts there.
func (o *overlap) prepare(g *grams, frequencies []corpus.Frequency, corpusWords int64) {
	clear(o.slots[:])
	o.rates, o.seen, o.round = o.rates[:0], append(o.seen[:0], make([]uint32, 2*len(g.ids))...), 0
	for i, id := range g.ids {
		for n := range 2 {
			term, rate := uint32(len(o.rates)), float32(frequencies[i][n])/float32(corpusWords+smallCorpusWords)
			o.rates = append(o.rates, rate)
			if g.found[i][n].size() == 0 {
				continue
			}
			hash := pairHash(0, id)
			if n == 1 {
				hash = pairHash(id, g.ids[i+1])
			}
			if slot := &o.slots[slotOf(hash)]; slot.hash == 0 || rate < o.rates[slot.term] {
				*slot = overlapSlot{hash, term}
			}
		}
	}
}

// smallCorpusWords keeps words from all looking common in a corpus of a few pages.
const smallCorpusWords = 20_000

// score reads the words between two positions. It returns their overlap with the
// query, added to that of the part between coreStart and coreEnd.
func (o *overlap) score(ids []byte, start, end, coreStart, coreEnd uint32) float32 {
	// Slicing checks the positions, which damage could turn into a huge allocation.
	if size := 2 * len(ids[start:end]); len(o.hits) <= size {
		o.hits = make([]overlapHit, size+1)
	}
	hits, n := o.hits, uint32(0)
	for position, previous := start, uint32(0); position < end; {
		id, next := readID(ids, position)
		word, pair := pairHash(0, id), pairHash(previous, id)
		slot := o.slots[slotOf(word)]
		hits[n] = overlapHit{position, slot.term}
		n += bit(slot.hash == word) & bit(id != boundary)
		slot = o.slots[slotOf(pair)]
		hits[n] = overlapHit{position, slot.term}
		n += bit(slot.hash == pair) & bit(id != boundary)
		position, previous = next, id
	}
	return o.surprise(hits[:n], start, end) + o.surprise(hits[:n], max(start, coreStart), min(end, coreEnd))
}

// surprise sums how unlikely each distinct term is in a stretch of that length.
func (o *overlap) surprise(hits []overlapHit, start, end uint32) (sum float32) {
	o.round++
	words := max(cellWords/2, float32(end-start)*cellWords/(1<<cellShift))
	for _, hit := range hits {
		if o.seen[hit.term] == o.round || hit.position < start || hit.position >= end {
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
