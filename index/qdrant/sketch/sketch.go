// Package sketch counts a corpus's n-grams by their hashes, in immutable runs of
// small pages that any key-value store can hold. Counts are exact but for hash
// collisions, and signed, so that one run can take back what another counted.
// It may import only leaf packages.
//
// A run's page p holds, in order, the keys whose top Run.Bits bits are p. Each is
// a uvarint of its distance from the key before, shifted left by one. If the low
// bit is set a varint count follows; otherwise the count is 1.
package sketch

import (
	"context"
	"math/bits"

	"github.com/zeebo/xxh3"

	"provd/corpus"
)

// keyBits makes an absent n-gram look present once in 200,000 times in 300 MB of
// text, and about once in 100 in a terabyte. A key then takes three bytes.
const keyBits = 44

// pageKeys is the most keys that a page holds on average: about 6 KB.
const pageKeys = 2048

// Run is a table of counts.
type Run struct {
	ID uint64 `json:"id"`
	// Bits is the base-2 logarithm of its number of pages.
	Bits int   `json:"bits"`
	Keys int64 `json:"keys"`
}

// Pages returns the run's number of pages.
func (r Run) Pages() uint64 { return 1 << r.Bits }

func (r Run) pageOf(key uint64) PageID { return PageID{r.ID, key >> (keyBits - r.Bits)} }

func bitsFor(keys int64) int { return bits.Len64(uint64(keys / pageKeys)) }

// PageID names a page of a run.
type PageID struct{ Run, Number uint64 }

// Read returns pages, in the order asked for, or an error if one is missing.
type Read func(ctx context.Context, ids []PageID) ([]*Page, error)

// Write stores consecutive pages of a run.
type Write func(ctx context.Context, first PageID, pages [][]byte) error

// WordID stands for a word's key in every corpus. It is never 0.
func WordID(key string) uint32 { return max(1, uint32(xxh3.HashString(key))) }

// WordIDs returns the WordID of each key.
func WordIDs(keys []string) []uint32 {
	ids := make([]uint32, len(keys))
	for i, key := range keys {
		ids[i] = WordID(key)
	}
	return ids
}

// Hash returns the hash of an n-gram.
func Hash(ids []uint32) (hash uint64) {
	for _, id := range ids {
		hash = extend(hash, id)
	}
	return hash
}

func extend(hash uint64, id uint32) uint64 {
	high, low := bits.Mul64(hash^0x9e3779b97f4a7c15, uint64(id)*0xd6e8feb86659fd93^0xa0761d6478bd642f)
	return (high ^ low) * 0xbf58476d1ce4e5b9
}

// eachGram visits the key of the n+1 words from each word i.
func eachGram(ids []uint32, visit func(i, n int, key uint64)) {
	for i := range ids {
		var hash uint64
		for n, id := range ids[i:min(len(ids), i+corpus.MaxGram)] {
			hash = extend(hash, id)
			visit(i, n, hash>>(64-keyBits))
		}
	}
}
