package qdrant

import (
	"context"
	"slices"

	"provd/corpus"
	"provd/index/candidate"
	"provd/index/qdrant/cluster"
)

func regionOf(r corpus.Range, signal corpus.Signal) candidate.Region {
	return candidate.Region{Doc: r.Doc, Start: uint32(r.From), End: uint32(r.To), Signals: signal}
}

func rangeOf(r candidate.Region) corpus.Range {
	return corpus.Range{Doc: r.Doc, From: int(r.Start), To: int(r.End)}
}

// peaks returns the best passages whose votes beat their neighbours', half of which count for them.
func peaks(voted []passage) (best []passage) {
	votes := map[cluster.ID]float32{}
	for _, p := range voted {
		votes[passageID(p.doc, p.number)] = p.score
	}
	for _, p := range voted {
		if left, right := votes[passageID(p.doc, p.number-1)], votes[passageID(p.doc, p.number+1)]; p.score > left && p.score >= right {
			p.score += (left + right) / 2
			best = append(best, p)
		}
	}
	slices.SortStableFunc(best, byScore)
	return best[:min(len(best), candidate.VotedPlaces)]
}

// regions reads the text round the passages that were found, and chooses the candidates.
func (q *inquiry) regions(ctx context.Context, answers [][]passage) ([]candidate.Region, error) {
	var ranked []candidate.Region
	var places, seeds []passage
	for i, found := range answers {
		signal := q.signals[i]
		if signal == corpus.ExactSpans {
			seeds = append(seeds, found...)
			continue
		} else if signal == corpus.RareWords {
			found = peaks(found)
		}
		for _, p := range found {
			if from, to := p.bounds(); !candidate.Credit(ranked, p.doc, uint32(from), uint32(to), signal) {
				r := p.around(candidate.Reach(len(q.ids)))
				if p.length <= to-from+2*candidate.Reach(len(q.ids)) {
					r.From, r.To = 0, p.length
				}
				ranked, places = append(ranked, regionOf(r, signal)), append(places, p)
			}
		}
	}
	var ranges []corpus.Range
	for _, r := range ranked {
		ranges = append(ranges, rangeOf(r))
	}
	for _, p := range seeds {
		ranges = append(ranges, p.around(probeWords))
	}
	stretches, err := q.db.stretches(ctx, ranges, parseBlock)
	if err != nil || len(stretches) == 0 {
		return nil, err
	}

	overlap, core := new(candidate.Overlap), candidate.CoreReach(len(q.ids))
	overlap.Prepare(q.ids, q.frequencies, q.view.Words)
	var ids []uint32
	for i, p := range places {
		r, middle := ranges[i], p.around(core)
		ids = stretches[i].ids(ids[:0], r.From, r.To)
		ranked[i].Score = overlap.Score(ids, middle.From-r.From, middle.To-r.From)
	}
	var exact []candidate.Region
	if q.Signals&corpus.ExactSpans != 0 {
		// The places are searched too, for spans too short to be sure of a fingerprint.
		exact = q.exactRegions(append(places, seeds...), stretches)
	}
	return candidate.Merge(append(candidate.Best(ranked), exact...)), nil
}
