package qdrant_test

import (
	"errors"
	"testing"

	"provd/corpus"
	"provd/embedding"
	"provd/embedding/embeddingtest"
	"provd/index"
	"provd/index/indextest"
)

func TestContractReindexSwitchesTheModel(t *testing.T) {
	embeddingtest.Model(t)
	static := index.Options{Model: embedding.Options{Download: true}}
	eachBackEnd(t, func(b backEnd) {
		t, open := b.t, b.open
		server, docs := embeddingtest.NewServer(t), docsOf(9, 100, 700, 110, 90)
		served := index.Options{Model: embedding.Options{Dir: server.Model("first")}}
		reindex := func(options index.Options) index.ReindexReceipt {
			return must(open(options).(index.Maintainer).Reindex(t.Context()))
		}
		if indextest.Ingest(t, open(index.Options{}), docs[:2]...).Embeddings || reindex(static).Embedded != 2 {
			t.Error("the first documents should have lacked vectors until the reindex")
		}
		indextest.Ingest(t, open(static), docs[2])
		if ids := found(t, indextest.Snapshot(t, open(static)), docs[2].Text, corpus.Embeddings); ids[0] != docs[2].ID {
			t.Errorf("the static model found %v", ids)
		}
		if _, err := open(served).Ingest(t.Context(), index.Stream(docs[3]), index.IngestOptions{}); !errors.Is(err, index.ErrOtherModel) {
			t.Errorf("mixing models gave %v", err)
		}
		if got := reindex(served); got.Embedded != 3 || !got.Embeddings || got.Model.Name != served.Model.Dir {
			t.Errorf("the switch gave %+v", got)
		}

		// The database remembers its server, and asks it for each text once.
		db := open(static)
		indextest.Ingest(t, db, docs[3])
		asked := server.Texts.Load()
		must(db.Forget(t.Context(), index.Request{Selector: index.Selector{IDs: []string{docs[0].ID}}}))
		if again := server.Texts.Load() - asked; again > 0 {
			t.Errorf("forget had %d texts embedded again", again)
		}
		for _, d := range docs[2:] {
			if ids := found(t, indextest.Snapshot(t, db), embeddingtest.Translate(d.Text), corpus.Meaning); ids[0] != d.ID {
				t.Errorf("a translation of %s found %v", d.ID, ids)
			}
		}
		server.Close()
		if _, err := indextest.Snapshot(t, db).Search(t.Context(), queryOf(docs[2].Text, corpus.AllSignals)); err == nil {
			t.Error("a search without the server gave an answer")
		}
		if _, err := db.Ingest(t.Context(), index.Stream(docsOf(10, 50)...), index.IngestOptions{}); err == nil || must(db.Stats(t.Context())).Documents != 3 {
			t.Errorf("an ingest without the server gave %v", err)
		}
	})
}
