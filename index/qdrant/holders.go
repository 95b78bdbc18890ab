package qdrant

import (
	"cmp"
	"context"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"

	"provd/corpus"
	"provd/document"
	"provd/index/qdrant/sketch"
)

// The passages that may hold a phrase are asked for in growing numbers. Past
// maxHolderPassages the phrase is boilerplate on any count, and the rest are left unread.
const (
	firstHolderPassages = 64
	holderGrowth        = 16
	maxHolderPassages   = firstHolderPassages * holderGrowth * holderGrowth
)

// Holders implements corpus.Store. It finds passages by the fingerprints of a phrase's start, and reads them.
func (v *view) Holders(ctx context.Context, phrases [][]string, options corpus.HolderOptions) ([]corpus.Holders, error) {
	ids := make([][]uint32, len(phrases))
	var open []int
	for i, phrase := range phrases {
		if ids[i] = sketch.WordIDs(phrase); len(phrase) >= gramWords {
			open = append(open, i)
		}
	}
	answers := make([]corpus.Holders, len(phrases))
	for limit := firstHolderPassages; len(open) > 0; limit *= holderGrowth {
		queries := make([]*pb.QueryPoints, len(open))
		for q, i := range open {
			queries[q] = holderQuery(ids[i], limit)
		}
		found, hits, err := v.query(ctx, queries)
		if err != nil {
			return nil, err
		}
		var crowded []int
		for q, i := range open {
			if len(hits[q]) == limit && limit < maxHolderPassages {
				crowded = append(crowded, i)
			} else if answers[i], err = v.holders(ctx, ids[i], found[q], options); err != nil {
				return nil, err
			}
		}
		open = crowded
	}
	return answers, nil
}

// holderQuery asks for all of the fingerprints of a phrase's start or, if it is too short to have one, for any of its n-grams.
func holderQuery(phrase []uint32, limit int) *pb.QueryPoints {
	needed, weights := fingerprints(phrase[:min(len(phrase), probeWords)]), map[uint32]float32{}
	for _, fingerprint := range needed {
		weights[fingerprint] = 1
	}
	if len(needed) == 0 {
		weights = gramsOf(phrase)
	}
	query := termQuery(weights, limit)
	query.ScoreThreshold = new(float32(max(1, len(needed))) - 0.5)
	return query
}

// holders looks for a phrase where it would start in each of some passages.
func (v *view) holders(ctx context.Context, phrase []uint32, passages []passage, options corpus.HolderOptions) (corpus.Holders, error) {
	slices.SortFunc(passages, func(a, b passage) int { return cmp.Or(cmp.Compare(a.doc, b.doc), cmp.Compare(a.number, b.number)) })
	places := map[corpus.Ref][]int{}
	var refs []corpus.Ref
	var ids []uint32
	for chunk := range slices.Chunk(passages, firstHolderPassages*holderGrowth) {
		ranges := make([]corpus.Range, len(chunk))
		for i, p := range chunk {
			ranges[i] = p.around(0)
			ranges[i].To = min(p.length, ranges[i].To+len(phrase)-1)
		}
		stretches, err := v.db.stretches(ctx, ranges, parseBlock)
		if err != nil {
			return corpus.Holders{}, err
		}
		for i, r := range ranges {
			ids = stretches[i].ids(ids[:0], r.From, r.To)
			for at := 0; at+len(phrase) <= len(ids) && len(places[r.Doc]) < corpus.MaxPlaces; at++ {
				if slices.Equal(ids[at:at+len(phrase)], phrase) {
					refs, places[r.Doc] = append(refs, r.Doc), append(places[r.Doc], r.From+at)
				}
			}
		}
	}
	records, err := v.allRecords(ctx, slices.Compact(refs))
	var holdings []corpus.Holding[[]int]
	for _, r := range records {
		if entry := v.entry(r); options.Keep == nil || options.Keep(&entry.Meta) {
			holdings = append(holdings, corpus.Holding[[]int]{
				Doc: r.Ref, DocWords: r.Words, Date: document.DateNumber(r.Date), Background: r.Background, Places: places[r.Ref],
			})
		}
	}
	answer := corpus.Holders{Total: len(holdings)}
	for _, h := range corpus.LikeliestOrigins(holdings, options.Limit) {
		answer.Sample = append(answer.Sample, corpus.Holder{Doc: h.Doc, At: h.Places, DocWords: h.DocWords})
	}
	return answer, err
}
