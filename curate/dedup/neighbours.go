package dedup

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

const (
	// sortings is how many orders the documents are put in. Two that are alike
	// need to meet in only one.
	sortings = 32
	// sortWindow is how many of those before it in an order a document is scored against.
	sortWindow = 16
	// maxNeighbours bounds the full comparisons for one document.
	maxNeighbours = 3
	// runShift leaves the leading half of a key, which documents of one run share.
	runShift = 32
)

// A likeness is a cheap guess at which documents are alike.
type likeness struct {
	// key orders documents, in a different way for each sorting, so that those
	// that are alike tend to be close.
	key func(doc *fingerprint, sorting int) uint64
	// score is higher the more alike two are, and 0 or less if they are not worth comparing.
	score func(a, b *fingerprint) int
}

type neighbour struct{ doc, score int32 }

// neighbourhood holds the best-scored earlier documents, best first. An unused entry scores 0.
type neighbourhood [maxNeighbours]neighbour

// offer gives the same outcome in whatever order the offers come.
func (h *neighbourhood) offer(next neighbour) {
	for i, held := range h {
		if held == next {
			return
		}
		if next.score > held.score || next.score == held.score && next.doc < held.doc {
			copy(h[i+1:], h[i:])
			h[i] = next
			return
		}
	}
}

// neighbours returns, for every document, its neighbourhood among the given ones.
func (s *Survey) neighbours(ctx context.Context, docs []int32, like likeness) ([]neighbourhood, error) {
	all := make([]neighbourhood, len(s.docs))
	var writing sync.Mutex
	offer := func(a, b int32) {
		if a == b {
			return
		}
		if score := like.score(&s.docs[a], &s.docs[b]); score > 0 {
			writing.Lock()
			all[max(a, b)].offer(neighbour{min(a, b), int32(score)})
			writing.Unlock()
		}
	}
	_, err := inParallel(ctx, numbers(sortings), func(sorting int32) (struct{}, error) {
		order := make([]keyed, len(docs))
		for i, n := range docs {
			order[i] = keyed{like.key(&s.docs[n], int(sorting)), n}
		}
		meet(order, offer)
		return struct{}{}, nil
	})
	return all, err
}

type keyed struct {
	key uint64
	doc int32
}

// meet sorts documents, and pairs each with those just before it and with the
// earliest of its run. The latter keeps a work with very many copies in one piece.
func meet(order []keyed, pair func(a, b int32)) {
	slices.SortFunc(order, func(a, b keyed) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.doc, b.doc)) })
	for start, end := 0, 0; start < len(order); start = end {
		earliest := order[start].doc
		for ; end < len(order) && order[end].key>>runShift == order[start].key>>runShift; end++ {
			earliest = min(earliest, order[end].doc)
		}
		for i := start; i < end; i++ {
			pair(earliest, order[i].doc)
			for _, before := range order[max(0, i-sortWindow):i] {
				pair(before.doc, order[i].doc)
			}
		}
	}
}
