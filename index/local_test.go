package index_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"provd/document"
	"provd/index"
	"provd/index/indextest"
)

func Example() {
	ctx := context.Background()
	db, err := index.OpenScratch(ctx, index.Options{NoModel: true})
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	tides := document.Document{Meta: document.Meta{ID: "tides", URL: "https://example.org/tides"}, Text: "High water is at noon."}
	first, _ := db.Ingest(ctx, index.Stream(tides), index.IngestOptions{})
	_, _ = db.Forget(ctx, index.Request{Selector: index.Selector{Domains: []string{"example.org"}}})
	again, _ := db.Ingest(ctx, index.Stream(tides), index.IngestOptions{})
	fmt.Println(first.Added, "added, then", again.Blocked, "blocked")
	// Output: 1 added, then 1 blocked
}

func TestOpenRefuses(t *testing.T) {
	dir := t.TempDir()
	_, err := index.Open(t.Context(), filepath.Join(dir, "absent"), index.Options{})
	equal(t, "a missing database", errors.Is(err, index.ErrNoDatabase), true)
	check(t, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o600))
	for _, path := range []string{dir, filepath.Join(dir, "notes.txt")} {
		_, err = index.Open(t.Context(), path, index.Options{Create: true})
		equal(t, "someone's files", errors.Is(err, index.ErrNoDatabase), true)
	}
	equal(t, "files made", len(must(os.ReadDir(dir))(t)), 1)

	db := indextest.New(t)
	path := filepath.Join(db.Folder(), "manifest")
	check(t, os.WriteFile(path, bytes.Replace(must(os.ReadFile(path))(t), []byte("provd 1 "), []byte("provd 2 "), 1), 0o600))
	_, err = db.Stats(t.Context())
	equal(t, "a newer format", errors.Is(err, index.ErrTooNew), true)
}

func TestScratchLeavesNothing(t *testing.T) {
	db := must(index.OpenScratch(t.Context(), index.Options{NoModel: true}))(t)
	indextest.Ingest(t, db, articles(0, 3, 1)...)
	equal(t, "again", outcomes(indextest.Ingest(t, db, article(0, 1), article(1, 2))), [5]int{1: 1, 2: 1})
	check(t, db.Close())
	_, err := os.Stat(db.Folder())
	equal(t, "removed", errors.Is(err, os.ErrNotExist), true)
}

func TestOtherProcessesWorkWhileOneServes(t *testing.T) {
	// The folder is deeper than a socket's path may be long.
	dir := filepath.Join(t.TempDir(), strings.Repeat("deep", 30), "db")
	var heard sync.Map
	purge := func(who string) func(context.Context, index.Database, []document.Meta) error {
		return func(ctx context.Context, db index.Database, erased []document.Meta) error {
			heard.Store(erased[0].ID, who)
			return db.State().Apply(ctx, index.Change{Key: "usage/" + index.Key(&erased[0]), Delete: true})
		}
	}
	server := reopen(t, dir, index.Options{Create: true, NoModel: true, Serve: true, Purge: purge("server")})
	command := reopen(t, dir, index.Options{NoModel: true, Purge: purge("command")})
	if runtime.GOOS != "windows" {
		equal(t, "who may reach the socket", must(os.Stat(filepath.Join(dir, "serve")))(t).Mode().Perm(), 0o700)
	}
	_, err := index.Open(t.Context(), dir, index.Options{Serve: true})
	equal(t, "a second server is refused", err != nil && strings.Contains(err.Error(), "already"), true)

	docs := articles(0, 3, 1)
	indextest.Ingest(t, command, docs...)
	equal(t, "the server sees the ingest", len(texts(t, server)), 3)
	var adding sync.WaitGroup
	for i := range 30 {
		adding.Go(func() {
			state := []index.State{server.State(), command.State()}[i%2]
			check(t, state.Apply(t.Context(), index.Change{Key: "usage/" + index.Key(&docs[i%3].Meta), Add: 2}))
		})
	}
	adding.Wait()
	must(command.Forget(t.Context(), byID("a0")))(t)
	equal(t, "the server sees the forget", count(t, server, "number0"), 0)
	verify(t, command)

	backup := must(command.Backup(t.Context(), filepath.Join(t.TempDir(), "backup")))(t)
	check(t, server.Close())
	must(command.Forget(t.Context(), byID("a1")))(t)
	for id, want := range map[string]any{"a0": "server", "a1": "command"} {
		who, _ := heard.Load(id)
		equal(t, "who purged "+id, who, want)
	}
	usage := must(command.State().Scan(t.Context(), "usage/"))(t)
	equal(t, "usage", fmt.Sprintf("%s", usage), fmt.Sprintf("[{usage/%s 20}]", index.Key(&docs[2].Meta)))
	equal(t, "a missing key", must(command.State().Get(t.Context(), "usage"))(t) == nil, true)

	restored := reopen(t, backup.Folder, index.Options{NoModel: true})
	verify(t, restored)
	equal(t, "usage in the backup", len(must(restored.State().Scan(t.Context(), "usage/"))(t)), 2)
	equal(t, "documents and blocks in the backup", outcomes(indextest.Ingest(t, restored, docs...)), [5]int{2: 2, 3: 1})
}

func TestBackupIsConsistentDuringWrites(t *testing.T) {
	db := indextest.New(t, articles(0, 5, 0)...)
	var writing sync.WaitGroup
	writing.Go(func() {
		for version := range 10 {
			indextest.Ingest(t, db, articles(0, 5, version)...)
		}
	})
	for range 10 {
		backup := reopen(t, must(db.Backup(t.Context(), t.TempDir()))(t).Folder, index.Options{})
		versions := map[string]int{}
		for text := range maps.Values(texts(t, backup)) {
			_, version, _ := strings.Cut(text, "version")
			versions[version]++
		}
		equal(t, "documents by version", fmt.Sprint(slices.Collect(maps.Values(versions))), "[5]")
	}
	writing.Wait()
	for _, dir := range []string{db.Folder(), filepath.Join(db.Folder(), "backup")} {
		_, err := db.Backup(t.Context(), dir)
		equal(t, "refused", err != nil, true)
	}
	verify(t, db)
}
