package shingle

import "math/bits"

// Set is a fixed set of hashes, several times faster to fill and ask than a map.
// It is safe for concurrent use.
type Set struct{ slots []uint64 }

// NewSet holds the given hashes.
func NewSet(hashes []uint64) Set {
	s := Set{make([]uint64, 2<<bits.Len(uint(len(hashes))))}
	for _, hash := range hashes {
		*s.slot(hash) = hash | 1
	}
	return s
}

// Has reports whether the set holds a hash.
func (s Set) Has(hash uint64) bool { return *s.slot(hash) != 0 }

// slot finds a hash, or the empty slot for it. The lowest bit marks a slot as taken.
func (s Set) slot(hash uint64) *uint64 {
	for at := hash >> 1; ; at++ {
		if slot := &s.slots[at&uint64(len(s.slots)-1)]; *slot == 0 || *slot == hash|1 {
			return slot
		}
	}
}
