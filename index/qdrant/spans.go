package qdrant

import (
	"maps"

	"provd/corpus"
	"provd/index/candidate"
)

const (
	// A stretch that may be a copy is asked for in pieces, each on its own, so that
	// a piece with many holders does not crowd out the source of the next.
	pieceWords    = 48
	piecePassages = 8
	// shortPassages is for all the stretches together that are too short to be sure of.
	shortPassages = 12
	// spanTies is how many places in the query are tried for an n-gram that it repeats.
	spanTies = 4
)

// askSpans asks by the fingerprints of the stretches whose every n-gram the corpus holds.
func (q *inquiry) askSpans() {
	short := map[uint32]float32{}
	for from := 0; from < len(q.ids); from++ {
		end := from
		for end < len(q.ids) && q.frequencies[end][corpus.MaxGram-1] > 0 {
			end++
		}
		switch to := end + corpus.MaxGram - 1; {
		case to-from >= corpus.PhraseWords:
			for at := from; at+corpus.PhraseWords <= to; at += pieceWords - corpus.PhraseWords + 1 {
				q.ask(corpus.ExactSpans, termQuery(q.weighGrams(at, min(to, at+pieceWords)), piecePassages))
			}
		case to-from >= candidate.MinSpanWords:
			maps.Copy(short, q.weighGrams(from, to))
		}
		from = end
	}
	if len(short) > 0 {
		q.ask(corpus.ExactSpans, termQuery(short, shortPassages))
	}
}

// weighGrams prefers the fingerprints that few passages can have. The weights are
// whole numbers, so that their sums are the same on every replica.
func (q *inquiry) weighGrams(from, to int) map[uint32]float32 {
	const rarest = 16
	weights := map[uint32]float32{}
	for i := from; i+gramWords <= to; i++ {
		count := min(q.frequencies[i][corpus.MaxGram-1], q.frequencies[i+1][corpus.MaxGram-1])
		weights[dimension(q.ids[i:i+gramWords])] = float32(1 + rarest/count)
	}
	return weights
}

// exactRegions returns the surroundings of the most surprising spans that start in
// or near some passages. A span is followed as far as its passage's stretch goes.
func (q *inquiry) exactRegions(passages []passage, stretches []stretch) (regions []candidate.Region) {
	starts := map[[gramWords]uint32][]int{}
	for i := 0; i+gramWords <= len(q.ids); i++ {
		if gram := [gramWords]uint32(q.ids[i:]); q.frequencies[i][corpus.MaxGram-1] > 0 && len(starts[gram]) < spanTies {
			starts[gram] = append(starts[gram], i)
		}
	}
	var spans []candidate.Span
	var ids []uint32
	lengths := map[corpus.Ref]int{}
	for i, p := range passages {
		s, near := stretches[i], p.around(probeWords)
		ids, lengths[p.doc] = s.ids(ids[:0], 0, p.length), p.length
		for at := max(0, near.From-s.from); at+gramWords <= min(len(ids), near.To-s.from); at++ {
			if span := q.longestAt(ids, at, starts[[gramWords]uint32(ids[at:])]); span.To-span.From >= candidate.MinSpanWords {
				at = int(span.End) - gramWords
				span.Doc, span.Start, span.End = p.doc, span.Start+uint32(s.from), span.End+uint32(s.from)
				spans = append(spans, span)
			}
		}
	}
	for _, span := range candidate.Surprising(spans, q.frequencies, q.view.Words) {
		r := corpus.Range{Doc: span.Doc, To: lengths[span.Doc]}
		if start, end := int(span.Start), int(span.End); r.To > end-start+2*candidate.SpanReach {
			r.From, r.To = max(0, start-candidate.SpanReach), min(r.To, end+candidate.SpanReach)
		}
		regions = append(regions, regionOf(r, corpus.ExactSpans))
	}
	return regions
}

// longestAt extends both ways the matches of ids[at] with some words of the query, and returns the longest.
func (q *inquiry) longestAt(ids []uint32, at int, starts []int) (best candidate.Span) {
	for _, from := range starts {
		shift, to := at-from, from
		for from > 0 && from+shift > 0 && q.ids[from-1] == ids[from+shift-1] {
			from--
		}
		for to < len(q.ids) && to+shift < len(ids) && q.ids[to] == ids[to+shift] {
			to++
		}
		if to-from > best.To-best.From {
			best.From, best.To, best.Start, best.End = from, to, uint32(from+shift), uint32(to+shift)
		}
	}
	return best
}
