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
	places := make([][]holding, len(phrases))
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
		var looks []look
		for q, i := range open {
			if len(hits[q]) == limit && limit < maxHolderPassages {
				crowded = append(crowded, i)
				continue
			}
			slices.SortFunc(found[q], func(a, b passage) int { return cmp.Or(cmp.Compare(a.doc, b.doc), cmp.Compare(a.number, b.number)) })
			for _, p := range found[q] {
				looks = append(looks, look{p, ids[i], &places[i]})
			}
		}
		if err := v.look(ctx, looks); err != nil {
			return nil, err
		}
		open = crowded
	}
	answers := make([]corpus.Holders, len(phrases))
	for i := range answers {
		answers[i] = v.holders(places[i], options)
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

// holding is where a document has a phrase.
type holding struct {
	*record
	at []int
}

// A look is for a phrase that starts in a passage. It adds to holdings, which are in order.
type look struct {
	passage
	phrase   []uint32
	holdings *[]holding
}

func (v *view) look(ctx context.Context, looks []look) error {
	var ids []uint32
	for chunk := range slices.Chunk(looks, firstHolderPassages*holderGrowth) {
		ranges := make([]corpus.Range, len(chunk))
		for i, l := range chunk {
			ranges[i] = l.around(0)
			ranges[i].To = min(l.length, ranges[i].To+len(l.phrase)-1)
		}
		stretches, err := v.db.stretches(ctx, ranges, parseBlock)
		if err != nil {
			return err
		}
		for i, l := range chunk {
			ids = stretches[i].ids(ids[:0], ranges[i].From, ranges[i].To)
			for at := 0; at+len(l.phrase) <= len(ids); at++ {
				if slices.Equal(ids[at:at+len(l.phrase)], l.phrase) {
					l.note(ranges[i].From + at)
				}
			}
		}
	}
	return nil
}

func (l look) note(at int) {
	if n := len(*l.holdings); n == 0 || (*l.holdings)[n-1].Ref != l.doc {
		*l.holdings = append(*l.holdings, holding{record: l.record})
	}
	if last := &(*l.holdings)[len(*l.holdings)-1]; len(last.at) < corpus.MaxPlaces {
		last.at = append(last.at, at)
	}
}

func (v *view) holders(all []holding, options corpus.HolderOptions) corpus.Holders {
	var kept []corpus.Holding[[]int]
	for _, h := range all {
		if entry := v.entry(h.record); options.Keep == nil || options.Keep(&entry.Meta) {
			kept = append(kept, corpus.Holding[[]int]{
				Doc: h.Ref, DocWords: h.Words, Date: document.DateNumber(h.Date), Background: h.Background, Places: h.at,
			})
		}
	}
	answer := corpus.Holders{Total: len(kept)}
	for _, h := range corpus.LikeliestOrigins(kept, options.Limit) {
		answer.Sample = append(answer.Sample, corpus.Holder{Doc: h.Doc, At: h.Places, DocWords: h.DocWords})
	}
	return answer
}
