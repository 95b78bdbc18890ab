package main

import (
	"path/filepath"
	"strings"
	"testing"

	"provd/document"
	"provd/words"
)

const seedCorpus = "../../examples/corpus.jsonl"

func documentsOf(t *testing.T, path string) []document.Document {
	t.Helper()
	var docs []document.Document
	if err := eachDocument(t.Context(), path, func(doc *document.Document) error {
		docs = append(docs, *doc)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return docs
}

func generated(t *testing.T, args ...string) []document.Document {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out.jsonl")
	if err := newApp().RunContext(t.Context(), append(append([]string{"provd-bench"}, args...), seedCorpus, out)); err != nil {
		t.Fatal(err)
	}
	return documentsOf(t, out)
}

// grams returns the distinct runs of n words in some documents.
func grams(docs []document.Document, n int) map[string]bool {
	set := map[string]bool{}
	for _, doc := range docs {
		keys := words.Split(doc.Text).Keys
		for i := 0; i+n <= len(keys); i++ {
			set[strings.Join(keys[i:i+n], " ")] = true
		}
	}
	return set
}

func TestGrownCorpusKeepsItsSeedAndReallyDiffers(t *testing.T) {
	seed, all := documentsOf(t, seedCorpus), generated(t, "grow", "--times", "10")
	if len(all) != 10*len(seed) {
		t.Fatalf("%d documents from %d", len(all), len(seed))
	}
	for i, want := range seed {
		got := all[i]
		if got.File = want.File; got != want {
			t.Errorf("seed document %s became %+v", want.ID, got.Meta)
		}
	}
	if before, after := len(grams(seed, 1)), len(grams(all, 1)); after < before*5/4 {
		t.Errorf("the vocabulary grew only from %d to %d", before, after)
	}
	if before, after := len(grams(seed, 12)), len(grams(all, 12)); after < 9*before {
		t.Errorf("distinct runs of 12 words grew only from %d to %d", before, after)
	}
}

func TestShortCorpusHasTheDocumentsAskedFor(t *testing.T) {
	added := generated(t, "short", "--documents", "501")[len(documentsOf(t, seedCorpus)):]
	if len(added) != 501 {
		t.Fatalf("%d documents were added", len(added))
	}
	for _, doc := range added {
		if n := len(words.Split(doc.Text).Keys); n < shortestPost || n > longestPost {
			t.Errorf("%s has %d words", doc.ID, n)
		}
	}
}
