package segment

import (
	"context"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"provd/document"
	"provd/embedding"
)

const (
	// MaxTextBytes bounds one document, at many times the longest book.
	MaxTextBytes = 128 << 20

	// A query pays for each segment, so segments are as large as building them
	// in about a gigabyte allows: sorting takes eight bytes a word.
	fullTextBytes = 400 << 20
	fullTokens    = 72 << 20
	fullDocs      = 2 << 20
	// fullVocabulary counts each worker's words apart, as they are held.
	fullVocabulary = 6 << 20

	// fullServedBytes bounds the work of an embedding server that a failure loses.
	fullServedBytes = 16 << 20

	batchBytes = 1 << 20
	// docOverhead stands for a document's metadata when sizing a batch.
	docOverhead = 256
	// maxWorkers bounds the memory spent on per-worker vocabularies and counts.
	maxWorkers = 16
)

// Builder makes one segment. Its methods are for one goroutine; it uses the other cores itself.
type Builder struct {
	model   *embedding.Model
	batches []*batch
	open    *batch
	// openBytes is the size of the batch being filled.
	openBytes int

	queue   chan *batch
	workers []*worker
	working sync.WaitGroup

	docs       int
	textBytes  int64
	tokens     atomic.Int64
	vocabulary atomic.Int64

	// servedBytes is the text that the model's server is to embed.
	servedBytes int
	// stop ends the requests to that server, and failure says why they have ended.
	stop    context.CancelCauseFunc
	failure func() error
}

// NewBuilder starts a segment, which has no vectors if model is nil. The caller
// must end it with WriteTo or Discard.
func NewBuilder(model *embedding.Model) *Builder {
	return NewBuilderContext(context.Background(), model)
}

// NewBuilderContext is NewBuilder with a context for the requests to the model's server.
func NewBuilderContext(ctx context.Context, model *embedding.Model) *Builder {
	count := min(runtime.GOMAXPROCS(0), maxWorkers)
	b := &Builder{model: model, open: new(batch), queue: make(chan *batch, 2*count)}
	ctx, b.stop = context.WithCancelCause(ctx)
	b.failure = func() error { return context.Cause(ctx) }
	for i := range count {
		w := &worker{tally: newTally(), model: model, rowStarts: []uint32{0, 0}}
		b.workers = append(b.workers, w)
		queue := b.queue
		b.working.Go(func() {
			for next := range queue {
				known := w.tally.wordCount()
				next.worker = i
				if err := next.askServer(ctx, model); err != nil {
					b.stop(err)
					continue
				}
				w.digest(next)
				b.tokens.Add(int64(len(next.tokens)))
				b.vocabulary.Add(int64(w.tally.wordCount() - known))
			}
		})
	}
	return b
}

// Add appends a document of at most MaxTextBytes. Documents are numbered from 0.
func (b *Builder) Add(doc document.Document) { b.AddCoded(doc, nil) }

// AddCoded is Add for a document whose ServedCodes may be known.
func (b *Builder) AddCoded(doc document.Document, codes []embedding.Code) {
	if b.model.Server() != nil {
		b.open.served = append(b.open.served, codes)
		if codes == nil {
			b.servedBytes += len(doc.Text)
		}
	}
	b.open.input = append(b.open.input, doc)
	b.docs++
	b.textBytes += int64(len(doc.Text))
	if b.openBytes += len(doc.Text) + docOverhead; b.openBytes >= batchBytes {
		b.submit()
	}
}

func (b *Builder) submit() {
	b.batches = append(b.batches, b.open)
	b.queue <- b.open
	b.open, b.openBytes = new(batch), 0
}

// Len is the number of documents added.
func (b *Builder) Len() int { return b.docs }

// Full reports whether it is time to write the segment.
func (b *Builder) Full() bool {
	return b.textBytes >= fullTextBytes || b.docs >= fullDocs || b.servedBytes >= fullServedBytes || b.servedBytes > 0 && b.failure() != nil ||
		b.tokens.Load() >= fullTokens || b.vocabulary.Load() >= fullVocabulary
}

func (b *Builder) drain() {
	if b.queue != nil {
		close(b.queue)
		b.queue = nil
	}
	b.working.Wait()
}

// Discard ends the builder. It may follow WriteTo.
func (b *Builder) Discard() {
	b.stop(nil)
	b.drain()
	b.batches, b.workers = nil, nil
}

// WriteTo writes the segment and ends the builder. The same documents give the
// same bytes on any number of cores.
func (b *Builder) WriteTo(w io.Writer) (int64, error) {
	if len(b.open.input) > 0 {
		b.submit()
	}
	b.drain()
	if err := b.failure(); err != nil {
		b.Discard()
		return 0, err
	}
	t, stripes := join(b.batches, b.workers)
	b.Discard()

	var modelID string
	if b.model != nil {
		modelID = b.model.ID()
	}
	file := newFileWriter(w, modelID, b.tokens.Load()-int64(b.docs), b.textBytes)
	for _, section := range t.sections() {
		file.section(section.name, func() { file.write(section.bytes()) })
	}
	var err error
	file.section(suffixSection, func() { err = writeSuffixes(t, stripes, file.write) })
	if err != nil {
		return file.size, err
	}
	return file.finish()
}

// inParallel calls work for 0 to n-1 at once, the last on this goroutine, and waits.
func inParallel(n int, work func(i int)) {
	var group sync.WaitGroup
	for i := range n {
		if i == n-1 {
			work(i)
		} else {
			group.Go(func() { work(i) })
		}
	}
	group.Wait()
}
