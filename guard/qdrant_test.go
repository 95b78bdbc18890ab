package guard_test

import (
	"testing"

	"provd/document"
	"provd/guard"
	"provd/index"
	"provd/index/indextest"
	"provd/index/qdrant"
	"provd/index/qdrant/qdranttest"
)

func TestRunsAreFoundOnQdrant(t *testing.T) {
	db, err := qdrant.Open(t.Context(), qdranttest.Address(t), index.Options{Create: true, NoModel: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	indextest.Ingest(t, db, document.Document{Meta: document.Meta{ID: "gone"}, Text: numbered("w", 0, 300)})
	if _, err := db.Restrict(t.Context(), index.Request{Selector: index.Selector{IDs: []string{"gone"}}}); err != nil {
		t.Fatal(err)
	}
	snapshot := indextest.Snapshot(t, db)
	g := newGuard(t, guard.Corpus{Store: snapshot, Boilerplate: noBoilerplate, OptOuts: snapshot.HasOptOuts()})
	for from := 0; from < 270; from += 13 { // each copy holds only one seed, and some cross a passage's end
		text := "So: " + numbered("w", from, from+9) + " x " + numbered("w", from+10, from+20) + " y " + numbered("w", from+21, from+30)
		if got := streamed(t, g, text, 60); got != "So: " {
			t.Errorf("from word %d: sent %q", from, got)
		}
	}
}
