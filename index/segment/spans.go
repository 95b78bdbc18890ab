package segment

import "provd/corpus"

const (
	// minSpanWords is the shortest exact span that makes a candidate.
	minSpanWords = 6
	// spanTies is how many equally good occurrences are compared past the sort depth.
	spanTies = 32
)

// A span is a stretch of the query that a live document holds exactly.
type span struct {
	part      int
	from, to  int
	start     uint32
	end       uint32
	surprisal float32
}

// spans appends the long exact spans of a query, found greedily from left to right.
func (p Part) spans(found []span, index int, g *grams) []span {
	const seed = corpus.MaxGram
	s := p.Segment
	for i := 0; i+minSpanWords <= len(g.ids); i++ {
		within := g.found[i][seed-1]
		if within.size() == 0 || g.found[i+1][seed-1].size() == 0 || g.found[i+minSpanWords-seed][seed-1].size() == 0 {
			continue
		}
		code := g.bytes(i, g.knownUntil(i))
		best := span{part: index, from: i, to: i}
		// Shorter matches are tried only where every longer one is deleted.
		for n := g.wordsIn(i, s.longest(within, sorted(code))); n >= minSpanWords && best.to == i; n-- {
			ties := s.narrow(within, g.bytes(i, i+n))
			for j, seen := ties.low, 0; j < ties.high && seen < spanTies; j++ {
				position := s.suffixes.at(j)
				if !p.liveAt(position) {
					continue
				}
				seen++
				if to := i + g.wordsIn(i, commonPrefix(s.ids[position:], code)); to > best.to {
					best.to, best.start, best.end = to, position, position+g.starts[to]-g.starts[i]
				}
			}
		}
		if best.to > i {
			found = append(found, best)
			i = best.to - seed
		}
	}
	return found
}
