package segment

import (
	"math"

	"provd/index/candidate"
)

// Votes fall into cells of 256 bytes of ids, about candidate.CellWords words.
const cellShift = 8

// ballot counts votes by cell.
type ballot struct {
	cells   []cell
	touched []uint32
}

type cell struct {
	votes uint16
	// voter is the last term that voted, from 1, so that each votes once in a cell.
	voter uint16
}

// vote offers the cells where the votes of the terms peak.
func (b *ballot) vote(part Part, index int, g *grams, terms []candidate.Term, best *podium) {
	s := part.Segment
	for _, c := range b.touched {
		b.cells[c] = cell{}
	}
	b.touched = b.touched[:0]
	// Cell c is at c+1, so that every cell has two neighbours.
	if size := len(s.ids)>>cellShift + 3; len(b.cells) < size {
		b.cells = make([]cell, size)
	}
	cells, suffixes := b.cells, s.suffixes
	for i, t := range terms {
		found, voter := g.found[t.Word][t.N-1], uint16(i+1)
		for j := found.low; j < found.high; j++ {
			at := suffixes.at(j)>>cellShift + 1
			c := &cells[at]
			b.touched = append(b.touched, at)
			c.votes = uint16(min(math.MaxUint16, uint32(c.votes)+uint32(t.Weight)&-bit(c.voter != voter)))
			c.voter = voter
		}
	}
	for _, at := range b.touched {
		left, c, right := cells[at-1].votes, &cells[at], cells[at+1].votes
		score := float32(c.votes) + (float32(left)+float32(right))/2
		if score > best.bar && c.voter != 0 && c.votes > left && c.votes >= right {
			c.voter = 0
			if position := (at - 1) << cellShift; part.anyLive(position, position+1<<cellShift) {
				best.offer(place{index, position, score})
			}
		}
	}
}

// anyLive reports whether a live document lies between two positions.
func (p Part) anyLive(start, end uint32) bool {
	if p.Deleted == nil {
		return true
	}
	s := p.Segment
	for doc := s.docAt(start); doc < s.Len() && s.docPositions[doc] < end; doc++ {
		if p.live(doc) {
			return true
		}
	}
	return false
}
