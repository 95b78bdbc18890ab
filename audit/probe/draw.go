package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"provd/attribution"
	"provd/index"
)

// Selection says which documents of the corpus may be drawn. The zero value is all
// but background text.
type Selection struct {
	IDs    []string
	Filter attribution.Filter
}

// lottery keeps the size items with the lowest tickets. Tickets are hashes, so the draw does not
// depend on the items' order, and a larger draw holds the smaller one.
type lottery[T any] struct {
	size    int
	seed    uint64
	entries []ticketed[T]
}

type ticketed[T any] struct {
	ticket uint64
	item   T
}

func (l *lottery[T]) enter(name string, item T) {
	if l.entries = append(l.entries, ticketed[T]{xxh3.HashStringSeed(name, l.seed), item}); len(l.entries) > 2*l.size {
		l.winners()
	}
}

// winners returns the draw so far, in order. Of items with one name, only the first is in it.
func (l *lottery[T]) winners() []ticketed[T] {
	slices.SortStableFunc(l.entries, func(a, b ticketed[T]) int { return cmp.Compare(a.ticket, b.ticket) })
	l.entries = slices.CompactFunc(l.entries, func(a, b ticketed[T]) bool { return a.ticket == b.ticket })
	l.entries = l.entries[:min(len(l.entries), l.size)]
	return l.entries
}

// draw picks documents of at least so many words, each with the same chance.
func (s *Selection) draw(ctx context.Context, r *run, size, minWords int, seed uint64) ([]ticketed[index.Entry], error) {
	drawn, selected, short := lottery[index.Entry]{size: size, seed: seed}, 0, 0
	for entry, err := range r.db.Snapshot.Find(ctx, index.Selector{IDs: s.IDs}) {
		if err != nil {
			return nil, err
		}
		if entry.Background && len(s.IDs) == 0 || !s.Filter.Keeps(&entry.Meta) {
			continue
		}
		if selected++; entry.Words < minWords {
			short++
			continue
		}
		// Not the document's key, which may stand for its file's path.
		drawn.enter(strings.Join([]string{entry.Collection, entry.ID, entry.URL, entry.Title, fmt.Sprint(entry.TextBytes)}, "\n"), entry)
	}
	switch {
	case selected == 0:
		return nil, fmt.Errorf("%w: none is left to draw from; check --id, --publisher and the other filters", index.ErrNotFound)
	case short == selected:
		return nil, fmt.Errorf("no selected document has the %d words that a passage needs: ask for fewer", minWords)
	case short > 0:
		r.notef("Documents left out for having fewer than %d words: %d of %d.", minWords, short, selected)
	}
	return drawn.winners(), nil
}

// itemName names a text by its content. The letter keeps a spreadsheet from reading it as a number.
func itemName(text string) string { return fmt.Sprintf("t%016x", xxh3.HashString(text)) }
