package index_test

import (
	"fmt"
	"testing"

	"provd/document"
	"provd/index"
	"provd/index/indextest"
)

func BenchmarkOpenAndSnapshot(b *testing.B) {
	dir := indextest.New(b, articles(0, 1000, 1)...).Folder()
	for b.Loop() {
		db := must(index.Open(b.Context(), dir, index.Options{}))(b)
		must(db.Snapshot(b.Context()))(b).Release()
		check(b, db.Close())
	}
}

func BenchmarkSnapshot(b *testing.B) {
	db := indextest.New(b, articles(0, 1000, 1)...)
	for b.Loop() {
		must(db.Snapshot(b.Context()))(b).Release()
	}
}

func BenchmarkIngestOne(b *testing.B) {
	db := indextest.New(b)
	for n := 0; b.Loop(); n++ {
		indextest.Ingest(b, db, article(n, 1))
	}
}

func BenchmarkIngestShortDocuments(b *testing.B) {
	for _, size := range []int{200_000, 2_000_000} {
		docs := func(yield func(document.Document, error) bool) {
			for n := range size {
				if !yield(article(n, 1), nil) {
					return
				}
			}
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				must(indextest.New(b).Ingest(b.Context(), docs, index.IngestOptions{}))(b)
			}
		})
	}
}
