package corpus

import (
	"cmp"
	"slices"

	"provd/document"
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
	earliest := func(h Holding[P]) int64 {
		if h.Background {
			return -1
		}
		return int64(h.Date - 1)
	}
	shortest := func(h Holding[P]) int64 { return int64(h.DocWords) }
	early := limit - limit/2
	moveToFront(holdings, early, earliest, shortest)
	moveToFront(holdings[early:], limit-early, shortest, earliest)
	return holdings[:limit]
}

// moveToFront puts the n least holdings first, in order, without sorting the rest.
func moveToFront[P any](holdings []Holding[P], n int, first, second func(Holding[P]) int64) {
	if n == 0 {
		return
	}
	compare := func(a, b Holding[P]) int {
		if order := cmp.Compare(first(a), first(b)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(second(a), second(b)), cmp.Compare(a.Doc, b.Doc))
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

// Contender is one of several documents that hold the same passage.
type Contender struct {
	Meta  *document.Meta
	Words int
	// Quoted is true if it has the passage in quotation marks.
	Quoted bool
	// Contained is true if nearly all of it is in the other contenders too.
	Contained bool
}

// workMargin is how much longer than a work a page must be to count as holding
// it among other things, and not as a copy with a new header.
const workMargin = 1.25

// ChooseOrigin returns the index of the contender that the passage comes from,
// and whether another could as well be its origin. Whatever is dated later than
// another is out. Of the rest it prefers background text, then one that does not
// quote, then the work itself to pages that contain it, then a dated one, the
// shortest, and the least id.
func ChooseOrigin(contenders []Contender) (origin int, uncertain bool) {
	var earliest string
	for _, c := range contenders {
		if date := c.Meta.Date; date != "" && (earliest == "" || date < earliest) {
			earliest = date
		}
	}
	var open []int
	for i, c := range contenders {
		if document.CompareDates(c.Meta.Date, earliest) == 0 {
			open = append(open, i)
		}
	}
	prefer := func(better func(Contender) bool) {
		if slices.ContainsFunc(open, func(i int) bool { return better(contenders[i]) }) {
			open = slices.DeleteFunc(open, func(i int) bool { return !better(contenders[i]) })
		}
	}
	prefer(func(c Contender) bool { return c.Meta.Background })
	prefer(func(c Contender) bool { return !c.Quoted })
	slices.SortFunc(open, func(i, j int) int {
		a, b := contenders[i], contenders[j]
		return cmp.Or(cmp.Compare(a.Words, b.Words), cmp.Compare(a.Meta.ID, b.Meta.ID), cmp.Compare(a.Meta.URL, b.Meta.URL))
	})
	if shortest := contenders[open[0]]; shortest.Contained {
		prefer(func(c Contender) bool { return float64(c.Words) < workMargin*float64(shortest.Words) })
	}
	uncertain = len(open) > 1
	prefer(func(c Contender) bool { return c.Meta.Date != "" })
	return open[0], uncertain
}
