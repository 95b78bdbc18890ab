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
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

// reopen opens a folder as another process would.
func reopen(t testing.TB, dir string, options index.Options) *index.Local {
	t.Helper()
	options.NoSync = true
	db := must(index.Open(t.Context(), dir, options))(t)
	t.Cleanup(func() { check(t, db.Close()) })
	return db
}

func copyDatabase(t testing.TB, dir string) string {
	t.Helper()
	to := filepath.Join(t.TempDir(), "copy")
	check(t, os.CopyFS(to, os.DirFS(dir)))
	return to
}

// texts returns the text of every document, by id.
func texts(t testing.TB, db index.Database) map[string]string {
	t.Helper()
	snapshot := must(db.Snapshot(t.Context()))(t)
	defer snapshot.Release()
	all := map[string]string{}
	for doc, err := range index.Documents(t.Context(), snapshot, index.Selector{}) {
		check(t, err)
		if _, twice := all[doc.ID]; twice {
			t.Fatalf("%s is stored twice", doc.ID)
		}
		all[doc.ID] = doc.Text
	}
	return all
}

func count(t testing.TB, db index.Database, phrase string) int64 {
	t.Helper()
	snapshot := must(db.Snapshot(t.Context()))(t)
	defer snapshot.Release()
	return must(must(index.Exact(snapshot))(t).Count(t.Context(), words.Split(phrase).Keys))(t).Count
}

func stats(t testing.TB, db index.Database) index.Stats {
	t.Helper()
	return must(db.Stats(t.Context()))(t)
}

// outcomes returns a receipt's added, updated, unchanged, blocked and superseded records.
func outcomes(r index.IngestReceipt) [5]int {
	return [5]int{r.Added, r.Updated, r.Unchanged, r.Blocked, r.Superseded}
}

func verify(t testing.TB, db *index.Local) {
	t.Helper()
	if report := must(db.Verify(t.Context()))(t); !report.OK {
		t.Fatalf("verify: %+v", report.Problems)
	}
}

func reports(report index.VerifyReport, path string) bool {
	return !report.OK && slices.ContainsFunc(report.Problems, func(p index.Problem) bool { return p.File == path })
}
