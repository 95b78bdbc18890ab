package qdrant

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"

	"provd/corpus"
	"provd/embedding"
	"provd/index/candidate"
	"provd/index/qdrant/sketch"
	"provd/words"
)

// votedPassages is enough for candidate.VotedPlaces peaks with their neighbours.
const votedPassages = 3 * candidate.VotedPlaces

// inquiry is one query under way.
type inquiry struct {
	*snapshot
	corpus.Query
	ids         []uint32
	frequencies []corpus.Frequency
	// queries are what Qdrant is asked, each for one signal.
	queries []*pb.QueryPoints
	signals []corpus.Signal
}

// Search implements corpus.Store.
func (s *snapshot) Search(ctx context.Context, query corpus.Query) (found corpus.Found, err error) {
	if len(query.Words) > corpus.MaxQueryWords {
		return found, fmt.Errorf("a query has %d words, more than %d", len(query.Words), corpus.MaxQueryWords)
	}
	q := &inquiry{snapshot: s, Query: query, ids: sketch.WordIDs(query.Words)}
	if q.frequencies, err = s.frequencies(ctx, q.ids); err != nil {
		return found, err
	}
	found.Frequencies = q.frequencies
	if query.Signals&corpus.RareWords != 0 {
		q.askVotes()
	}
	if query.Signals&(corpus.Embeddings|corpus.Meaning) != 0 && s.Summary().Embeddings {
		if err := q.askNearest(ctx); err != nil {
			return found, err
		}
	}
	if query.Signals&corpus.ExactSpans != 0 {
		q.askSpans()
	}
	answers, _, err := s.query(ctx, q.queries)
	if err != nil {
		return found, err
	}
	if query.Signals == corpus.Meaning {
		found.Candidates = nearestPassages(answers)
		return found, nil
	}
	regions, err := q.regions(ctx, answers)
	for _, r := range regions {
		found.Candidates = append(found.Candidates, corpus.Candidate{Range: rangeOf(r), Signals: r.Signals})
	}
	return found, err
}

func (q *inquiry) ask(signal corpus.Signal, query *pb.QueryPoints) {
	q.queries, q.signals = append(q.queries, query), append(q.signals, signal)
}

// askVotes asks by the rarest words and pairs; longer n-grams are not all stored.
func (q *inquiry) askVotes() {
	short := make([]corpus.Frequency, len(q.ids))
	for i, frequency := range q.frequencies {
		copy(short[i][:2], frequency[:])
	}
	weights := map[uint32]float32{}
	for _, term := range candidate.Voters(q.Words, short, q.view.Words) {
		weights[dimension(q.ids[term.Word:term.Word+term.N])] = float32(term.Weight)
	}
	if len(weights) > 0 {
		q.ask(corpus.RareWords, termQuery(weights, votedPassages))
	}
}

func (q *inquiry) askNearest(ctx context.Context) error {
	text := &words.Text{Keys: q.Words}
	if q.model.Server() != nil {
		text = words.Split(q.Text)
	}
	vectors, err := candidate.Vectors(ctx, q.model, text)
	if err != nil {
		return err
	}
	limit := uint64(candidate.NearestPlaces)
	if q.Signals == corpus.Meaning {
		limit = corpus.MeaningPlaces
	}
	// The graph is walked by signs alone, and so many times the limit are then compared in full.
	const oversampling = 4
	for _, vector := range vectors[0] {
		if vector != (embedding.Vector{}) {
			q.ask(corpus.Embeddings, &pb.QueryPoints{
				Query: pb.NewQueryDense(vector.Floats()), Using: new(meaningVector), Limit: &limit,
				Params: &pb.SearchParams{
					HnswEf:       new(uint64(searchBeam)),
					Quantization: &pb.QuantizationSearchParams{Rescore: new(true), Oversampling: new(float64(oversampling))},
				},
			})
		}
	}
	return nil
}

func byScore(a, b passage) int { return cmp.Compare(b.score, a.score) }

func nearestPassages(answers [][]passage) (candidates []corpus.Candidate) {
	for _, p := range slices.SortedStableFunc(slices.Values(slices.Concat(answers...)), byScore) {
		candidates = append(candidates, corpus.Candidate{Range: p.around(0), Signals: corpus.Meaning})
	}
	return candidates
}
