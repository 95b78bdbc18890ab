package qdrant_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"provd/corpus"
	"provd/document"
	"provd/index"
	"provd/index/indextest"
	"provd/index/qdrant"
	"provd/index/qdrant/qdranttest"
	"provd/words"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(t *testing.T, address string, options index.Options) *qdrant.Database {
	t.Helper()
	options.Create, options.NoModel = true, options.Model.Dir == "" && !options.Model.Download
	db, err := qdrant.Open(t.Context(), address, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// backEnd is a subtest, which opens one database again and again, as other processes would.
type backEnd struct {
	t    *testing.T
	open func(index.Options) index.Database
}

// eachBackEnd runs a test of the contract that both back ends keep.
func eachBackEnd(t *testing.T, test func(backEnd)) {
	t.Helper()
	t.Run("embedded", func(t *testing.T) {
		dir := t.TempDir()
		test(backEnd{t, func(options index.Options) index.Database {
			options.Create, options.NoSync, options.NoModel = true, true, options.Model.Dir == "" && !options.Model.Download
			db := must(index.Open(t.Context(), dir, options))
			t.Cleanup(func() { _ = db.Close() })
			return db
		}})
	})
	t.Run("qdrant", func(t *testing.T) {
		address := qdranttest.Address(t)
		test(backEnd{t, func(options index.Options) index.Database { return connect(t, address, options) }})
	})
}

// prose returns n words, a few of them common and most rare, with every kind of gap.
func prose(random *rand.Rand, n int) string {
	var text strings.Builder
	for range n {
		for id := 26 + random.IntN(1+random.IntN(1+random.IntN(30_000))); id > 0; id /= 26 {
			text.WriteByte(byte('a' + id%26))
		}
		text.WriteString([]string{" ", " ", " ", " ", " ", " ", " ", ", ", ". ", "\n", " — ", "” 語"}[random.IntN(12)])
	}
	return text.String()
}

func doc(id, text string) document.Document {
	meta := document.Meta{ID: id, URL: "https://" + id + ".example.org/", Title: "Tide " + id, Publisher: "Harbour Desk", File: "news.jsonl"}
	return document.Document{Meta: meta, Text: text}
}

func docsOf(seed uint64, lengths ...int) (docs []document.Document) {
	random := rand.New(rand.NewPCG(seed, 1))
	for i, n := range lengths {
		docs = append(docs, doc(fmt.Sprintf("d%d-%d", seed, i), "“"+prose(random, n)))
	}
	return docs
}

func queryOf(text string, signals corpus.Signal) corpus.Query {
	return corpus.Query{Words: words.Split(text).Keys, Text: text, Signals: signals}
}

// found returns the ids of the candidates for a text, best first.
func found(t *testing.T, store corpus.Store, text string, signals corpus.Signal) (ids []string) {
	t.Helper()
	for _, c := range must(store.Search(t.Context(), queryOf(text, signals))).Candidates {
		ids = append(ids, must(store.Metas(t.Context(), []corpus.Ref{c.Doc}))[0].ID)
	}
	return ids
}

// checkHolds checks that a database has exactly some documents, and counts n-grams as if it
// had never had others: those of the start of each probe are compared.
func checkHolds(t *testing.T, db index.Database, want []document.Document, probes ...document.Document) {
	t.Helper()
	got, oracle := indextest.Snapshot(t, db), indextest.Snapshot(t, indextest.New(t, want...))
	if got.Summary() != oracle.Summary() || got.Fingerprint() != oracle.Fingerprint() {
		t.Fatalf("got %+v, %.8s; want %+v, %.8s", got.Summary(), got.Fingerprint(), oracle.Summary(), oracle.Fingerprint())
	}
	texts := func(s index.Snapshot) (texts []string) {
		for doc, err := range index.Documents(t.Context(), s, index.Selector{}) {
			texts = append(texts, must(doc, err).ID+doc.Text)
		}
		slices.Sort(texts)
		return texts
	}
	if !slices.Equal(texts(got), texts(oracle)) {
		t.Fatal("the documents differ")
	}
	for _, probe := range slices.Concat(want, probes) {
		query := queryOf(probe.Text[:min(len(probe.Text), 200)], 0)
		if a, b := must(got.Search(t.Context(), query)), must(oracle.Search(t.Context(), query)); !slices.Equal(a.Frequencies, b.Frequencies) {
			t.Fatalf("frequencies of %s: got %v, want %v", probe.ID, a.Frequencies, b.Frequencies)
		}
	}
}
