package index

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"provd/document"
	"provd/index/digest"
	"provd/index/rules"
)

// Forget implements Database. One commit hides and blocks the documents; then
// their segments are rewritten without them. If it is interrupted in between,
// the next forget, ingest or compact finishes the erasure.
func (db *Local) Forget(ctx context.Context, request Request) (receipt Receipt, err error) {
	if err := request.Check(); err != nil {
		return receipt, err
	}
	err = db.write(ctx, func(w *writer) error {
		blocks, err := readRules(db.folder, w.draft.Blocks)
		if err != nil {
			return err
		}
		if request.Lift {
			receipt, err = w.unblock(ctx, request, blocks)
		} else {
			receipt, err = w.forget(ctx, request, blocks)
		}
		return err
	})
	return receipt, err
}

func (w *writer) forget(ctx context.Context, request Request, blocks *rules.Rules) (Receipt, error) {
	before := blocks.Len()
	doomed, err := w.doom(ctx, request.Labels(), blocks)
	if err != nil {
		return Receipt{}, err
	}
	blocks.AddStanding(request.Standing())
	receipt := NewReceipt(request, doomed.live)
	receipt.Rules, receipt.Notes = blocks.Len()-before, ForgetNotes()
	if request.DryRun {
		return receipt, nil
	}
	if w.draft.ModelID != "" {
		if err := w.useModel(ctx, true); err != nil {
			return Receipt{}, err
		}
	}

	// Once the documents are gone nobody could tell a server which they were,
	// so it hears of them first. It hears again at the end, for what it has
	// noted in the meantime.
	erased := slices.Concat(doomed.live, doomed.outdated)
	steps := []func() error{
		func() error { return w.db.purge(ctx, erased) },
		func() error { return w.setBlocks(blocks, doomed.keepsFile(len(erased))) },
		func() error { return w.commit(ctx) },
		func() error { return w.openCatalog(ctx) },
		func() error { return w.merge(ctx, w.planErasures) },
		func() error { return w.db.purge(ctx, erased) },
		func() error { return w.db.sweepAll(ctx) },
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return Receipt{}, fmt.Errorf("the erasure is not complete, so run it again: %w", err)
		}
	}
	if len(erased) > 0 && len(w.view.parts) > 0 && w.draft.ModelID != "" && !w.view.hasVectors() {
		receipt.Notes = append(receipt.Notes, "Some of the remaining documents have no embeddings: provd reindex adds them once the model is at hand.")
	}
	return receipt, nil
}

// doomed is what a forget erases.
type doomed struct {
	// outdated documents were hidden by a forget that was interrupted.
	live, outdated []document.Meta
	// files holds the input files that remaining documents come from.
	files map[string]bool
}

// keepsFile says which input files may still be named. A file's name is often a title.
func (d *doomed) keepsFile(erased int) func(path string) bool {
	return func(path string) bool { return erased == 0 || d.files[path] }
}

// doom blocks, and deletes in the draft, the documents with one of the labels,
// and marks for erasure every segment that holds any version of them.
func (w *writer) doom(ctx context.Context, labels digest.Set, blocks *rules.Rules) (*doomed, error) {
	d := &doomed{files: map[string]bool{}}
	identities := digest.Set{}
	for i, p := range w.view.parts {
		for n := range roaring.Values(p.live()) {
			meta, err := p.Meta(int(n))
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			if !labels.HasAny(digest.Labels(&meta)...) {
				d.files[meta.File] = true
				continue
			}
			doc, err := p.Document(int(n))
			if err != nil {
				return nil, err
			}
			work := digest.Work(&doc)
			blocks.AddDocument(&meta, BlockedBy(&doc, work)...)
			identities.Add(digest.Identity(&meta))
			w.deletions(p.entry.Number).Add(n)
			w.draft.Records = w.draft.Records.Minus(digest.Record(&meta, work))
			w.draft.Segments[i].Erase = true
			d.live = append(d.live, meta)
		}
	}
	for i, p := range w.view.parts {
		for n := range roaring.Values(p.deleted) {
			meta, err := p.Meta(int(n))
			if err != nil {
				return nil, err
			}
			if own := digest.Labels(&meta); labels.HasAny(own...) || identities.HasAny(own[0]) {
				w.draft.Segments[i].Erase = true
				// A version that is replaced shares its Key with one that may have to stay.
				if p.entry.Erase {
					d.outdated = append(d.outdated, meta)
				}
			}
		}
	}
	return d, nil
}

// purge has the server, or else this process, remove what it holds of the documents.
func (db *Local) purge(ctx context.Context, erased []document.Meta) error {
	if len(erased) == 0 {
		return nil
	}
	if served, err := db.state.Purge(ctx, erased); served || err != nil {
		return err
	}
	return db.purgeHere(ctx, erased)
}
