package dedup

import (
	"context"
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
)

// A likeness is a cheap guess at which documents are alike. It sees only their
// signatures, which are small enough to stay in the cache.
type likeness[Signature any] struct {
	signature func(*fingerprint) Signature
	// key orders documents, in a different way for each sorting, so that those
	// that are alike tend to be close.
	key func(signature *Signature, sorting int) uint32
	// equalKeys says that documents are close only if their keys are equal.
	equalKeys bool
	// score is higher the more alike two are, and 0 or less if they are not worth comparing.
	score func(a, b *Signature) int
}

// A finder returns the neighbourhood of each of some documents, which are in
// order, among themselves. A neighbour's doc is its index in them.
type finder interface {
	neighbours(ctx context.Context, all []fingerprint, docs []int32) ([]neighbourhood, error)
}

type neighbour struct{ doc, score int32 }

// neighbourhood holds the best-scored earlier documents, best first. An unused entry scores 0.
type neighbourhood [maxNeighbours]neighbour

func (h *neighbourhood) held() []neighbour {
	n := 0
	for n < len(h) && h[n].score > 0 {
		n++
	}
	return h[:n]
}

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

func (l likeness[Signature]) neighbours(ctx context.Context, all []fingerprint, docs []int32) ([]neighbourhood, error) {
	signatures := make([]Signature, len(docs))
	for i, n := range docs {
		signatures[i] = l.signature(&all[n])
	}
	found := make([]neighbourhood, len(docs))
	var writing sync.Mutex
	_, err := inParallel(ctx, numbers(sortings), func(sorting int32) (struct{}, error) {
		order := make([]keyed, len(docs))
		for i := range order {
			order[i] = keyed{l.key(&signatures[i], int(sorting)), int32(i)}
		}
		meetings := l.meet(sortByKey(order), signatures)
		writing.Lock()
		defer writing.Unlock()
		for _, m := range meetings {
			found[m.later].offer(m.earlier)
		}
		return struct{}{}, nil
	})
	return found, err
}

type keyed struct {
	key uint32
	doc int32
}

type meeting struct {
	later   int32
	earlier neighbour
}

// meet scores each document against those just before it, and against the first
// with its key. The latter keeps a work with very many copies in one piece.
func (l likeness[Signature]) meet(order []keyed, signatures []Signature) (meetings []meeting) {
	pair := func(a, b int32) {
		if score := l.score(&signatures[a], &signatures[b]); score > 0 {
			meetings = append(meetings, meeting{max(a, b), neighbour{min(a, b), int32(score)}})
		}
	}
	first := 0
	for i, next := range order {
		if next.key != order[first].key {
			first = i
		}
		from := max(0, i-sortWindow)
		if first < from {
			pair(order[first].doc, next.doc)
		} else if l.equalKeys {
			from = first
		}
		for _, before := range order[from:i] {
			pair(before.doc, next.doc)
		}
	}
	return meetings
}

// sortByKey is a stable radix sort, several times faster than a general one. It overwrites list.
func sortByKey(list []keyed) []keyed {
	const digitBits = 11
	spare := make([]keyed, len(list))
	for shift := 0; shift < 32; shift += digitBits {
		var starts [1 << digitBits]int
		for _, k := range list {
			starts[k.key>>shift%(1<<digitBits)]++
		}
		sum := 0
		for digit, count := range &starts {
			starts[digit], sum = sum, sum+count
		}
		for _, k := range list {
			start := &starts[k.key>>shift%(1<<digitBits)]
			spare[*start] = k
			*start++
		}
		list, spare = spare, list
	}
	return list
}
