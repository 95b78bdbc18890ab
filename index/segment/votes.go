package segment

import (
	"math"
	"slices"

	"provd/corpus"
)

const (
	// Votes fall into cells of 256 bytes of ids, about 165 words.
	cellShift = 8
	cellWords = 165
	// voteBudget bounds the occurrences read for one query, whatever the corpus's
	// size. The rarest terms spend it first.
	voteBudget = 24_000
	// voteScale turns a weight into an integer vote.
	voteScale = 4
)

// gramWeights discount n-grams, whose words mostly vote as well.
var gramWeights = [corpus.MaxGram]float64{1, 0.6, 0.3, 0.2}

// A term is the n words from one word of the query.
type term struct {
	word, n int
	weight  uint16
}

// voters picks the query's distinct terms, rarest first, within the budget.
func voters(keys []string, frequencies []corpus.Frequency, corpusWords int64) []term {
	const indexBits = 16
	order := make([]uint64, 0, 2*len(keys))
	for i, frequency := range frequencies {
		for n, count := range frequency {
			if count > 0 && count <= voteBudget {
				order = append(order, uint64(count)<<indexBits|uint64(i*corpus.MaxGram+n))
			}
		}
	}
	slices.Sort(order)
	var terms []term
	spent, sameCount, previous := 0, 0, 0
	for _, entry := range order {
		count, index := int(entry>>indexBits), int(entry&(1<<indexBits-1))
		t := term{word: index / corpus.MaxGram, n: index%corpus.MaxGram + 1}
		if count != previous {
			sameCount, previous = len(terms), count
		}
		if slices.ContainsFunc(terms[sameCount:], func(u term) bool {
			return u.n == t.n && slices.Equal(keys[u.word:u.word+u.n], keys[t.word:t.word+t.n])
		}) {
			continue
		}
		if spent += count; spent > voteBudget {
			break
		}
		rarity := math.Log2(2 + float64(corpusWords)/cellWords/float64(count))
		t.weight = uint16(1 + voteScale*gramWeights[t.n-1]*rarity)
		terms = append(terms, t)
	}
	return terms
}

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
func (b *ballot) vote(part Part, index int, g *grams, terms []term, best *podium) {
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
		found, voter := g.found[t.word][t.n-1], uint16(i+1)
		for j := found.low; j < found.high; j++ {
			at := suffixes.at(j)>>cellShift + 1
			c := &cells[at]
			b.touched = append(b.touched, at)
			c.votes = uint16(min(math.MaxUint16, uint32(c.votes)+uint32(t.weight)&-bit(c.voter != voter)))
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
