package export_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"provd/attribution"
	"provd/curate/curatetest"
	"provd/curate/dedup"
	"provd/curate/export"
	"provd/document"
	"provd/index"
	"provd/index/indextest"
	"provd/ingest"
	"provd/privacy"
)

var doc = curatetest.Doc

func tiered(tier document.Tier, d document.Document) document.Document {
	d.Tier = tier
	return d
}

func collect(t *testing.T, stream func(func(document.Document, error) bool)) (docs []document.Document) {
	t.Helper()
	for d, err := range stream {
		if err != nil {
			t.Fatal(err)
		}
		docs = append(docs, d)
	}
	return docs
}

// write exports to a file of the name in options, checks that the manifest adds up, and reads the file back.
func write(t *testing.T, db index.Database, options export.Options) (*export.Manifest, []document.Document) {
	t.Helper()
	options.Path = filepath.Join(t.TempDir(), "out"+options.Path)
	m, err := export.Write(t.Context(), db, options)
	if err != nil {
		t.Fatal(err)
	}
	sum := m.Exported
	for _, removal := range m.Removed {
		sum.Documents, sum.Words = sum.Documents+removal.Documents, sum.Words+removal.Words
	}
	data, err := os.ReadFile(options.Path)
	if err != nil || sum != m.Corpus || m.Files[0].SHA256 != fmt.Sprintf("%x", sha256.Sum256(data)) {
		t.Fatalf("the manifest is wrong: %+v, %v", m, err)
	}
	return m, collect(t, ingest.Read(t.Context(), []string{options.Path}, ingest.Options{}))
}

func ids(docs []document.Document) string {
	var list []string
	for _, d := range docs {
		list = append(list, d.ID)
	}
	return strings.Join(list, " ")
}

func removed(m *export.Manifest) string {
	var list []string
	for _, removal := range m.Removed {
		list = append(list, fmt.Sprint(removal.Rule, " ", removal.Documents))
	}
	return strings.Join(list, ", ")
}

func TestAPlainExportIngestsToTheSameCorpus(t *testing.T) {
	const records = `{"id": 1, "text": "\ufeff  Line one\r\n\u0000<b>\u2028 e\u0301 😀 \\n \"quoted\"\n\n"}
{"id": "2", "source": "news", "url": "https://example.org/a?b=1&c", "text": "x", "title": "T", "authors": ["Harbour Desk", "Night Desk"], "date": "May 2019", "license": "https://creativecommons.org/licenses/by/4.0/", "timestamp": "2021-02-03T04:05:06Z"}
{"text": "? !", "license": "ask first", "background": true}`
	first := collect(t, ingest.ReadBytes(t.Context(), "a.jsonl", []byte(records), ingest.Options{}))
	first = append(first, collect(t, ingest.ReadBytes(t.Context(), "b.jsonl", []byte(`{"id": 1, "text": "The same id in another file"}`), ingest.Options{}))...)
	posted, err := ingest.FromJSON([]byte(`{"id": 1, "text": "The same id in no file"}`), ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	first = append(first, posted)
	db := indextest.New(t, first...)
	for _, extension := range []string{".jsonl", ".jsonl.gz", ".jsonl.zst", ".parquet"} {
		for _, goldfish := range []int{0, 2} {
			_, again := write(t, db, export.Options{Path: extension, Goldfish: goldfish})
			again[1].File, again[1].Line = first[1].File, first[1].Line // no part of its identity
			if !reflect.DeepEqual(again, first) {
				t.Errorf("%s gives\n%+v, want\n%+v", extension, again, first)
			}
		}
	}
}

func TestEachRuleCountsWhatItRemoves(t *testing.T) {
	w := curatetest.NewWriter(1)
	text, question := w.Text(200), w.Text(30)
	free := func(id, date, text string) document.Document { return tiered(document.Permissive, doc(id, date, text)) }
	elsewhere, byOthers := free("elsewhere", "2020", w.Text(9)), free("by-others", "2020", w.Text(9))
	elsewhere.URL, byOthers.Publisher = "https://example.net/", "Night Desk"
	db := indextest.New(t, free("copy", "2021", w.Edit(text, 0.05)), free("work", "2020", text), free("too-early", "1999", text),
		free("leak", "2020", w.Text(50)+" "+w.Reformat(question)), doc("unlicensed", "2020", w.Text(9)), elsewhere, byOthers,
		free("restricted", "2020", w.Text(9)), free("forgotten", "2020", w.Text(9)))
	_, err1 := db.Restrict(t.Context(), index.Request{Selector: index.Selector{IDs: []string{"restricted"}}})
	_, err2 := db.Forget(t.Context(), index.Request{Selector: index.Selector{IDs: []string{"forgotten"}}})
	benchmark, err3 := readBenchmark(t, `{"question": "`+question+`"}`)
	if err := errors.Join(err1, err2, err3); err != nil {
		t.Fatal(err)
	}
	m, docs := write(t, db, export.Options{Path: ".jsonl", Benchmark: benchmark, DropDuplicates: dedup.Near, Filter: attribution.Filter{
		Tiers: []document.Tier{document.Permissive, document.OptedOut}, Publishers: []string{"example.org"}, Domains: []string{"example.org"}, Since: "2000",
	}})
	const want = "opted-out 1, tier 1, publisher 1, domain 1, date 1, benchmark 1, barred-origin 0, duplicates 1"
	if ids(docs) != "work" || removed(m) != want || m.Forgotten != 1 {
		t.Errorf("kept %s; removed %s; %d forgotten", ids(docs), removed(m), m.Forgotten)
	}
}

func TestACopyDoesNotLetABarredWorkIn(t *testing.T) {
	w := curatetest.NewWriter(2)
	a, b, c := w.Text(100), w.Text(100), w.Text(100)
	free := func(id, date, text string) document.Document {
		return tiered(document.PublicDomain, doc(id, date, text))
	}
	db := indextest.New(t,
		tiered(document.Reserved, doc("reserved", "2001", a)), free("copy-a", "2002", a),
		free("opted-out", "2001", b), free("copy-b", "2002", b),
		free("free", "1850", c), tiered(document.Reserved, doc("reprint", "2002", c)))
	if _, err := db.Restrict(t.Context(), index.Request{Selector: index.Selector{IDs: []string{"opted-out"}}}); err != nil {
		t.Fatal(err)
	}
	m, docs := write(t, db, export.Options{Path: ".jsonl", DropDuplicates: dedup.Near, Filter: attribution.Filter{Tiers: []document.Tier{document.PublicDomain}}})
	if ids(docs) != "free" || removed(m) != "opted-out 1, tier 2, barred-origin 2, duplicates 0" {
		t.Errorf("kept %s; removed %s", ids(docs), removed(m))
	}
}

func TestRepeatsAreCutAndPersonalDataMasked(t *testing.T) {
	passage := curatetest.NewWriter(3).Text(60) + " mail desk"
	signed := doc("middle", "2003", "Before it.\n"+passage+"@example.org after it, or night@example.org.")
	signed.Author = "Harbour Desk <desk@example.org>"
	db := indextest.New(t, doc("filtered", "1990", passage), doc("first", "2001", passage+" too."), signed,
		doc("opening", "2004", "“"+passage+".” So it ends."), doc("nothing-else", "2005", passage+"!"))
	m, docs := write(t, db, export.Options{Path: ".jsonl", CutRepeats: true, MaskPersonal: true, Filter: attribution.Filter{Since: "2000"}})
	var texts []string
	for _, d := range docs {
		texts = append(texts, d.Text)
	}
	if want := []string{passage + " too.", "Before it.\n\n[email] after it, or [email].", "So it ends."}; !slices.Equal(texts, want) {
		t.Errorf("got %q", texts)
	}
	if docs[1].Author != "Harbour Desk <[email]>" || m.Masked[privacy.Email] != 3 || m.PassagesCut != 3 || !strings.HasSuffix(removed(m), "repeated-passages 1") {
		t.Errorf("got %+v by %s", m, docs[1].Author)
	}
}

func TestAnInterruptedExportLeavesTheOldFileAlone(t *testing.T) {
	db := indextest.New(t, doc("a", "", "one"), doc("b", "", "two"))
	path := filepath.Join(t.TempDir(), "out.jsonl")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := export.Write(ctx, db, export.Options{Path: path, CutRepeats: true, Progress: func(_, _ int64) { cancel() }})
	data, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, context.Canceled) || string(data) != "old" || len(files) != 1 {
		t.Errorf("%v; left %q and %v", err, data, files)
	}
}
