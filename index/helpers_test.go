package index_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"provd/document"
	"provd/index"
	"provd/words"
)

// article returns a version of a document whose text has words of its own.
func article(n, version int) document.Document {
	return document.Document{
		Meta: document.Meta{
			ID: fmt.Sprint("a", n), URL: fmt.Sprintf("https://site%d.example/%d", n%3, n), Title: fmt.Sprint("Tide table ", n),
			Publisher: fmt.Sprint("Desk ", n%2), License: "CC-BY-4.0", Tier: document.Attribution, Date: fmt.Sprint(2020 + n%2),
		},
		Text: fmt.Sprintf("The ferry number%d left the harbour at dawn, in version%d of the timetable.", n, version),
	}
}

func articles(from, to, version int) (docs []document.Document) {
	for n := from; n < to; n++ {
		docs = append(docs, article(n, version))
	}
	return docs
}

func byID(ids ...string) index.Request { return index.Request{Selector: index.Selector{IDs: ids}} }

// must returns a function that gives the value, or ends the test with the error.
func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		check(tb, err)
		return value
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

// reopen opens a folder as another process would.
func reopen(tb testing.TB, dir string, options index.Options) *index.Local {
	tb.Helper()
	options.NoSync = true
	db := must(index.Open(tb.Context(), dir, options))(tb)
	tb.Cleanup(func() { check(tb, db.Close()) })
	return db
}

func copyDatabase(tb testing.TB, dir string) string {
	tb.Helper()
	to := filepath.Join(tb.TempDir(), "copy")
	check(tb, os.CopyFS(to, os.DirFS(dir)))
	return to
}

// texts returns the text of every document, by id.
func texts(tb testing.TB, db index.Database) map[string]string {
	tb.Helper()
	snapshot := must(db.Snapshot(tb.Context()))(tb)
	defer snapshot.Release()
	all := map[string]string{}
	for doc, err := range index.Documents(tb.Context(), snapshot, index.Selector{}) {
		check(tb, err)
		if _, twice := all[doc.ID]; twice {
			tb.Fatalf("%s is stored twice", doc.ID)
		}
		all[doc.ID] = doc.Text
	}
	return all
}

func count(tb testing.TB, db index.Database, phrase string) int64 {
	tb.Helper()
	snapshot := must(db.Snapshot(tb.Context()))(tb)
	defer snapshot.Release()
	return must(must(index.Exact(snapshot))(tb).Count(tb.Context(), words.Split(phrase).Keys))(tb).Count
}

func stats(tb testing.TB, db index.Database) index.Stats {
	tb.Helper()
	return must(db.Stats(tb.Context()))(tb)
}

// outcomes returns a receipt's added, updated, unchanged, blocked and superseded records.
func outcomes(r index.IngestReceipt) [5]int {
	return [5]int{r.Added, r.Updated, r.Unchanged, r.Blocked, r.Superseded}
}

func verify(tb testing.TB, db *index.Local) {
	tb.Helper()
	if report := must(db.Verify(tb.Context()))(tb); !report.OK {
		tb.Fatalf("verify: %+v", report.Problems)
	}
}

func reports(report index.VerifyReport, path string) bool {
	return !report.OK && slices.ContainsFunc(report.Problems, func(p index.Problem) bool { return p.File == path })
}
