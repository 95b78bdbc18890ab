// Package indextest builds small databases for the tests of other packages.
// It may import index and the leaf packages.
package indextest

import (
	"context"
	"path/filepath"
	"testing"

	"provd/document"
	"provd/index"
)

// New returns a database of the documents, without vectors. It is closed when the test ends.
func New(t testing.TB, docs ...document.Document) *index.Local {
	t.Helper()
	return Open(t, index.Options{NoModel: true}, docs...)
}

// Open is New with options. For vectors, call embeddingtest.Model first, so
// that the model is in the cache or the test is skipped.
func Open(t testing.TB, options index.Options, docs ...document.Document) *index.Local {
	t.Helper()
	options.Create, options.NoSync = true, true
	db, err := index.Open(context.Background(), filepath.Join(t.TempDir(), "db"), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	if len(docs) > 0 {
		Ingest(t, db, docs...)
	}
	return db
}

// Ingest adds documents to a database.
func Ingest(t testing.TB, db index.Database, docs ...document.Document) index.IngestReceipt {
	t.Helper()
	receipt, err := db.Ingest(context.Background(), index.Stream(docs...), index.IngestOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return receipt
}

// Snapshot returns a database's snapshot, which is released when the test ends.
func Snapshot(t testing.TB, db index.Database) index.Snapshot {
	t.Helper()
	snapshot, err := db.Snapshot(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(snapshot.Release)
	return snapshot
}
