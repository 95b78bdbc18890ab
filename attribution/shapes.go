package attribution

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"provd/code"
	"provd/corpus"
)

const (
	// maxShapeCandidates places are aligned, besides those that the words found.
	maxShapeCandidates = 8
	// shapeCellWords is how near each other the fingerprints of one place lie.
	shapeCellWords = 256
	// minShapeVotes is one rare fingerprint and a little more.
	minShapeVotes = 1.2
	// shapeMargin is read beyond the fingerprints, to finish the function and let the lexer find its feet.
	shapeMargin = 160
)

// shapeSearch is what the corpus says about a window's code.
type shapeSearch struct {
	prints []code.Fingerprint
	places [][]corpus.Range
	// holders counts the documents of each fingerprint.
	holders []int
}

func (w *window) searchShapes(ctx context.Context, tokens []code.Token) (s shapeSearch, err error) {
	s.prints = code.Fingerprints(tokens)
	hashes := make([]uint32, len(s.prints))
	for k, f := range s.prints {
		hashes[k] = f.Hash
	}
	s.places, err = w.store.Shapes(ctx, hashes)
	for _, places := range s.places {
		docs := map[corpus.Ref]bool{}
		for _, place := range places {
			docs[place.Doc] = true
		}
		s.holders = append(s.holders, len(docs))
	}
	return s, err
}

// candidates returns the places where most of the rare fingerprints fall together,
// of those whose tokens are still of some worth.
func (s *shapeSearch) candidates(worth []float32) (ranges []corpus.Range) {
	type cell struct {
		corpus.Range
		votes float32
		last  int
	}
	cells, voted := map[corpus.Range]cell{}, map[uint32]bool{}
	for k, f := range s.prints {
		if voted[f.Hash] || worth[f.At] == 0 {
			continue
		}
		voted[f.Hash] = true
		for _, place := range s.places[k] {
			// Cells overlap by half, so that no function is split between all that hold it.
			for half := range 2 {
				key := corpus.Range{Doc: place.Doc, From: place.From/(shapeCellWords/2) + half}
				c, known := cells[key]
				if !known {
					c = cell{Range: place, last: -1}
				}
				if c.last != k {
					c.votes, c.last = c.votes+1/(1+log2(float32(s.holders[k]))), k
				}
				c.From, c.To = min(c.From, place.From), max(c.To, place.To)
				cells[key] = c
			}
		}
	}
	ranked := slices.SortedFunc(maps.Values(cells), func(a, b cell) int {
		return cmp.Or(cmp.Compare(b.votes, a.votes), cmp.Compare(a.Doc, b.Doc), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	for _, c := range ranked {
		r := corpus.Range{Doc: c.Doc, From: c.From - shapeMargin, To: c.To + shapeMargin}
		k := slices.IndexFunc(ranges, func(o corpus.Range) bool { return o.Doc == r.Doc && o.From < r.To && r.From < o.To })
		switch {
		case c.votes < minShapeVotes:
			return ranges
		case k >= 0 && max(ranges[k].To, r.To)-min(ranges[k].From, r.From) <= 2*windowWords:
			ranges[k].From, ranges[k].To = min(ranges[k].From, r.From), max(ranges[k].To, r.To)
		case len(ranges) < maxShapeCandidates:
			ranges = append(ranges, r)
		}
	}
	return ranges
}

// commonWorth is what a token of an idiom is worth: enough to be part of a match, too little to make one.
const commonWorth = 0.1

// worths returns each token's worth as evidence, which falls with the number of works
// that hold the fingerprints over it. A work with so many copies counts once.
func (s *shapeSearch) worths(tokens, copies int) []float32 {
	sums, counts := make([]float32, tokens), make([]float32, tokens)
	for k, f := range s.prints {
		works := max(1, float32(s.holders[k])/float32(copies))
		for i := f.At; i < f.At+code.GramTokens; i++ {
			sums[i], counts[i] = sums[i]+max(commonWorth, 1-log2(works)/log2(2*manyHolders)), counts[i]+1
		}
	}
	// Winnowing leaves a few tokens at either end under no fingerprint. They go by their neighbours.
	worth := float32(commonWorth)
	if first := slices.IndexFunc(counts, func(n float32) bool { return n > 0 }); first >= 0 {
		worth = sums[first] / counts[first]
	}
	for i := range sums {
		if counts[i] > 0 {
			worth = sums[i] / counts[i]
		}
		sums[i] = worth
	}
	return sums
}
