package index_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"provd/document"
	"provd/index"
	"provd/index/indextest"
)

func TestIngestAgainChangesNothing(t *testing.T) {
	db := indextest.New(t)
	equal(t, "first", outcomes(indextest.Ingest(t, db, articles(0, 5, 1)...)), [5]int{5})
	path := filepath.Join(db.Folder(), "manifest")
	before := string(must(os.ReadFile(path))(t))
	equal(t, "second", outcomes(indextest.Ingest(t, db, articles(0, 5, 1)...)), [5]int{2: 5})
	equal(t, "manifest", string(must(os.ReadFile(path))(t)), before)
}

func TestChangedDocumentReplacesItsOldVersion(t *testing.T) {
	db := indextest.New(t, articles(0, 5, 1)...)
	old := indextest.Snapshot(t, db)
	retitled := article(1, 1)
	retitled.Title = "Another title"
	equal(t, "receipt", outcomes(indextest.Ingest(t, db, article(0, 2), retitled, article(9, 1))), [5]int{1, 2})
	equal(t, "old versions", count(t, db, "version1"), 5)
	equal(t, "new versions", count(t, db, "version2"), 1)
	equal(t, "an earlier snapshot", must(index.Get(t.Context(), old, byID("a0").Selector))(t), article(0, 1))
	equal(t, "back again", outcomes(indextest.Ingest(t, db, article(0, 1))), [5]int{1: 1})
}

func TestIdentity(t *testing.T) {
	in := func(file, text string) document.Document {
		return document.Document{Meta: document.Meta{ID: "1", File: file}, Text: text}
	}
	db := indextest.New(t)
	equal(t, "files that reuse an id", outcomes(indextest.Ingest(t, db, in("a", "apples"), in("b", "beans"))), [5]int{2})
	equal(t, "a record that another file brings too", outcomes(indextest.Ingest(t, db, in("c", "apples"))), [5]int{2: 1})
	indextest.Ingest(t, db, in("a", "apricots"))
	equal(t, "the record that one file still holds", count(t, db, "apples"), 1)
	indextest.Ingest(t, db, in("c", "cherries"))
	equal(t, "the record that no file holds", count(t, db, "apples"), 0)
	equal(t, "documents", stats(t, db).Documents, 3)
}

func TestLastRecordOfAnIdentityWins(t *testing.T) {
	db := indextest.New(t)
	equal(t, "first", outcomes(indextest.Ingest(t, db, article(0, 1), article(0, 2))), [5]int{0: 1, 4: 1})
	equal(t, "second", outcomes(indextest.Ingest(t, db, article(0, 1), article(0, 2))), [5]int{2: 1, 4: 1})
	equal(t, "text", texts(t, db)["a0"], article(0, 2).Text)
}

func TestBrokenStreamKeepsWhatCameBefore(t *testing.T) {
	db := indextest.New(t)
	broken := errors.New("the line went dead")
	receipt, err := db.Ingest(t.Context(), func(yield func(document.Document, error) bool) {
		_ = yield(article(0, 1), nil) && yield(document.Document{}, broken) && yield(article(1, 1), nil)
	}, index.IngestOptions{})
	equal(t, "error", errors.Is(err, broken), true)
	equal(t, "receipt", outcomes(receipt), [5]int{1})
	equal(t, "resumed", outcomes(indextest.Ingest(t, db, articles(0, 2, 1)...)), [5]int{0: 1, 2: 1})

	for _, text := range []string{"", "\xff"} {
		_, err = db.Ingest(t.Context(), index.Stream(document.Document{Text: text}), index.IngestOptions{})
		equal(t, "refused", errors.Is(err, index.ErrInvalid), true)
	}
}

func TestInputsAreRereadWhenTheOutcomeCouldDiffer(t *testing.T) {
	db := indextest.New(t)
	ingest := func(file string, doc document.Document) {
		doc.File = file
		inputs := func() []index.Input { return []index.Input{{Path: file, SHA256: "5e", Settings: "s", Documents: 1}} }
		must(db.Ingest(t.Context(), index.Stream(doc), index.IngestOptions{Inputs: inputs}))(t)
	}
	ingest("old", article(0, 1))
	ingest("new", article(0, 2))
	inputs := stats(t, db).Inputs
	equal(t, "inputs", len(inputs), 2)
	equal(t, "the current file", inputs[0], index.Input{Path: "new", SHA256: "5e", Settings: "s", Documents: 1})
	equal(t, "the replaced file", inputs[1], index.Input{Path: "old", SHA256: "5e", Documents: 1})
}

func TestManySmallIngestsEqualOneLarge(t *testing.T) {
	docs := articles(0, 40, 1)
	for i := range docs {
		docs[i].Text += strings.Repeat(" and so on", 4000)
	}
	small := indextest.New(t)
	for i := range docs {
		indextest.Ingest(t, small, docs[len(docs)-1-i])
		if segments := stats(t, small).Segments; segments > 3 {
			t.Fatalf("%d segments after %d ingests", segments, i+1)
		}
	}
	equal(t, "fingerprint", stats(t, small).Fingerprint, stats(t, indextest.New(t, docs...)).Fingerprint)
	equal(t, "after merges", outcomes(indextest.Ingest(t, small, docs...)), [5]int{2: 40})
	verify(t, small)
}

// The oracle is a map. The catalog is lost now and then, which must not show.
func TestLifeCycleAgainstAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	db := indextest.New(t)
	want, blocked := map[string]document.Document{}, map[string]bool{}
	for step := range 60 {
		id := fmt.Sprint("a", random.IntN(12))
		switch random.IntN(8) {
		case 0:
			must(db.Forget(t.Context(), byID(id)))(t)
			_, stored := want[id]
			blocked[id] = blocked[id] || stored
			delete(want, id)
		case 1:
			must(db.Forget(t.Context(), index.Request{Selector: byID(id).Selector, Lift: true}))(t)
			delete(blocked, id)
		case 2:
			must(db.Compact(t.Context()))(t)
		case 3:
			check(t, os.RemoveAll(filepath.Join(db.Folder(), "catalog")))
		default:
			var docs []document.Document
			for range 6 {
				doc := article(random.IntN(12), random.IntN(3))
				if docs = append(docs, doc); !blocked[doc.ID] {
					want[doc.ID] = doc
				}
			}
			r := indextest.Ingest(t, db, docs...)
			equal(t, "records accounted for", r.Added+r.Updated+r.Unchanged+r.Blocked+r.Superseded, len(docs))
		}
		if got := texts(t, db); !maps.EqualFunc(got, want, func(text string, doc document.Document) bool { return text == doc.Text }) {
			t.Fatalf("step %d: got %v, want %v", step, got, want)
		}
	}
	fresh := indextest.New(t, slices.Collect(maps.Values(want))...)
	equal(t, "fingerprint", stats(t, db).Fingerprint, stats(t, fresh).Fingerprint)
}

func TestWritersTakeTurnsWhileReadersRead(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "db")
	var running sync.WaitGroup
	for w := range 4 {
		running.Go(func() {
			db := reopen(t, dir, index.Options{Create: true, NoModel: true})
			for n := range 4 {
				indextest.Ingest(t, db, article(4*w+n, 1))
				equal(t, "own write", count(t, db, fmt.Sprint("number", 4*w+n)), 1)
				equal(t, "own search", must(db.Search(t.Context(), index.SearchQuery{Text: fmt.Sprint("id:a", 4*w+n)}))(t).Total, 1)
			}
		})
	}
	running.Wait()
	equal(t, "documents", len(texts(t, reopen(t, dir, index.Options{}))), 16)
}
