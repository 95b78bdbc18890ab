package qdrant_test

import (
	"slices"
	"strings"
	"testing"

	"provd/code"
	"provd/corpus"
	"provd/index"
	"provd/index/indextest"
)

func TestContractEveryShapeIsFound(t *testing.T) {
	text := strings.Repeat("// The soundings of the outer harbour.\n", 60) + `func shoal(depths []int, draught int) (at int) {
	for i, depth := range depths[1:] {
		if depth < draught && depths[i] >= draught {
			at = max(at, i+1)
		}
	}
	return at
}`
	eachBackEnd(t, func(b backEnd) {
		t, open := b.t, b.open
		db, prints := open(index.Options{}), code.Index(text)
		indextest.Ingest(t, db, append(docsOf(3, 300), doc("shoal.go", text))...)
		if len(prints) == 0 {
			t.Fatal("no fingerprints")
		}
		s := indextest.Snapshot(t, db)
		for _, f := range prints {
			places := must(s.Shapes(t.Context(), []uint32{f.Hash}))[0]
			if !slices.ContainsFunc(places, func(r corpus.Range) bool {
				return r.From <= int(f.At) && int(f.At) < r.To && must(s.Metas(t.Context(), []corpus.Ref{r.Doc}))[0].ID == "shoal.go"
			}) {
				t.Errorf("the fingerprint at word %d is in %+v", f.At, places)
			}
		}
		must(db.Forget(t.Context(), index.Request{Selector: index.Selector{IDs: []string{"shoal.go"}}}))
		if places := must(indextest.Snapshot(t, db).Shapes(t.Context(), []uint32{prints[0].Hash}))[0]; len(places) > 0 {
			t.Errorf("a forgotten document is still at %+v", places)
		}
	})
}
