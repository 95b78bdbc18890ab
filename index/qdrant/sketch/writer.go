package sketch

import "context"

// pagesPerCall keeps a request or a reply to about two megabytes.
const pagesPerCall = 256

// writer stores ascending keys as a run. After an error it does nothing.
type writer struct {
	write Write
	run   Run
	// full are the pages before the open one that are not yet stored.
	full     [][]byte
	open     []byte
	number   uint64
	previous uint64
	err      error
}

func newWriter(write Write, id uint64, expectedKeys int64) *writer {
	return &writer{write: write, run: Run{ID: id, Bits: bitsFor(expectedKeys)}}
}

func (w *writer) add(ctx context.Context, key uint64, count int64) {
	w.turnTo(ctx, w.run.pageOf(key).Number)
	if w.err == nil {
		w.open, w.previous = appendEntry(w.open, key-w.previous, count), key
		w.run.Keys++
	}
}

// turnTo stores empty pages too, so that a missing page is always an error.
func (w *writer) turnTo(ctx context.Context, number uint64) {
	for w.number < number && w.err == nil {
		w.full, w.open = append(w.full, w.open), make([]byte, 0, len(w.open)+len(w.open)/8)
		w.number++
		w.previous = w.number << (keyBits - w.run.Bits)
		if len(w.full) == pagesPerCall || w.number == w.run.Pages() {
			w.err, w.full = w.write(ctx, PageID{w.run.ID, w.number - uint64(len(w.full))}, w.full), nil
		}
	}
}

func (w *writer) finish(ctx context.Context) (Run, error) {
	if w.run.Keys > 0 {
		w.turnTo(ctx, w.run.Pages())
	}
	return w.run, w.err
}
