package index_test

import (
	"errors"
	"strings"
	"testing"

	"provd/embedding"
	"provd/embedding/embeddingtest"
	"provd/index"
	"provd/index/indextest"
)

func TestWithoutTheModelEverythingIsStoredAndReindexCatchesUp(t *testing.T) {
	var notices string
	absent := index.Options{Model: embedding.Options{ID: strings.Repeat("0", 64)}, Notice: func(s string) { notices += s }}
	db := indextest.Open(t, absent, articles(0, 3, 1)...)
	equal(t, "told", strings.Contains(notices, "without embeddings") && strings.Contains(notices, "reindex"), true)
	equal(t, "embeddings", indextest.Snapshot(t, db).Summary().Embeddings, false)
	equal(t, "documents", len(texts(t, db)), 3)

	model := embeddingtest.Model(t)
	with := reopen(t, db.Folder(), index.Options{})
	equal(t, "reindex", must(with.Reindex(t.Context()))(t),
		index.ReindexReceipt{Documents: 3, Embedded: 3, Embeddings: true, Model: index.ModelInfo{Name: model.Name(), ID: model.ID()}})
	snapshot := indextest.Snapshot(t, with)
	equal(t, "the snapshot's model", snapshot.Summary().Embeddings && snapshot.Model().ID() == model.ID(), true)

	// Without the model, vectors are kept rather than merged away, but an erasure goes ahead.
	equal(t, "embeddings", indextest.Ingest(t, db, article(3, 1)).Embeddings, false)
	equal(t, "segments", stats(t, db).Segments, 2)
	_, err := db.Compact(t.Context())
	equal(t, "compact refuses", errors.Is(err, embedding.ErrUnavailable), true)
	must(db.Forget(t.Context(), byID("a0")))(t)
	equal(t, "files with the text", len(filesHolding(t, db.Folder(), "number0")), 0)
	equal(t, "embedded again", must(with.Reindex(t.Context()))(t).Embedded, 3)
}
