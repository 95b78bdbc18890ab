package index

import (
	"context"
	"slices"
)

// ReindexReceipt says what Reindex did.
type ReindexReceipt struct {
	Documents int `json:"documents"`
	// Embedded counts the documents that were given new vectors.
	Embedded int `json:"embedded"`
	// Embeddings says whether every document now has vectors.
	Embeddings bool      `json:"embeddings"`
	Model      ModelInfo `json:"model"`
}

// Reindex rebuilds what is derived: the catalog, the search indexes, and the
// vectors that are missing. If the options name another model than the
// database's, it switches every segment to that one in a single commit.
func (db *Local) Reindex(ctx context.Context) (receipt ReindexReceipt, err error) {
	err = db.write(ctx, func(w *writer) (err error) {
		if w.model, err = db.loadModel(ctx, w.draft, true); err != nil {
			return err
		}
		if model := w.model.get(); model != nil {
			stale := slices.DeleteFunc(slices.Clone(w.view.parts), func(p *part) bool { return p.ModelID() == model.ID() })
			for _, p := range stale {
				receipt.Embedded += int(p.live().GetCardinality())
				if err := w.rewrite(ctx, []*part{p}); err != nil {
					return err
				}
			}
			w.draft.ModelName, w.draft.ModelID = model.Name(), model.ID()
			if err := w.commit(ctx); err != nil {
				return err
			}
		}
		if err := w.removeCatalog(); err != nil {
			return err
		}
		if err := w.openCatalog(ctx); err != nil {
			return err
		}
		receipt.Documents, receipt.Embeddings = w.view.Summary().Documents, w.view.hasVectors()
		receipt.Model = modelInfo(w.draft)
		return w.rebuildSearch(ctx)
	})
	return receipt, err
}

// rebuildSearch builds the search indexes that are missing or damaged. One that
// is sealed and sound could not come out differently.
func (w *writer) rebuildSearch(ctx context.Context) error {
	for _, p := range w.view.parts {
		index, err := w.db.openSearch(ctx, p)
		if err != nil {
			return err
		}
		if err := index.Close(); err != nil {
			return err
		}
	}
	return nil
}
