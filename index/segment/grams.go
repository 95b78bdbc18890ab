package segment

import (
	"encoding/binary"
	"slices"

	"provd/corpus"
)

// grams is a query as one segment sees it.
type grams struct {
	phrase
	// found[i][n-1] holds the suffixes that start with the n words from word i.
	found  [][corpus.MaxGram]interval
	probes []probe
}

// A probe is one binary search, for the first suffix whose next word's code is at least key.
type probe struct {
	// The codes of the wanted word lie from key up to key+unit.
	key, unit uint64
	// code is what the suffix last visited has there.
	code      uint64
	low, size uint32
	// end is the first suffix seen so far with a later word, and past follows the last one seen with the wanted word.
	past, end      uint32
	skip, position uint32
	word           uint32
}

// lookUp finds every n-gram of a query. Each step of a binary search misses the
// cache twice, so all searches advance together and their misses overlap.
func (s *Segment) lookUp(g *grams, keys []string) {
	g.encode(&s.vocabulary, keys)
	g.found = slices.Grow(g.found[:0], len(keys))[:len(keys)]
	for i, id := range g.ids {
		g.found[i] = [corpus.MaxGram]interval{s.bucket(id)}
	}
	for n := 1; n < corpus.MaxGram; n++ {
		g.probes = g.probes[:0]
		for i := 0; i+n < len(keys); i++ {
			within := g.found[i][n-1]
			if within.size() == 0 || g.found[i+1][n-1].size() == 0 {
				continue
			}
			unit := uint64(1) << (64 - 8*len(g.bytes(i+n, i+n+1)))
			g.probes = append(g.probes, probe{
				key: binary.BigEndian.Uint64(g.code[g.starts[i+n]:]) &^ (unit - 1), unit: unit,
				low: within.low, size: within.size(), end: within.high, skip: g.starts[i+n] - g.starts[i], word: uint32(i),
			})
		}
		s.searchTogether(g.probes)
		// The search for a start has all but found the end as well.
		ends := g.probes[:0]
		for _, p := range g.probes {
			if p.past == 0 {
				continue
			}
			if g.found[p.word][n] = (interval{p.low, p.past}); p.past < p.end {
				p.key, p.low, p.size = p.key+p.unit, p.past, p.end-p.past
				ends = append(ends, p)
			}
		}
		s.searchTogether(ends)
		for _, p := range ends {
			g.found[p.word][n].high = p.low
		}
	}
}

// searchTogether leaves each probe's answer in its low, and reorders the probes.
func (s *Segment) searchTogether(active []probe) {
	ids, suffixes := s.ids, s.suffixes
	for len(active) > 0 {
		for i := range active {
			p := &active[i]
			p.position = suffixes.at(p.low+p.size/2) + p.skip
		}
		for i := range active {
			p := &active[i]
			p.code = binary.BigEndian.Uint64(ids[p.position:])
		}
		for i := len(active) - 1; i >= 0; i-- {
			p := &active[i]
			middle, less, equal := p.low+p.size/2, bit(p.code < p.key), bit(p.code-p.key < p.unit)
			p.past = max(p.past, (middle+1)&-equal)
			p.end = min(p.end, middle|-(less|equal))
			p.low += (p.size/2 + 1) & -less
			if p.size = (p.size - less) / 2; p.size == 0 {
				last := len(active) - 1
				active[i], active[last] = active[last], active[i]
				active = active[:last]
			}
		}
	}
}
