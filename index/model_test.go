package index_test

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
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

// tinyModel writes a model of two words, and returns the options that name it.
func tinyModel(t *testing.T, weight float32) index.Options {
	t.Helper()
	const tokenizer = `{"model": {"type": "WordPiece", "vocab": {"[UNK]": 0, "ferry": 1, "harbour": 2}}}`
	const header = `{"embeddings": {"dtype": "F32", "shape": [3, 2], "data_offsets": [0, 24]}}`
	weights := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	weights = must(binary.Append(weights, binary.LittleEndian, []float32{1, 1, weight, 0, 0, -1}))(t)
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "tokenizer.json"), []byte(tokenizer), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "model.safetensors"), weights, 0o600))
	return index.Options{Model: embedding.Options{Dir: dir}}
}

func TestModelsNeverMix(t *testing.T) {
	t.Setenv("PROVD_CACHE", t.TempDir())
	first := indextest.Open(t, tinyModel(t, 1), articles(0, 3, 1)...)
	second := reopen(t, first.Folder(), tinyModel(t, -1))
	_, err := second.Ingest(t.Context(), index.Stream(article(3, 1)), index.IngestOptions{})
	equal(t, "ingest refuses", errors.Is(err, index.ErrOtherModel), true)
	_, err = second.Snapshot(t.Context())
	equal(t, "a reader refuses", errors.Is(err, index.ErrOtherModel), true)

	plain := reopen(t, first.Folder(), index.Options{})
	before := indextest.Snapshot(t, plain)
	switched := must(second.Reindex(t.Context()))(t)
	equal(t, "switched", switched.Embedded == 3 && switched.Model.ID != before.Model().ID(), true)
	equal(t, "a reader that names no model follows", indextest.Snapshot(t, plain).Model().ID(), switched.Model.ID)
	verify(t, plain)
}
