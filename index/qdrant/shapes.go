package qdrant

import (
	"context"

	pb "github.com/qdrant/go-client/qdrant"

	"provd/code"
	"provd/corpus"
)

// shapesBefore cuts from a document's fingerprints of code those that start before a word.
// They are further terms of their passage's sparse vector.
func shapesBefore(all []code.Fingerprint, word int) (dimensions []uint32, rest []code.Fingerprint) {
	for len(all) > 0 && int(all[0].At) < word {
		dimensions, all = append(dimensions, all[0].Hash), all[1:]
	}
	return dimensions, all
}

// Shapes implements corpus.Store. A place is a whole passage.
func (s *snapshot) Shapes(ctx context.Context, fingerprints []uint32) ([][]corpus.Range, error) {
	queries := make([]*pb.QueryPoints, len(fingerprints))
	for k, hash := range fingerprints {
		queries[k] = termQuery(map[uint32]float32{hash: 1}, corpus.MaxShapePlaces)
	}
	answers, _, err := s.query(ctx, queries)
	places := make([][]corpus.Range, len(fingerprints))
	for k, passages := range answers {
		for _, p := range passages {
			places[k] = append(places[k], p.around(0))
		}
	}
	return places, err
}
