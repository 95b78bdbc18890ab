package ingest_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"provd/document"
	"provd/ingest"
)

func Example() {
	corpus := `{"id": 7, "text": "The ferry leaves at nine.", "url": "https://news.example.org/7", "license": "CC BY 4.0"}
{"body": "No text field here."}`
	for d, err := range ingest.Read(context.Background(), []string{"-"}, ingest.Options{Stdin: strings.NewReader(corpus)}) {
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(d.ID, d.Publisher, d.License, d.Tier)
	}
	// Output:
	// 7 example.org CC-BY-4.0 attribution
	// -:2: no text field; found "body": pass --field text=body
}

// collect returns a stream's items and rejections, and fails on any other error.
func collect[T any](t *testing.T, stream iter.Seq2[T, error]) (items []T, rejections []string) {
	t.Helper()
	for item, err := range stream {
		if _, rejected := errors.AsType[*ingest.RecordError](err); rejected {
			rejections = append(rejections, err.Error())
		} else if err != nil {
			t.Fatal(err)
		} else {
			items = append(items, item)
		}
	}
	return items, rejections
}

// read returns the documents of a clean file, without their place in it.
func read(t *testing.T, name, content string) []document.Document {
	t.Helper()
	docs, rejections := collect(t, ingest.ReadBytes(t.Context(), name, []byte(content), ingest.Options{
		Warn: func(err *ingest.RecordError) { t.Error(err) },
	}))
	if len(rejections) > 0 {
		t.Fatal(rejections)
	}
	for i := range docs {
		docs[i].File, docs[i].Line = "", 0
	}
	return docs
}

// folder writes files, given as names and contents in turn, and returns their folder.
func folder(t *testing.T, files ...string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(file[1]), 0o600))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func texts(docs []document.Document) string {
	var all []string
	for _, d := range docs {
		all = append(all, d.Text)
	}
	return strings.Join(all, "|")
}

func numbered(count int) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"id": %d, "text": "%s"}`+"\n", i+1, strings.Repeat("tide ", 1+i%90))
	}
	return lines.String()
}

func TestOrderLinesAndHooks(t *testing.T) {
	const count = 10_000
	content := numbered(count)
	dir := folder(t, "a.jsonl", content, "b.jsonl.zst", zstded(t, content+"oops\n"))
	var files []ingest.File
	var seen int
	var position, total int64
	opts := ingest.Options{
		Progress: func(read, all int64) {
			if read < position {
				t.Errorf("progress went back from %d to %d", position, read)
			}
			position, total = read, all
		},
		FileDone: func(f ingest.File) {
			if files = append(files, f); seen != len(files)*count {
				t.Errorf("%s was done after %d documents", f.Path, seen)
			}
		},
	}
	for d, err := range ingest.Read(t.Context(), []string{dir}, opts) {
		if err != nil {
			continue
		}
		if want := seen%count + 1; d.Line != want || d.ID != fmt.Sprint(want) {
			t.Fatalf("document %d has id %s and line %d", seen, d.ID, d.Line)
		}
		seen++
	}
	if len(files) != 2 || position != total || total != files[0].Size+files[1].Size {
		t.Fatalf("read %d of %d bytes in %+v", position, total, files)
	}
	for i, f := range files {
		stored, err := os.ReadFile(f.Path)
		must(t, err)
		if f.SHA256 != fmt.Sprintf("%x", sha256.Sum256(stored)) || f.Documents != count || f.Rejected != i {
			t.Errorf("wrong account: %+v", f)
		}
	}
}

func TestKnownFilesAreSkippedOnlyIfNothingChanged(t *testing.T) {
	dir := folder(t, "a.txt", "one", "b.txt", "two", "c.jsonl", `{"text": "three"}`+"\noops")
	accounts := map[string]ingest.File{}
	opts := ingest.Options{
		FileDone: func(f ingest.File) { accounts[f.Path] = f },
		Known:    func(path string) (ingest.File, bool) { f, ok := accounts[path]; return f, ok },
	}
	expect := func(want string) {
		t.Helper()
		if docs, _ := collect(t, ingest.Read(t.Context(), []string{dir}, opts)); texts(docs) != want {
			t.Errorf("read %q, want %q", texts(docs), want)
		}
	}
	expect("one|two|three")
	expect("three")
	must(t, os.WriteFile(filepath.Join(dir, "b.txt"), []byte("TWO"), 0o600))
	expect("TWO|three")
	opts.License = "MIT"
	expect("one|TWO|three")
}

func TestFolders(t *testing.T) {
	dir := folder(t, "b.txt", "b", "a/z.go", "z", ".git/config", "hidden", "a/photo.JPG", "\x00", "out/x.txt", "excluded",
		"old/manifest", "provd", "old/notes.txt", "database")
	t.Chdir(filepath.Join(dir, "a"))
	_ = os.Symlink(dir, "loop") // where links are allowed
	opts := ingest.Options{Exclude: []string{"../out"}}
	docs, rejections := collect(t, ingest.Read(t.Context(), []string{"..", "../b.txt", dir}, opts))
	if path := filepath.Join(dir, "b.txt"); texts(docs) != "z|b" || rejections != nil || docs[1].File != path || docs[1].ID != path {
		t.Errorf("read %+v, %q", docs, rejections)
	}
	for index, want := range []string{"z", "b"} {
		opts.Shard = ingest.Shard{Index: index, Count: 2}
		if docs, _ := collect(t, ingest.Read(t.Context(), []string{dir}, opts)); texts(docs) != want {
			t.Errorf("shard %d has %q", index, texts(docs))
		}
	}
}

func TestWrongArgumentsEndTheStreamBeforeAnyDocument(t *testing.T) {
	dir := folder(t, "a.txt", "a")
	for want, stream := range map[string]iter.Seq2[document.Document, error]{
		"missing.txt":     ingest.Read(t.Context(), []string{dir, "missing.txt"}, ingest.Options{}),
		`no field "body"`: ingest.Read(t.Context(), []string{dir}, ingest.Options{Fields: map[string]string{"body": "text"}}),
		"no shard":        ingest.Read(t.Context(), []string{dir}, ingest.Options{Shard: ingest.Shard{Index: 2, Count: 2}}),
	} {
		var errs []error
		for _, err := range stream {
			errs = append(errs, err)
		}
		if len(errs) != 1 || !strings.Contains(fmt.Sprint(errs), want) || errors.As(errs[0], new(*ingest.RecordError)) {
			t.Errorf("got %v, want one fatal error with %q", errs, want)
		}
	}
}

func TestStoppingLeavesNothingRunning(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	content := []byte(numbered(30_000))
	for _, err := range ingest.ReadBytes(t.Context(), "a.jsonl", content, ingest.Options{}) {
		must(t, err)
		break
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stalled, writer := io.Pipe()
	defer writer.Close()
	var last error
	opts := ingest.Options{Stdin: io.MultiReader(bytes.NewReader(content), stalled), FileDone: func(ingest.File) { t.Error("a cancelled file was done") }}
	for _, last = range ingest.Read(ctx, []string{"-"}, opts) {
		cancel()
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("the stream ended with %v", last)
	}
}
