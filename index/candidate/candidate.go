// Package candidate decides which places are worth aligning with a query. Each
// store finds places in its own way; weighing and choosing them is done here, so
// that the stores agree. It may import only leaf packages.
package candidate

import (
	"cmp"
	"slices"

	"provd/corpus"
)

const (
	// VotedPlaces is how many places the votes put forward.
	VotedPlaces = 20
	// NearestPlaces is how many each of the query's vectors does.
	NearestPlaces = 3
	// CellWords is about the size of a voted place.
	CellWords = 165
	// MinSpanWords is the shortest exact span that makes a candidate.
	MinSpanWords = 6
	// SpanReach is the margin around an exact span, in which an edited copy may go on.
	SpanReach = 120

	// Votes and embeddings yield at most maxRanked candidates, each with at least
	// rankedShare of the best one's overlap.
	maxRanked   = 6
	rankedShare = 0.3
	// summaryReach is long because a short text may sum up a whole article.
	summaryReach = 500
	maxSpans     = 16
	// minSpanBits leaves out spans of common words.
	minSpanBits = 64
	// smallCorpusWords keeps words from all looking common in a corpus of a few pages.
	smallCorpusWords = 20_000
)

// Reach is the words that a candidate takes in on either side of its place.
func Reach(queryWords int) int { return max(summaryReach, queryWords) }

// CoreReach is the words on either side of a place whose overlap counts twice.
func CoreReach(queryWords int) int { return max(CellWords, queryWords) / 2 }

// Region is a stretch of one document that may be a candidate.
type Region struct {
	Doc corpus.Ref
	// Start and End are in the store's own unit.
	Start, End uint32
	Score      float32
	Signals    corpus.Signal
}

// Credit adds a signal to the first region that reaches into a stretch, and
// reports whether there is one.
func Credit(regions []Region, doc corpus.Ref, start, end uint32, signal corpus.Signal) bool {
	i := slices.IndexFunc(regions, func(r Region) bool { return r.Doc == doc && r.Start < end && start < r.End })
	if i >= 0 {
		regions[i].Signals |= signal
	}
	return i >= 0
}

// Best returns the regions whose scores make them candidates, best first.
func Best(regions []Region) []Region {
	slices.SortStableFunc(regions, func(a, b Region) int { return cmp.Compare(b.Score, a.Score) })
	n := 0
	for n < min(len(regions), maxRanked) && regions[n].Score > rankedShare*regions[0].Score {
		n++
	}
	return regions[:n]
}

// Merge joins regions that overlap into the earlier of them.
func Merge(regions []Region) []Region {
	for i := 0; i < len(regions); i++ {
		for j := i + 1; j < len(regions); j++ {
			if a, b := &regions[i], regions[j]; a.Doc == b.Doc && a.Start <= b.End && b.Start <= a.End {
				a.Start, a.End, a.Signals = min(a.Start, b.Start), max(a.End, b.End), a.Signals|b.Signals
				regions, j = slices.Delete(regions, j, j+1), i
			}
		}
	}
	return regions
}

// Span is the words From to To of a query, which a region holds exactly.
type Span struct {
	From, To int
	Region
}

// Surprising returns the spans that make candidates, the least likely first. It reorders spans.
func Surprising(spans []Span, frequencies []corpus.Frequency, corpusWords int64) (chosen []Span) {
	for i, span := range spans {
		for _, frequency := range frequencies[span.From:span.To] {
			spans[i].Score += roughLog2(1 + float32(corpusWords+smallCorpusWords)/float32(frequency[0]))
		}
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(b.Score, a.Score) })
	for i, next := range spans {
		if len(chosen) == maxSpans || next.Score < minSpanBits && next.To-next.From < corpus.PhraseWords {
			continue
		}
		if !slices.ContainsFunc(spans[:i], func(better Span) bool { return better.From <= next.From && next.To <= better.To }) {
			chosen = append(chosen, next)
		}
	}
	return chosen
}
