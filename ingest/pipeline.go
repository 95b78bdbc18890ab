package ingest

import (
	"context"
	"iter"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"

	"provd/ingest/input"
	"provd/ingest/record"
)

const (
	// maxReadAhead bounds the bytes that are read but not yet delivered.
	maxReadAhead = 64 << 20
	// tasksPerCore keeps every core busy while one batch is slow.
	tasksPerCore = 4
)

// pipeline reads files on one goroutine, parses their batches on all cores, and
// delivers the results in the order they were read.
type pipeline[T any] struct {
	opts    Options
	formats *formats
	convert converter[T]

	ordered, work chan *task[T]
	readAhead     *semaphore.Weighted
	finished      int64 // stored bytes of the files that the reader is done with
}

func stream[T any](ctx context.Context, list lister, opts Options, columns record.Columns, convert converter[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		cores := runtime.GOMAXPROCS(0)
		p := pipeline[T]{
			opts: opts, formats: &formats{columns: columns}, convert: convert,
			ordered: make(chan *task[T], cores*tasksPerCore), work: make(chan *task[T], cores*tasksPerCore),
			readAhead: semaphore.NewWeighted(maxReadAhead),
		}
		defer p.formats.pdf.Close()
		files, err := list(ctx)
		if err == nil {
			err = p.run(ctx, files, cores, yield)
		}
		if err != nil {
			yield(*new(T), err)
		}
	}
}

func (p *pipeline[T]) run(ctx context.Context, files []input.File, cores int, yield func(T, error) bool) error {
	skippable := p.opts.skippable(files)
	total, hasPipe := totalSize(files)
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if read := func() { p.readFiles(ctx, files, skippable) }; hasPipe {
		go read() // a read from a pipe cannot be interrupted, so it is not waited for
	} else {
		running.Go(read)
	}
	for range cores {
		running.Go(func() {
			for t, ok := receive(ctx, p.work); ok; t, ok = receive(ctx, p.work) {
				t.parse(p.convert)
			}
		})
	}

	documents, rejected := 0, 0
	for t, ok := receive(ctx, p.ordered); ok; t, ok = receive(ctx, p.ordered) {
		if receive(ctx, t.parsed); ctx.Err() != nil {
			break
		}
		if !p.deliver(t, &rejected, yield) {
			return nil
		}
		documents += len(t.items)
		p.readAhead.Release(t.weight())
		if p.opts.Progress != nil {
			p.opts.Progress(t.position, total)
		}
		if t.end == nil {
			continue
		}
		if !t.end.Skipped && documents+rejected == 0 {
			if rejected++; !yield(*new(T), &RecordError{File: t.path, Err: ErrNoText}) {
				return nil
			}
		}
		if !t.end.Skipped {
			t.end.Documents, t.end.Rejected = documents, rejected
		}
		if documents, rejected = 0, 0; p.opts.FileDone != nil {
			p.opts.FileDone(*t.end)
		}
	}
	return ctx.Err()
}

// receive reports false once the channel is closed or the context has ended.
func receive[V any](ctx context.Context, c <-chan V) (v V, ok bool) {
	select {
	case v, ok = <-c:
	case <-ctx.Done():
	}
	return v, ok && ctx.Err() == nil
}

func (p *pipeline[T]) deliver(t *task[T], rejected *int, yield func(T, error) bool) bool {
	for i, notes := 0, t.notes; ; i++ {
		for ; len(notes) > 0 && notes[0].before == i; notes = notes[1:] {
			if !notes[0].warning {
				if *rejected++; !yield(*new(T), notes[0].err) {
					return false
				}
			} else if p.opts.Warn != nil {
				p.opts.Warn(notes[0].err)
			}
		}
		if i == len(t.items) {
			return true
		}
		if !yield(t.items[i], nil) {
			return false
		}
	}
}
