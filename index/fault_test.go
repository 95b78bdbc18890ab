package index_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"provd/index"
	"provd/index/indextest"
)

// Every file operation of every change is made to fail: alone, and with all
// that follow it, as on a full disk or in a process that has died.
func TestEachFileOperationMayFail(t *testing.T) {
	seed := indextest.New(t, article(3, 1))
	must(seed.Forget(t.Context(), byID("a3")))(t)
	indextest.Ingest(t, seed, append(articles(0, 3, 1), article(2, 2))...) // a replaced version is work for compact
	must(seed.Search(t.Context(), index.SearchQuery{Text: "tide"}))(t)
	inputs := index.IngestOptions{Inputs: func() []index.Input { return []index.Input{{Path: "news.jsonl"}} }}
	second := func(_ any, err error) error { return err }

	for name, change := range map[string]func(context.Context, *index.Local) error{
		"ingest": func(ctx context.Context, db *index.Local) error {
			return second(db.Ingest(ctx, index.Stream(articles(2, 6, 3)...), inputs))
		},
		"forget":   func(ctx context.Context, db *index.Local) error { return second(db.Forget(ctx, byID("a2"))) },
		"restrict": func(ctx context.Context, db *index.Local) error { return second(db.Restrict(ctx, byID("a1"))) },
		"compact":  func(ctx context.Context, db *index.Local) error { return second(db.Compact(ctx)) },
		"reindex":  func(ctx context.Context, db *index.Local) error { return second(db.Reindex(ctx)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			done := reopen(t, copyDatabase(t, seed.Folder()), index.Options{NoModel: true})
			check(t, change(t.Context(), done))
			before, after := stats(t, seed).Fingerprint, stats(t, done).Fingerprint

			eachFault(func(fault func(operation, path string) error, what func() string) {
				dir := copyDatabase(t, seed.Folder())
				faulty := must(index.OpenFaulty(t.Context(), dir, index.Options{NoModel: true}, fault))(t)
				err := change(t.Context(), faulty)
				check(t, faulty.Close())
				if err != nil && !errors.Is(err, syscall.ENOSPC) {
					t.Fatalf("%s: the cause is lost: %v", what(), err)
				}
				db := reopen(t, dir, index.Options{NoModel: true})
				verify(t, db)
				if got := stats(t, db).Fingerprint; got != after && (err == nil || got != before) {
					t.Fatalf("%s: after error %v there are %v", what(), err, slices.Sorted(maps.Keys(texts(t, db))))
				}
				if err != nil {
					check(t, change(t.Context(), db))
				}
				if name == "forget" {
					equal(t, what(), len(filesHolding(t, dir, "number2")), 0)
				}
				equal(t, what(), outcomes(indextest.Ingest(t, db, article(0, 1), article(3, 1))), [5]int{2: 1, 3: 1})
				equal(t, what(), stats(t, db).Fingerprint, after)
				equal(t, what(), maps.Equal(texts(t, db), texts(t, done)), true)
			})
		})
	}
}

// eachFault calls try for the first operation, the second and so on, until a try meets no fault.
func eachFault(try func(fault func(operation, path string) error, what func() string)) {
	for _, lasting := range []bool{false, true} {
		for n, failed := 1, "start"; failed != ""; n++ {
			seen := 0
			failed = ""
			try(func(operation, path string) error {
				if seen++; seen == n {
					failed = operation + " " + filepath.Base(path)
				} else if seen < n || !lasting {
					return nil
				}
				return syscall.ENOSPC
			}, func() string { return fmt.Sprintf("operation %d (%s), lasting %v", n, failed, lasting) })
		}
	}
}

func TestCreationMayFail(t *testing.T) {
	eachFault(func(fault func(operation, path string) error, _ func() string) {
		dir, options := filepath.Join(t.TempDir(), "db"), index.Options{Create: true, NoModel: true}
		if db, err := index.OpenFaulty(t.Context(), dir, options, fault); err == nil {
			check(t, db.Close())
		}
		verify(t, reopen(t, dir, options))
	})
}

func TestFailedBackupIsNotTakenForOne(t *testing.T) {
	seed := indextest.New(t, articles(0, 3, 1)...)
	check(t, seed.State().Apply(t.Context(), index.Change{Key: "key", Value: []byte("kept")}))
	eachFault(func(fault func(operation, path string) error, what func() string) {
		db := must(index.OpenFaulty(t.Context(), seed.Folder(), index.Options{}, fault))(t)
		dir := filepath.Join(t.TempDir(), "backup")
		_, err := db.Backup(t.Context(), dir)
		check(t, db.Close())
		if _, missing := os.Stat(filepath.Join(dir, "manifest")); err == nil || missing == nil {
			backup := reopen(t, dir, index.Options{})
			equal(t, what(), len(texts(t, backup)), 3)
			equal(t, what(), string(must(backup.State().Get(t.Context(), "key"))(t)), "kept")
		}
	})
	verify(t, seed)
}
