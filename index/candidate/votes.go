package candidate

import (
	"math"
	"slices"

	"provd/corpus"
)

const (
	// voteBudget bounds the occurrences read for one query, whatever the corpus's
	// size. The rarest terms spend it first.
	voteBudget = 24_000
	// voteScale turns a weight into an integer vote.
	voteScale = 4
)

// gramWeights discount n-grams, whose words mostly vote as well.
var gramWeights = [corpus.MaxGram]float64{1, 0.6, 0.3, 0.2}

// A Term is the n words from one word of the query.
type Term struct {
	Word, N int
	Weight  uint16
}

// Voters picks the query's distinct terms, rarest first, within the budget.
func Voters(keys []string, frequencies []corpus.Frequency, corpusWords int64) []Term {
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
	var terms []Term
	spent, sameCount, previous := 0, 0, 0
	for _, entry := range order {
		count, index := int(entry>>indexBits), int(entry&(1<<indexBits-1))
		t := Term{Word: index / corpus.MaxGram, N: index%corpus.MaxGram + 1}
		if count != previous {
			sameCount, previous = len(terms), count
		}
		if slices.ContainsFunc(terms[sameCount:], func(u Term) bool {
			return u.N == t.N && slices.Equal(keys[u.Word:u.Word+u.N], keys[t.Word:t.Word+t.N])
		}) {
			continue
		}
		if spent += count; spent > voteBudget {
			break
		}
		rarity := math.Log2(2 + float64(corpusWords)/CellWords/float64(count))
		t.Weight = uint16(1 + voteScale*gramWeights[t.N-1]*rarity)
		terms = append(terms, t)
	}
	return terms
}
