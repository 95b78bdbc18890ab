package index

import (
	"cmp"
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"provd/document"
	"provd/index/catalog"
	"provd/index/segment"
)

// Sizes are in words, and each document counts for documentWeight more, since a
// segment also has a limit on documents.
const (
	documentWeight = 64
	// mergeFloor is a size that takes about as long to rebuild as a commit
	// takes to sync, so there is never more than one segment below it.
	mergeFloor = 100_000
	// mergeCap is below what fills a segment, so a merge gives one.
	mergeCap = 48 << 20
	// mergeRatio is how much larger than all smaller ones together a segment must
	// be to be left alone. Sizes then grow threefold, which allows six below the
	// cap, and a document is rewritten a logarithmic number of times.
	mergeRatio = 2
)

// size returns the size of a part's live documents, and of its deleted ones.
func (p *part) size() (live, dead int64) {
	for n := range roaring.Values(p.deleted) {
		words, _ := p.Length(int(n))
		dead += int64(words) + documentWeight
	}
	return p.Words() + int64(p.Len())*documentWeight - dead, dead
}

// plan returns the next segments to rewrite as one, or none.
type plan func() []*part

// merge rewrites segments, and commits each time, until the plan has no more.
func (w *writer) merge(ctx context.Context, next plan) error {
	for group := next(); len(group) > 0; group = next() {
		before := len(w.draft.Segments)
		if err := w.rewrite(ctx, group); err != nil {
			return err
		}
		if err := w.commit(ctx); err != nil {
			return err
		}
		_ = w.db.sweep() // it makes room for the next group; a failure is told of at the end
		if len(group) > 1 && len(w.draft.Segments) >= before {
			break // very long words fill a segment below the cap, and would be merged for ever
		}
	}
	return nil
}

// planErasures chooses a segment that holds forgotten text.
func (w *writer) planErasures() []*part {
	if i := slices.IndexFunc(w.view.parts, func(p *part) bool { return p.entry.Erase }); i >= 0 {
		return []*part{w.view.parts[i]}
	}
	return nil
}

// planMerges keeps the segments few and mostly live, at a small cost to each ingest.
func (w *writer) planMerges() []*part {
	return w.planSmallest(
		func(largest, total int64) bool { return total <= mergeFloor || largest <= mergeRatio*(total-largest) },
		func(live, dead int64) bool { return dead > live })
}

// planCompaction leaves as few segments as the cap allows, and no deleted document.
func (w *writer) planCompaction() []*part {
	return w.planSmallest(func(_, _ int64) bool { return true }, func(_, dead int64) bool { return dead > 0 })
}

// planSmallest chooses the most of the smallest segments that are worth merging,
// or else one that is wasteful. It leaves those whose vectors could not be made again.
func (w *writer) planSmallest(worth func(largest, total int64) bool, wasteful func(live, dead int64) bool) []*part {
	if group := w.planErasures(); group != nil {
		return group
	}
	var parts, alone []*part
	sizes := map[*part]int64{}
	for _, p := range w.view.parts {
		live, dead := p.size()
		if live > 0 && p.ModelID() != "" && w.model == nil {
			continue
		}
		parts, sizes[p] = append(parts, p), live
		if wasteful(live, dead) {
			alone = []*part{p}
		}
	}
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(sizes[a], sizes[b]) })
	count, total := 0, int64(0)
	for i, p := range parts {
		if total += sizes[p]; total <= mergeCap && worth(sizes[p], total) {
			count = i + 1
		}
	}
	if count < 2 {
		return alone
	}
	return slices.SortedFunc(slices.Values(parts[:count]), func(a, b *part) int { return cmp.Compare(a.entry.Number, b.entry.Number) })
}

// rewrite replaces segments, in the draft, by new ones of their live documents.
func (w *writer) rewrite(ctx context.Context, group []*part) error {
	var builder *segment.Builder
	var number uint32
	finish := func() error {
		if builder == nil {
			return nil
		}
		defer func() { builder.Discard(); builder = nil }()
		return w.addSegment(number, builder)
	}
	for _, p := range group {
		// Damage must not be copied into a file with good checksums.
		err := p.Verify()
		if err == nil {
			codes := p.ServedCodes(w.model.get())
			err = p.documents(ctx, func(n uint32, doc *document.Document) error {
				if builder == nil {
					builder, number = w.newBuilder(), w.draft.NextNumber()
				}
				if w.catalog != nil {
					w.catalog.SetPlace(recordOf(doc), catalog.Place{Segment: number, Document: uint32(builder.Len())})
				}
				if builder.AddCoded(*doc, codes[n]); builder.Full() {
					return finish()
				}
				return nil
			})
		}
		if err != nil {
			if builder != nil {
				builder.Discard()
			}
			return err
		}
		w.dropSegment(p.entry.Number)
	}
	return finish()
}
