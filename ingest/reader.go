package ingest

import (
	"context"

	"provd/ingest/input"
	"provd/ingest/record"
)

// readFiles is the pipeline's first stage.
func (p *pipeline[T]) readFiles(ctx context.Context, files []input.File, skippable map[string]File) {
	defer close(p.ordered)
	settings := p.opts.settings()
	for _, f := range files {
		end := &task[T]{path: f.Path}
		account, known := skippable[f.Path]
		if account.Skipped = known && unchanged(ctx, f, account); !account.Skipped {
			account = File{Path: f.Path, Size: max(f.Size, 0), ETag: f.ETag, Settings: settings}
			if err := guarded(func() error { return p.readFile(ctx, f, &account) }); err != nil {
				end.batch = record.Rejected(0, err)
			}
		}
		p.finished += account.Size
		end.end, end.position = &account, p.finished
		if !p.send(ctx, end) {
			return
		}
	}
}

// readFile sends the batches of a file, and enters its size and hash in the account.
func (p *pipeline[T]) readFile(ctx context.Context, f input.File, account *File) error {
	s, err := f.Open(ctx)
	if err != nil {
		return err
	}
	defer s.Close()
	for batch, err := range p.formats.read(ctx, s) {
		if err != nil {
			batch = record.Rejected(0, err)
		}
		if !p.send(ctx, &task[T]{path: f.Path, batch: batch, position: p.finished + s.Consumed()}) {
			return ctx.Err()
		}
	}
	account.SHA256, err = s.Sum()
	account.Size = s.Consumed()
	return err
}

// send reports false if the context ended while it waited for room.
func (p *pipeline[T]) send(ctx context.Context, t *task[T]) bool {
	t.parsed = make(chan struct{})
	if p.readAhead.Acquire(ctx, t.weight()) != nil {
		return false
	}
	for _, queue := range []chan *task[T]{p.ordered, p.work} {
		select {
		case queue <- t:
		case <-ctx.Done():
			return false
		}
	}
	return true
}
