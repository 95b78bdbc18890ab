package index_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"provd/document"
	"provd/index"
	"provd/index/indextest"
	"provd/index/manifest"
)

var freeze = flag.Bool("freeze", false, "write the frozen database of this format version")

// writeFrozen makes a database with every kind of file and entry that a manifest can name.
func writeFrozen(t *testing.T, dir string) {
	t.Helper()
	db := indextest.New(t, article(1, 1))
	must(db.Forget(t.Context(), byID("a1")))(t)
	must(db.Restrict(t.Context(), index.Request{Selector: index.Selector{Domains: []string{"site2.example"}}}))(t)
	tokyo := document.Document{Meta: document.Meta{ID: "東京", File: "news.jsonl", Line: 6}, Text: "灯台の光 — Café 🙂\r\n"}
	must(db.Ingest(t.Context(), index.Stream(append(articles(0, 5, 1), tokyo, article(0, 2))...), index.IngestOptions{
		Inputs: func() []index.Input { return []index.Input{{Path: "news.jsonl", SHA256: "5e", Documents: 7}} },
	}))(t)
	check(t, os.RemoveAll(dir))
	must(db.Backup(t.Context(), dir))(t)
}

// To write the database again, run: go test ./index -run TestFrozen -freeze
func TestFrozenDatabaseOpens(t *testing.T) {
	dir := filepath.Join("testdata", fmt.Sprint("format", manifest.FormatVersion))
	if *freeze {
		writeFrozen(t, dir)
	}
	db := reopen(t, copyDatabase(t, dir), index.Options{NoModel: true})
	verify(t, db)
	s := stats(t, db)
	equal(t, "documents, opted out, forgotten, inputs", [4]int{s.Documents, s.OptedOut, s.Forgotten, len(s.Inputs)}, [4]int{5, 1, 1, 1})
	equal(t, "text", texts(t, db)["東京"], "灯台の光 — Café 🙂\r\n")
	equal(t, "count", count(t, db, "in version1 of the timetable"), 3)
	equal(t, "search", must(db.Search(t.Context(), index.SearchQuery{Text: "tide"}))(t).Total, 4)
	equal(t, "ingest", outcomes(indextest.Ingest(t, db, article(0, 2), article(1, 1), article(4, 2))), [5]int{1: 1, 2: 1, 3: 1})
}
