package qdrant

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"iter"

	"provd/corpus"
	"provd/document"
	"provd/embedding"
	"provd/index"
)

// snapshot is a view with its model, in use.
type snapshot struct {
	*view
	model *embedding.Model
}

// Snapshot implements index.Database. It keeps its summary, counts and restrictions,
// but finds documents as they are stored when it is asked.
func (db *Database) Snapshot(ctx context.Context) (index.Snapshot, error) {
	v, err := db.view(ctx)
	if err != nil {
		return nil, err
	}
	v.modelMu.Lock()
	defer v.modelMu.Unlock()
	if !v.modelLoaded && v.Model.ID != "" {
		if v.model, err = db.model(ctx, v.manifest, false); err != nil {
			return nil, err
		}
		v.modelLoaded = true
	}
	db.users.Add(1)
	return &snapshot{v, v.model}, nil
}

func (s *snapshot) Release() { s.db.leave() }

func (s *snapshot) Model() *embedding.Model { return s.model }

func (s *snapshot) Summary() corpus.Summary {
	return corpus.Summary{Documents: s.Documents, Words: s.Words, Embeddings: s.model != nil && s.Bare == 0}
}

func (v *view) HasOptOuts() bool { return v.restrictions.Len() > 0 }

func (v *view) Fingerprint() string {
	return index.Fingerprint(v.Records, checksum(v.Restrictions), v.Model.ID)
}

func checksum(data []byte) string {
	if len(data) == 0 {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

func (v *view) Metas(ctx context.Context, docs []corpus.Ref) ([]document.Meta, error) {
	records, err := v.allRecords(ctx, docs)
	metas := make([]document.Meta, len(records))
	for i, r := range records {
		metas[i] = v.entry(r).Meta
	}
	return metas, err
}

func (v *view) Find(ctx context.Context, selector index.Selector) iter.Seq2[index.Entry, error] {
	return v.entries(v.db.selected(ctx, selector))
}

func (v *view) Document(ctx context.Context, ref corpus.Ref) (document.Document, error) {
	records, err := v.records(ctx, []corpus.Ref{ref})
	if err != nil || records[0] == nil {
		return document.Document{}, cmp.Or(err, fmt.Errorf("%w in this snapshot", index.ErrNotFound))
	}
	texts, err := v.db.texts(ctx, records)
	if err != nil {
		return document.Document{}, err
	}
	return document.Document{Meta: v.entry(records[0]).Meta, Text: texts[0]}, nil
}
