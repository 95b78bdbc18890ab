package corpus

import (
	"cmp"
	"slices"
)

// Holding is what a store knows of a holder before it reads any metadata.
type Holding[P any] struct {
	Doc      Ref
	DocWords int
	// Date is YYYYMMDD, with 0 for what is missing.
	Date       uint32
	Background bool
	// Places is the store's own note of where the phrase is.
	Places P
}

// LikeliestOrigins chooses the sample that HolderOptions.Limit promises. It reorders holdings.
func LikeliestOrigins[P any](holdings []Holding[P], limit int) []Holding[P] {
	if len(holdings) <= limit {
		return holdings
	}
	// An undated document wraps round to the end.
	earliest := func(h *Holding[P]) int64 {
		if h.Background {
			return -1
		}
		return int64(h.Date - 1)
	}
	shortest := func(h *Holding[P]) int64 { return int64(h.DocWords) }
	early := limit - limit/2
	moveToFront(holdings, early, earliest, shortest)
	moveToFront(holdings[early:], limit-early, shortest, earliest)
	return holdings[:limit]
}

// moveToFront puts the n least holdings first, in order, without sorting the rest.
func moveToFront[P any](holdings []Holding[P], n int, first, second func(*Holding[P]) int64) {
	if n == 0 {
		return
	}
	compare := func(a, b Holding[P]) int {
		return cmp.Or(cmp.Compare(first(&a), first(&b)), cmp.Compare(second(&a), second(&b)), cmp.Compare(a.Doc, b.Doc))
	}
	slices.SortFunc(holdings[:n], compare)
	for i := n; i < len(holdings); i++ {
		if next := holdings[i]; compare(next, holdings[n-1]) < 0 {
			at, _ := slices.BinarySearchFunc(holdings[:n], next, compare)
			holdings[i] = holdings[n-1]
			copy(holdings[at+1:n], holdings[at:])
			holdings[at] = next
		}
	}
}
