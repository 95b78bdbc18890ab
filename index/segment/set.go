package segment

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"provd/corpus"
	"provd/document"
	"provd/embedding"
)

// Part is a segment with the documents that no longer count.
type Part struct {
	Segment *Segment
	// Deleted may be nil.
	Deleted *roaring.Bitmap
}

func (p Part) live(doc int) bool { return p.Deleted == nil || !p.Deleted.Contains(uint32(doc)) }

// liveAt reports whether a position lies in a document that counts.
func (p Part) liveAt(position uint32) bool {
	return p.Deleted == nil || p.live(p.Segment.docAt(position))
}

// Set answers for several segments as one corpus. It implements corpus.ExactStore.
// Frequencies, unlike counts, include deleted documents until they are merged away.
type Set struct {
	parts   []Part
	model   *embedding.Model
	amend   func(*document.Meta)
	summary corpus.Summary
}

var _ corpus.ExactStore = (*Set)(nil)

// NewSet joins segments, which must stay open while it is used. The model and
// amend, which is applied to all metadata handed out, may be nil.
func NewSet(parts []Part, model *embedding.Model, amend func(*document.Meta)) *Set {
	set := &Set{parts: slices.Clone(parts), model: model, amend: amend}
	set.summary.Embeddings = model != nil
	for i, part := range parts {
		set.summary.Documents += part.Segment.Len()
		set.summary.Words += part.Segment.Words()
		set.summary.Fingerprints += int64(len(part.Segment.shapes))
		set.summary.Embeddings = set.summary.Embeddings && part.Segment.ModelID() == model.ID()
		if part.Deleted == nil || part.Deleted.IsEmpty() {
			set.parts[i].Deleted = nil
			continue
		}
		for doc := range roaring.Values(part.Deleted) {
			words, _ := part.Segment.Length(int(doc))
			set.summary.Documents--
			set.summary.Words -= int64(words)
		}
	}
	return set
}

// Ref names document n of a set's part.
func Ref(part, n int) corpus.Ref { return corpus.Ref(part)<<32 | corpus.Ref(n) }

// Unref undoes Ref.
func Unref(ref corpus.Ref) (part, n int) { return int(ref >> 32), int(uint32(ref)) }

// Summary describes the live documents.
func (set *Set) Summary() corpus.Summary { return set.summary }

// each visits the parts in order, guarding against damage.
func (set *Set) each(ctx context.Context, visit func(i int, part Part) error) error {
	for i, part := range set.parts {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := part.Segment.guard(func() error { return visit(i, part) }); err != nil {
			return err
		}
	}
	return nil
}

// wordsPerCore is the size of corpus whose search takes much longer than waking a core for it.
const wordsPerCore = 48 << 20

// eachAtOnce is each for visits that share nothing. A large set gets several cores.
func (set *Set) eachAtOnce(ctx context.Context, visit func(i int, part Part)) error {
	var next atomic.Int64
	errs := make([]error, len(set.parts))
	inParallel(max(1, min(runtime.GOMAXPROCS(0), len(set.parts), int(set.summary.Words/wordsPerCore))), func(int) {
		for i := int(next.Add(1) - 1); i < len(set.parts); i = int(next.Add(1) - 1) {
			errs[i] = set.parts[i].Segment.guard(func() error {
				visit(i, set.parts[i])
				return nil
			})
		}
	})
	return cmp.Or(ctx.Err(), errors.Join(errs...))
}

// Metas implements corpus.Store.
func (set *Set) Metas(_ context.Context, docs []corpus.Ref) ([]document.Meta, error) {
	metas := make([]document.Meta, len(docs))
	for i, ref := range docs {
		var err error
		if metas[i], err = set.meta(Unref(ref)); err != nil {
			return nil, err
		}
	}
	return metas, nil
}

func (set *Set) meta(part, n int) (document.Meta, error) {
	meta, err := set.parts[part].Segment.Meta(n)
	if err == nil && set.amend != nil {
		set.amend(&meta)
	}
	return meta, err
}

// Excerpts implements corpus.Store.
func (set *Set) Excerpts(_ context.Context, ranges []corpus.Range) ([]corpus.Excerpt, error) {
	excerpts := make([]corpus.Excerpt, len(ranges))
	for i, r := range ranges {
		part, doc := Unref(r.Doc)
		s, e := set.parts[part].Segment, &excerpts[i]
		err := s.guard(func() (err error) {
			e.Doc, e.DocWords = r.Doc, s.docWords(doc)
			e.From = min(max(r.From, 0), e.DocWords)
			e.To = min(max(r.To, e.From), e.DocWords)
			e.Text, e.Offset, err = s.text(doc, e.From, e.To)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return excerpts, nil
}
