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
	found [][corpus.MaxGram]interval
}

// A probe is one binary search, for the first suffix whose next word's code is at least key.
type probe struct {
	key          uint64
	low, size    uint32
	skip         uint32
	position     uint32
	word, isHigh uint32
}

// lookUp finds every n-gram of a query. Each step of a binary search misses the
// cache twice, so all searches advance together and their misses overlap.
func (s *Segment) lookUp(g *grams, keys []string, probes *[]probe) {
	g.encode(&s.vocabulary, keys)
	g.found = slices.Grow(g.found[:0], len(keys))[:len(keys)]
	for i, id := range g.ids {
		g.found[i] = [corpus.MaxGram]interval{s.bucket(id)}
	}
	for n := 1; n < corpus.MaxGram; n++ {
		active := (*probes)[:0]
		for i := 0; i+n < len(keys); i++ {
			within := g.found[i][n-1]
			if within.size() == 0 || g.found[i+1][n-1].size() == 0 {
				continue
			}
			unit := uint64(1) << (64 - 8*len(g.bytes(i+n, i+n+1)))
			p := probe{low: within.low, size: within.size(), skip: g.starts[i+n] - g.starts[i], word: uint32(i)}
			p.key = binary.BigEndian.Uint64(g.code[g.starts[i+n]:]) &^ (unit - 1)
			active = append(active, p)
			p.key, p.isHigh = p.key+unit, 1
			active = append(active, p)
		}
		*probes = active
		s.searchTogether(active)
		for _, p := range active {
			if p.isHigh == 1 {
				g.found[p.word][n].high = p.low
			} else {
				g.found[p.word][n].low = p.low
			}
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
			less := bit(binary.BigEndian.Uint64(ids[p.position:]) < p.key)
			p.low += (p.size/2 + 1) & -less
			p.size = (p.size - less) / 2
		}
		for i := len(active) - 1; i >= 0; i-- {
			if last := len(active) - 1; active[i].size == 0 {
				active[i], active[last] = active[last], active[i]
				active = active[:last]
			}
		}
	}
}
