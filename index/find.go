package index

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"os"

	"github.com/RoaringBitmap/roaring/v2"

	"provd/corpus"
	"provd/document"
	"provd/index/digest"
	"provd/index/manifest"
	"provd/index/segment"
)

func (v *view) Find(ctx context.Context, selector Selector) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		all, labels := selector.Empty(), selector.Labels()
		for i, p := range v.parts {
			numbers := p.live()
			if !all && v.serving {
				likely, err := p.mayHave(ctx, labels)
				if err != nil {
					yield(Entry{}, err)
					return
				}
				numbers.And(likely)
			}
			for n := range roaring.Values(numbers) {
				entry, err := v.entry(ctx, i, int(n))
				if err == nil && !all && !labels.HasAny(digest.Labels(&entry.Meta)...) {
					continue
				}
				if !yield(entry, err) || err != nil {
					return
				}
			}
		}
	}
}

func (v *view) entry(ctx context.Context, part, n int) (Entry, error) {
	meta, err := v.parts[part].Meta(n)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return Entry{}, err
	}
	v.amend(&meta)
	words, textBytes := v.parts[part].Length(n)
	return Entry{Meta: meta, Ref: segment.Ref(part, n), Words: words, TextBytes: textBytes}, nil
}

func (v *view) Document(_ context.Context, ref corpus.Ref) (document.Document, error) {
	part, n := segment.Unref(ref)
	if part < 0 || part >= len(v.parts) || n >= v.parts[part].Len() || v.parts[part].deleted.ContainsInt(n) {
		return document.Document{}, fmt.Errorf("%w in this snapshot", ErrNotFound)
	}
	doc, err := v.parts[part].Document(n)
	v.amend(&doc.Meta)
	return doc, err
}

// Stats implements Database. Its lists are shared, and must not be changed.
func (db *Local) Stats(ctx context.Context) (Stats, error) {
	v, err := db.view(ctx)
	if err != nil {
		return Stats{}, err
	}
	defer v.Release()
	if v.tallied.Load() == nil {
		stats, err := TallyOf(v.Find(ctx, Selector{}))
		if err != nil {
			return Stats{}, err
		}
		if stats.Inputs, err = db.Inputs(ctx); err != nil {
			return Stats{}, err
		}
		stats.Segments, stats.Embeddings, stats.Fingerprint = len(v.parts), v.hasVectors(), v.Fingerprint()
		stats.Model, stats.Forgotten = modelInfo(v.manifest), v.manifest.Forgotten
		v.tallied.Store(&stats)
	}
	stats := *v.tallied.Load()
	stats.DiskBytes = db.diskBytes(v)
	return stats, nil
}

func modelInfo(m *manifest.Manifest) ModelInfo { return ModelInfo{Name: m.ModelName, ID: m.ModelID} }

// diskBytes leaves out a server's files, whose size Badger inflates while it runs.
func (db *Local) diskBytes(v *view) int64 {
	size := db.folder.Sub(catalogFolder).Size() + db.folder.Sub(searchFolder).Size()
	for _, name := range append(v.manifest.Files(), manifest.Name) {
		if info, err := os.Stat(db.folder.Join(name)); err == nil {
			size += info.Size()
		}
	}
	return size
}
