package ingest_test

import (
	"testing"

	"provd/ingest"
)

func BenchmarkJSONLines(b *testing.B) {
	content := []byte(numbered(100_000))
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		for _, err := range ingest.ReadBytes(b.Context(), "a.jsonl", content, ingest.Options{}) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
