// Package parallel maps a stream on all cores and keeps its order. It imports
// nothing else of provd.
package parallel

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"
)

const (
	// tasksPerCore keeps every core busy while one long text holds up the order.
	tasksPerCore = 128
	// maxBytesInFlight bounds memory when the items are whole books.
	maxBytesInFlight = 32 << 20
)

type task[In, Out any] struct {
	in     In
	out    Out
	err    error
	weight int64
	done   sync.WaitGroup
}

// InOrder runs work on every item, on all cores, and yields the results in the
// items' order. Size gives an item's bytes, by which reading ahead is bounded.
// The first error ends the stream. Items are read on another goroutine, and
// nothing is left running when the loop ends: so a caller that leaves early
// first cancels whatever the items may be waiting for.
func InOrder[In, Out any](ctx context.Context, items iter.Seq2[In, error], size func(*In) int,
	work func(context.Context, *In) (Out, error),
) iter.Seq2[Out, error] {
	return func(yield func(Out, error) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		cores := runtime.GOMAXPROCS(0)
		ordered := make(chan *task[In, Out], cores*tasksPerCore)
		// Waiting has room for all of ordered, and for the task that the loop below holds.
		waiting := make(chan *task[In, Out], cap(ordered)+1)
		inFlight := semaphore.NewWeighted(maxBytesInFlight)
		var readErr error
		running.Go(func() {
			defer close(waiting)
			defer close(ordered)
			readErr = feed(ctx, items, size, inFlight, ordered, waiting)
		})
		for range cores {
			running.Go(func() {
				for t := range waiting {
					t.run(ctx, work)
				}
			})
		}
		for t := range ordered {
			t.done.Wait()
			if !yield(t.out, t.err) || t.err != nil {
				return
			}
			inFlight.Release(t.weight)
		}
		if readErr != nil {
			yield(*new(Out), readErr)
		}
	}
}

func feed[In, Out any](ctx context.Context, items iter.Seq2[In, error], size func(*In) int,
	inFlight *semaphore.Weighted, ordered, waiting chan<- *task[In, Out],
) error {
	for item, err := range items {
		if err != nil {
			return err
		}
		t := &task[In, Out]{in: item}
		t.weight = int64(min(size(&t.in), maxBytesInFlight))
		if err := inFlight.Acquire(ctx, t.weight); err != nil {
			return err
		}
		t.done.Add(1)
		select {
		case ordered <- t:
			waiting <- t
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// run turns a panic into an error, since a server cannot catch one on this goroutine.
func (t *task[In, Out]) run(ctx context.Context, work func(context.Context, *In) (Out, error)) {
	defer t.done.Done()
	defer func() {
		if cause := recover(); cause != nil {
			t.err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	if t.err = ctx.Err(); t.err == nil {
		t.out, t.err = work(ctx, &t.in)
	}
}
