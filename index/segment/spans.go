package segment

import (
	"provd/corpus"
	"provd/index/candidate"
)

// spanTies is how many equally good occurrences are compared past the sort depth.
const spanTies = 32

// spans appends the long exact spans of a query, found greedily from left to right.
func (p Part) spans(found []candidate.Span, index int, g *grams) []candidate.Span {
	const seed = corpus.MaxGram
	s := p.Segment
	for i := 0; i+candidate.MinSpanWords <= len(g.ids); i++ {
		within := g.found[i][seed-1]
		if within.size() == 0 || g.found[i+1][seed-1].size() == 0 || g.found[i+candidate.MinSpanWords-seed][seed-1].size() == 0 {
			continue
		}
		code := g.bytes(i, g.knownUntil(i))
		best := candidate.Span{From: i, To: i}
		// Shorter matches are tried only where every longer one is deleted.
		for n := g.wordsIn(i, s.longest(within, sorted(code))); n >= candidate.MinSpanWords && best.To == i; n-- {
			ties := s.narrow(within, g.bytes(i, i+n))
			for j, seen := ties.low, 0; j < ties.high && seen < spanTies; j++ {
				position := s.suffixes.at(j)
				if !p.liveAt(position) {
					continue
				}
				seen++
				if to := i + g.wordsIn(i, commonPrefix(s.ids[position:], code)); to > best.To {
					best.To, best.Start, best.End = to, position, position+g.starts[to]-g.starts[i]
				}
			}
		}
		if best.To > i {
			best.Doc = Ref(index, s.docAt(best.Start))
			found = append(found, best)
			i = best.To - seed
		}
	}
	return found
}
