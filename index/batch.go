package index

import (
	"context"

	"provd/document"
	"provd/index/catalog"
	"provd/index/digest"
	"provd/index/rules"
	"provd/index/segment"
)

// maxBatchChanges bounds what a batch and the catalog hold in memory, about 300
// bytes a document, where documents are too short to fill a segment.
const maxBatchChanges = 1 << 20

// batch is the part of an ingest that is not yet committed: at most one new
// segment, and the deletion of the versions that it replaces.
type batch struct {
	*writer
	blocks *rules.Rules
	// builder is nil until there is something to store; number is its segment's.
	builder *segment.Builder
	number  uint32
	// outdated holds the files whose documents were replaced, and blocked
	// counts by file the records that were kept out.
	outdated map[string]bool
	blocked  map[string]int

	receipt   Outcomes
	committed IngestReceipt
}

func newBatch(ctx context.Context, w *writer) (b *batch, err error) {
	b = &batch{writer: w, outdated: map[string]bool{}, blocked: map[string]int{}}
	if b.blocks, err = readRules(w.db.folder, w.draft.Blocks); err != nil {
		return nil, err
	}
	if err := w.useModel(ctx, true); err != nil {
		return nil, err
	}
	return b, w.openCatalog(ctx)
}

func (b *batch) add(doc *document.Document) error {
	work := digest.Work(doc)
	if b.blocks.Len() > 0 && b.blocks.Covers(&doc.Meta, BlockedBy(doc, work)...) {
		b.receipt.Blocked++
		b.blocked[doc.File]++
		return nil
	}
	identity, record := digest.Identity(&doc.Meta), digest.Record(&doc.Meta, work)
	previous, known := b.catalog.Record(identity)
	var place catalog.Place
	entered := false
	if known || doc.URL == "" { // a record with a URL can be stored under no other identity
		place, entered = b.catalog.Place(record)
	}
	if known && previous == record && entered && b.isLive(place) {
		b.receipt.Unchanged++
		return b.catalog.Err()
	}

	result := Added
	if known && previous != record {
		if replaced, err := b.retire(previous); err != nil {
			return err
		} else if replaced {
			result = Updated
		}
	}
	switch {
	case entered && b.isLive(place): // another file has brought the same record
		b.catalog.SetSharers(record, b.catalog.Sharers(record)+1)
		if result == Added {
			result = Unchanged
		}
	case entered && b.deletions(place.Segment).CheckedRemove(place.Document): // this batch had replaced it
		b.draft.Records, result = b.draft.Records.Plus(record), Unchanged
	default:
		if entered {
			b.catalog.SetSharers(record, 0)
		}
		b.store(doc, record)
	}
	b.catalog.SetRecord(identity, record)
	b.receipt.Count(identity, result)
	return b.catalog.Err()
}

// isLive reports whether a place holds a document in the draft.
func (b *batch) isLive(place catalog.Place) bool {
	if deleted := b.deleted[place.Segment]; deleted != nil && deleted.Contains(place.Document) {
		return false
	}
	if p := b.view.part(place.Segment); p != nil {
		return int(place.Document) < p.Len() && !p.deleted.Contains(place.Document)
	}
	return b.builder != nil && place.Segment == b.number
}

// retire takes a record from an identity, and deletes it unless another holds it too.
func (b *batch) retire(record digest.Sum) (wasLive bool, err error) {
	place, entered := b.catalog.Place(record)
	if !entered || !b.isLive(place) {
		return false, nil
	}
	if sharers := b.catalog.Sharers(record); sharers > 0 {
		b.catalog.SetSharers(record, sharers-1)
		return true, nil
	}
	b.deletions(place.Segment).Add(place.Document)
	b.draft.Records = b.draft.Records.Minus(record)
	if p := b.view.part(place.Segment); p != nil {
		meta, err := p.Meta(int(place.Document))
		b.outdated[meta.File] = true
		return true, err
	}
	return true, nil
}

func (b *batch) store(doc *document.Document, record digest.Sum) {
	if b.builder == nil {
		b.builder, b.number = b.newBuilder(), b.draft.NextNumber()
	}
	b.catalog.SetPlace(record, catalog.Place{Segment: b.number, Document: uint32(b.builder.Len())})
	b.draft.Records = b.draft.Records.Plus(record)
	b.builder.Add(*doc)
}

func (b *batch) full() bool {
	return len(b.receipt.changed) >= maxBatchChanges || b.builder != nil && (b.builder.Full() || b.builder.Len() >= maxBatchChanges)
}

// commit stores the batch, and the account of the files that are now wholly stored.
func (b *batch) commit(ctx context.Context, inputs []Input) error {
	if b.builder != nil {
		if int(b.deletions(b.number).GetCardinality()) < b.builder.Len() {
			if err := b.addSegment(b.number, b.builder); err != nil {
				return err
			}
		}
		b.discard()
	}
	if len(inputs)+len(b.outdated) > 0 {
		if err := b.editInputs(func(known map[string]Input) { b.account(known, inputs) }); err != nil {
			return err
		}
	}
	if err := b.writer.commit(ctx); err != nil {
		return err
	}
	if p := b.view.part(b.number); p != nil {
		b.receipt.Words += p.Words()
		b.receipt.TextBytes += p.TextBytes()
	}
	b.number, b.committed = 0, b.receipt.IngestReceipt
	clear(b.receipt.changed)
	clear(b.outdated)
	return nil
}

func (b *batch) account(known map[string]Input, inputs []Input) {
	for path := range b.outdated {
		mustReread(known, path)
	}
	for _, input := range inputs {
		blocked := b.blocked[input.Path]
		switch {
		case input.Skipped:
			b.receipt.Unchanged += input.Documents
		case blocked > 0 && blocked >= input.Documents: // its name may be that of a forgotten work
			delete(known, input.Path)
		default:
			known[input.Path] = input
			if blocked > 0 {
				mustReread(known, input.Path)
			}
		}
	}
}

func (b *batch) discard() {
	if b.builder != nil {
		b.builder.Discard()
		b.builder = nil
	}
}
