package index

import (
	"context"
	"iter"

	"github.com/RoaringBitmap/roaring/v2"

	"provd/document"
)

// Contents is all that another back end needs to answer as a Local database does.
type Contents struct {
	// Documents have their own tiers, whatever the restrictions.
	Documents iter.Seq2[document.Document, error]
	Count     int
	// Blocks and Restrictions are encoded rules.
	Blocks, Restrictions []byte
	Inputs               []Input
	Model                ModelInfo
}

// Contents calls use with those of one moment, which are valid until it returns.
func (db *Local) Contents(ctx context.Context, use func(Contents) error) error {
	v, err := db.view(ctx)
	if err != nil {
		return err
	}
	defer v.Release()
	c := Contents{Documents: v.stored, Count: v.Summary().Documents, Restrictions: v.restrictions.Encode(), Model: modelInfo(v.manifest)}
	if c.Blocks, err = v.manifest.Blocks.Read(db.folder); err != nil {
		return err
	}
	if c.Inputs, err = readInputs(db.folder, v.manifest.Inputs); err != nil {
		return err
	}
	return use(c)
}

// stored yields the live documents, and no damage that a checksum shows.
func (v *view) stored(yield func(document.Document, error) bool) {
	for _, p := range v.parts {
		if err := p.Verify(); err != nil {
			yield(document.Document{}, err)
			return
		}
		for n := range roaring.Values(p.live()) {
			if doc, err := p.Document(int(n)); !yield(doc, err) || err != nil {
				return
			}
		}
	}
}
