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
func New(tb testing.TB, docs ...document.Document) *index.Local {
	tb.Helper()
	return Open(tb, index.Options{NoModel: true}, docs...)
}

// Open is New with options. For vectors, call embeddingtest.Model first, so
// that the model is in the cache or the test is skipped.
func Open(tb testing.TB, options index.Options, docs ...document.Document) *index.Local {
	tb.Helper()
	options.Create, options.NoSync = true, true
	db, err := index.Open(context.Background(), filepath.Join(tb.TempDir(), "db"), options)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := db.Close(); err != nil {
			tb.Error(err)
		}
	})
	if len(docs) > 0 {
		Ingest(tb, db, docs...)
	}
	return db
}

// Ingest adds documents to a database.
func Ingest(tb testing.TB, db index.Database, docs ...document.Document) index.IngestReceipt {
	tb.Helper()
	receipt, err := db.Ingest(context.Background(), index.Stream(docs...), index.IngestOptions{})
	if err != nil {
		tb.Fatal(err)
	}
	return receipt
}

// Snapshot returns a database's snapshot, which is released when the test ends.
func Snapshot(tb testing.TB, db index.Database) index.Snapshot {
	tb.Helper()
	snapshot, err := db.Snapshot(context.Background())
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(snapshot.Release)
	return snapshot
}
