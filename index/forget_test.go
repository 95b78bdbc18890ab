package index_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"provd/document"
	"provd/index"
	"provd/index/indextest"
)

// filesHolding returns the files below a folder that hold a word, as it is or in a zstd frame.
func filesHolding(tb testing.TB, dir, word string) (names []string) {
	tb.Helper()
	decoder := must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(1)))(tb)
	defer decoder.Close()
	holds := func(data []byte) bool { return bytes.Contains(bytes.ToLower(data), []byte(word)) }
	check(tb, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data := must(os.ReadFile(path))(tb)
		for blank := make([]byte, 4096); bytes.HasSuffix(data, blank); { // a killed Badger leaves megabytes of zeros
			data = data[:len(data)-len(blank)+64]
		}
		found := holds(data)
		for at := 0; !found && at < len(data); at++ {
			if !bytes.HasPrefix(data[at:], []byte("\x28\xb5\x2f\xfd")) {
				continue
			}
			check(tb, decoder.Reset(bytes.NewReader(data[at:])))
			frame, _ := io.ReadAll(decoder) // it ends in an error where the frames do
			found = holds(frame)
		}
		if found {
			names = append(names, path)
		}
		return nil
	}))
	return names
}

func TestForgetLeavesNoTrace(t *testing.T) {
	secrets := []string{"zqxtext", "zqxearlier", "zqxtitle", "zqxurl", "zqxfile"}
	doc := document.Document{
		Meta: document.Meta{ID: "s", URL: "https://example.org/zqxurl", Title: "Zqxtitle", Publisher: "Old Name", File: "zqxfile.txt"},
		Text: "An zqxearlier draft.",
	}
	ingest := func(db index.Database, docs ...document.Document) index.IngestReceipt {
		inputs := func() []index.Input { return []index.Input{{Path: doc.File, Documents: 1}} }
		return must(db.Ingest(t.Context(), index.Stream(docs...), index.IngestOptions{Inputs: inputs}))(t)
	}
	// The earlier version stays in a segment too large to be merged with the later.
	long := article(0, 1)
	long.Text = strings.Repeat("words ", 200_000)
	db := indextest.New(t, long, doc)
	doc.Text, doc.Publisher = "The zqxtext of the work.", "New Name"
	ingest(db, doc, article(1, 1))
	must(db.Restrict(t.Context(), index.Request{Selector: index.Selector{URLs: []string{doc.URL}}}))(t)
	equal(t, "hits before", must(db.Search(t.Context(), index.SearchQuery{Text: "zqxtitle"}))(t).Total, 1)
	equal(t, "segments", stats(t, db).Segments, 2)
	for _, secret := range secrets {
		equal(t, secret+" can be seen before", len(filesHolding(t, db.Folder(), secret)) > 0, true)
	}

	request := index.Request{Selector: index.Selector{Publishers: []string{"new name"}}, DryRun: true}
	equal(t, "dry run", must(db.Forget(t.Context(), request))(t).Documents, 1)
	equal(t, "after a dry run", count(t, db, "zqxtext"), 1)
	request.DryRun = false
	receipt := must(db.Forget(t.Context(), request))(t)
	equal(t, "erased", receipt.Sample[0].URL, doc.URL)
	equal(t, "search indexes, whose terms cannot be seen", len(must(os.ReadDir(filepath.Join(db.Folder(), "search")))(t)), 0)
	equal(t, "ingested again", outcomes(ingest(db, doc)), [5]int{3: 1})

	equal(t, "hits after", must(db.Search(t.Context(), index.SearchQuery{Text: "zqxtitle"}))(t).Total, 0)
	for _, secret := range secrets {
		equal(t, "files with "+secret, strings.Join(filesHolding(t, db.Folder(), secret), " "), "")
	}
	equal(t, "others", len(texts(t, db)), 2)
	equal(t, "forgotten", stats(t, db).Forgotten, 1)
	verify(t, db)
}

func TestAForgottenFileStaysOutOfAMovedFolder(t *testing.T) {
	file := func(path, text string) document.Document {
		return document.Document{Meta: document.Meta{ID: path, File: path}, Text: text}
	}
	db := indextest.New(t, file("/old/diary.txt", "apples"))
	must(db.Forget(t.Context(), byID("/old/diary.txt")))(t)
	equal(t, "moved", outcomes(indextest.Ingest(t, db, file("/new/diary.txt", "apples"))), [5]int{3: 1})
	equal(t, "another file of that name", outcomes(indextest.Ingest(t, db, file("/other/diary.txt", "beans"))), [5]int{1})
}

func TestBlocks(t *testing.T) {
	loose := document.Document{Meta: document.Meta{ID: "1", File: "a"}, Text: "apples"}
	db := indextest.New(t, loose, article(0, 1), article(1, 1))
	must(db.Forget(t.Context(), index.Request{Selector: index.Selector{IDs: []string{"1"}, Domains: []string{"site0.example"}}}))(t)

	moved, edited, unrelated, later := loose, loose, loose, article(3, 1)
	moved.File, moved.License = "moved", "MIT"
	edited.Text = "apples, edited"
	unrelated.File, unrelated.Text = "b", "beans"
	later.URL = "http://News.Site0.example/new"
	equal(t, "kept out", outcomes(indextest.Ingest(t, db, moved, edited, later, article(0, 2))), [5]int{3: 4})
	equal(t, "another file's use of the id", outcomes(indextest.Ingest(t, db, unrelated)), [5]int{1})

	receipt := must(db.Forget(t.Context(), index.Request{Selector: byID("a0").Selector, Lift: true}))(t)
	equal(t, "a lift that is not enough says so", strings.Contains(strings.Join(receipt.Notes, " "), "still keeps out 1"), true)
	must(db.Forget(t.Context(), index.Request{Selector: index.Selector{Domains: []string{"site0.example"}}, Lift: true}))(t)
	equal(t, "lifted", outcomes(indextest.Ingest(t, db, later, article(0, 1), moved)), [5]int{0: 2, 3: 1})
}

func TestForgetEverything(t *testing.T) {
	db := indextest.New(t, article(0, 1))
	must(db.Forget(t.Context(), byID("a0")))(t)
	equal(t, "segments", stats(t, db).Segments, 0)
	equal(t, "count", count(t, db, "ferry"), 0)
	verify(t, db)
}

func TestSelectorsThatNameNothingAreRefused(t *testing.T) {
	db := indextest.New(t, article(0, 1))
	for _, selector := range []index.Selector{{}, {Source: "s"}, {IDs: []string{""}}, {Publishers: []string{" "}}, {Domains: []string{"example"}}} {
		for _, change := range []func(context.Context, index.Request) (index.Receipt, error){db.Forget, db.Restrict} {
			_, err := change(t.Context(), index.Request{Selector: selector})
			equal(t, "refused", errors.Is(err, index.ErrInvalid), true)
		}
	}
}

func TestFind(t *testing.T) {
	docs := articles(0, 6, 1)
	docs[5].ID, docs[5].Collection, docs[5].Publisher = "a4", "wire", "Café Straße"
	for _, serve := range []bool{false, true} {
		snapshot := indextest.Snapshot(t, indextest.Open(t, index.Options{NoModel: true, Serve: serve}, docs...))
		for _, test := range []struct {
			selector index.Selector
			want     string
		}{
			{index.Selector{}, "012345"},
			{index.Selector{IDs: []string{"a4", "a0"}}, "045"},
			{index.Selector{IDs: []string{"a4"}, Source: "wire"}, "5"},
			{index.Selector{URLs: []string{"www.SITE1.example/1/"}}, "1"},
			{index.Selector{Domains: []string{"https://site2.example/"}}, "25"},
			{index.Selector{Domains: []string{"ite2.example"}}, ""},
			{index.Selector{Publishers: []string{"CAFE\u0301  STRASSE", "desk 1"}}, "135"},
			{index.Selector{Keys: []string{index.Key(&docs[3].Meta), "no key"}}, "3"},
		} {
			got := ""
			for entry, err := range snapshot.Find(t.Context(), test.selector) {
				check(t, err)
				got += strings.TrimPrefix(entry.Title, "Tide table ")
			}
			equal(t, "found", got, test.want)
		}
	}
}

func TestRestrict(t *testing.T) {
	db := indextest.New(t, articles(0, 3, 1)...)
	before := stats(t, db).Fingerprint
	request := index.Request{Selector: index.Selector{IDs: []string{"a1"}, Domains: []string{"site0.example"}}, DryRun: true}
	equal(t, "dry run", must(db.Restrict(t.Context(), request))(t).Documents, 2)
	equal(t, "opt-outs after a dry run", indextest.Snapshot(t, db).HasOptOuts(), false)
	request.DryRun = false
	must(db.Restrict(t.Context(), request))(t)
	equal(t, "the fingerprint changes", stats(t, db).Fingerprint != before, true)

	indextest.Ingest(t, db, article(1, 2), article(3, 1))
	must(db.Compact(t.Context()))(t)
	equal(t, "with an update and a later document", stats(t, db).OptedOut, 3)
	equal(t, "still matched", count(t, db, "number3"), 1)
	equal(t, "tier", must(index.Get(t.Context(), indextest.Snapshot(t, db), byID("a3").Selector))(t).Tier, document.OptedOut)

	receipt := must(db.Restrict(t.Context(), index.Request{Selector: byID("a0", "a1").Selector, Lift: true}))(t)
	equal(t, "freed, and notes", [2]int{receipt.Documents, len(receipt.Notes)}, [2]int{1, 1})
	request.Lift = true
	equal(t, "freed", must(db.Restrict(t.Context(), request))(t).Documents, 2)
	equal(t, "its own tier again", must(index.Get(t.Context(), indextest.Snapshot(t, db), byID("a3").Selector))(t).Tier, document.Attribution)
}
