package qdrant

import (
	"maps"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"

	"provd/corpus"
	"provd/index/qdrant/sketch"
)

// A passage's sparse vector holds three kinds of term: words, pairs of words, and
// fingerprints. Of every window of consecutive gramWords-grams, the one with the
// least hash is a fingerprint ("winnowing"), so two texts that share
// corpus.PhraseWords words share a fingerprint.
const (
	gramWords = 5
	window    = corpus.PhraseWords - gramWords + 1
	// probeWords is the longest phrase whose fingerprints are sure to lie in one
	// passage's vector, which takes in that much of the next.
	probeWords = 20
)

// A word or pair that one batch has had so often is too common to vote, and is left
// out of the batch's further passages. That leaves out half of all occurrences.
const (
	commonWord = 2000
	commonPair = 300
)

// dimension is where an n-gram lies in a sparse vector.
func dimension(ids []uint32) uint32 { return uint32(sketch.Hash(ids) >> 32) }

// fingerprints returns those of the windows that lie wholly in some words.
func fingerprints(ids []uint32) (chosen []uint32) {
	var grams []uint32
	for i := 0; i+gramWords <= len(ids); i++ {
		if grams = append(grams, dimension(ids[i:i+gramWords])); len(grams) >= window {
			chosen = append(chosen, slices.Min(grams[len(grams)-window:]))
		}
	}
	return distinct(slices.Compact(chosen))
}

func distinct(dimensions []uint32) []uint32 {
	slices.Sort(dimensions)
	return slices.Compact(dimensions)
}

// termFilter counts the words and pairs of a batch, in a lossy table.
type termFilter []uint16

// newTermFilter has room enough that few rare terms share a place with a common one.
func newTermFilter(words int) termFilter { return make(termFilter, words+1) }

// terms returns the sparse vector of the words from to to of a document.
func (f termFilter) terms(ids []uint32, from, to int, shapes []uint32) *pb.Vector {
	dimensions := slices.Concat(shapes, fingerprints(ids[from:min(len(ids), to+probeWords-1)]))
	for i := from; i < to; i++ {
		for n, limit := range [...]uint16{commonWord, commonPair} {
			if i+n == len(ids) {
				break
			}
			term := dimension(ids[i : i+n+1])
			if count := &f[uint64(term)*uint64(len(f))>>32]; *count < limit {
				*count++
				dimensions = append(dimensions, term)
			}
		}
	}
	dimensions = distinct(dimensions)
	return pb.NewVectorSparse(dimensions, slices.Repeat([]float32{1}, len(dimensions)))
}

// termQuery asks for the passages whose terms have the greatest total weight.
func termQuery(weights map[uint32]float32, limit int) *pb.QueryPoints {
	dimensions := slices.Sorted(maps.Keys(weights))
	values := make([]float32, len(dimensions))
	for i, term := range dimensions {
		values[i] = weights[term]
	}
	return &pb.QueryPoints{Query: pb.NewQuerySparse(dimensions, values), Using: new(termsVector), Limit: new(uint64(limit))}
}

// gramsOf gives a weight of 1 to every n-gram of some words that could be a fingerprint.
func gramsOf(ids []uint32) map[uint32]float32 {
	weights := map[uint32]float32{}
	for i := 0; i+gramWords <= len(ids); i++ {
		weights[dimension(ids[i:i+gramWords])] = 1
	}
	return weights
}
