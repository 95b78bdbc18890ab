package sketch

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// A look-up reads a page of every run, and a merge writes every key again. With
// mergeWidth runs of like size to a merge, both costs grow with the logarithm of the corpus.
const mergeWidth = 4

// Crowded returns runs that are worth merging, or none.
func Crowded(runs []Run) []Run {
	runs = slices.SortedFunc(slices.Values(runs), func(a, b Run) int { return cmp.Compare(a.Keys, b.Keys) })
	for n := len(runs); n >= mergeWidth; n-- {
		if runs[n-1].Keys <= max(pageKeys, 2*runs[n-mergeWidth].Keys) {
			return runs[:n]
		}
	}
	if len(runs) > maxRuns {
		return runs[:mergeWidth]
	}
	return nil
}

// maxRuns bounds the runs where their sizes are too unlike to crowd.
const maxRuns = 16

// Merge stores the sum of some runs, in constant memory. Keys that sum to 0 are left out.
func Merge(ctx context.Context, read Read, write Write, runs []Run, id uint64) (Run, error) {
	var keys int64
	readers := make([]*reader, len(runs))
	for i, run := range runs {
		readers[i], keys = &reader{read: read, run: run}, keys+run.Keys
		if err := readers[i].advance(ctx); err != nil {
			return Run{}, err
		}
	}
	w := newWriter(write, id, keys)
	for w.err == nil {
		key, count := uint64(exhausted), int64(0)
		for _, r := range readers {
			key = min(key, r.key)
		}
		if key == exhausted {
			break
		}
		for _, r := range readers {
			if r.key == key {
				count += r.at.count
				if err := r.advance(ctx); err != nil {
					return Run{}, err
				}
			}
		}
		if count != 0 {
			w.add(ctx, key, count)
		}
	}
	return w.finish(ctx)
}

// exhausted is the key of a reader at the end of its run.
const exhausted = math.MaxUint64

// reader walks a run. pages are those in hand, from the current one on.
type reader struct {
	read   Read
	run    Run
	pages  []*Page
	number uint64
	at     cursor
	key    uint64
}

func (r *reader) advance(ctx context.Context) (err error) {
	for ; r.number < r.run.Pages(); r.number++ {
		if len(r.pages) == 0 {
			ids := make([]PageID, min(pagesPerCall, r.run.Pages()-r.number))
			for i := range ids {
				ids[i] = PageID{r.run.ID, r.number + uint64(i)}
			}
			if r.pages, err = r.read(ctx, ids); err != nil {
				return err
			}
		}
		if r.at.advance(r.pages[0].data) {
			r.key = r.number<<(keyBits-r.run.Bits) + r.at.key
			return nil
		}
		r.pages, r.at = r.pages[1:], cursor{}
	}
	r.key = exhausted
	return nil
}
