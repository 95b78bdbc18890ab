package qdrant_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"

	"provd/corpus"
	"provd/document"
	"provd/index"
	"provd/index/indextest"
	"provd/index/qdrant/qdranttest"
)

// The embedded database is the oracle: the same changes must give the same receipts and corpus.
func TestContractRandomChangesAgreeWithEmbedded(t *testing.T) {
	local, remote := indextest.New(t), connect(t, qdranttest.Address(t), index.Options{})
	random, texts := rand.New(rand.NewPCG(7, 7)), docsOf(5, 30, 40, 200)
	for step := range 60 {
		var docs []document.Document
		for range 1 + random.IntN(5) {
			d := doc(fmt.Sprint("n", random.IntN(5)), texts[random.IntN(len(texts))].Text)
			if d.ID < "n2" {
				d.URL, d.File = "", fmt.Sprint(random.IntN(3), ".txt")
			}
			docs = append(docs, d)
		}
		request := index.Request{Selector: index.Selector{Domains: []string{fmt.Sprintf("n%d.example.org", 2+random.IntN(3))}}, Lift: random.IntN(2) == 0}
		outcome := func(db index.Database) []any {
			receipt := indextest.Ingest(t, db, docs...)
			receipt.Words, receipt.TextBytes = 0, 0 // a segment also stores what its own batch supersedes
			change := db.Restrict
			if step%2 == 0 {
				change = db.Forget
			}
			changed, stats := must(change(t.Context(), request)), must(db.Stats(t.Context()))
			return []any{receipt, changed.Documents, changed.Rules, stats.Breakdown, stats.Fingerprint, stats.Forgotten, stats.OptedOut}
		}
		if got, want := outcome(remote), outcome(local); !reflect.DeepEqual(got, want) {
			t.Fatalf("step %d:\n got %+v\nwant %+v", step, got, want)
		}
	}
	must(local.Compact(t.Context()))
	for _, d := range texts {
		query := queryOf(d.Text, 0)
		got, want := must(indextest.Snapshot(t, remote).Search(t.Context(), query)), must(indextest.Snapshot(t, local).Search(t.Context(), query))
		if !slices.Equal(got.Frequencies, want.Frequencies) {
			t.Errorf("frequencies: got %v, want %v", got.Frequencies, want.Frequencies)
		}
	}
}

func TestContractWritersAtOnceStoreEachDocumentOnce(t *testing.T) {
	eachBackEnd(t, func(b backEnd) {
		t, open := b.t, b.open
		docs := docsOf(6, slices.Repeat([]int{150}, 24)...)
		var writers sync.WaitGroup
		added := make([]int, 4)
		for w := range added {
			db := open(index.Options{})
			writers.Go(func() {
				for part := range slices.Chunk(docs[w*3:], 4+w) {
					added[w] += must(db.Ingest(t.Context(), index.Stream(part...), index.IngestOptions{})).Added
				}
			})
		}
		writers.Wait()
		if total := added[0] + added[1] + added[2] + added[3]; total != len(docs) {
			t.Errorf("added %v", added)
		}
		checkHolds(t, open(index.Options{}), docs)
	})
}

func TestContractAForgottenFileStaysOutOfAMovedFolder(t *testing.T) {
	eachBackEnd(t, func(b backEnd) {
		t, db := b.t, b.open(index.Options{})
		file := func(path string) document.Document {
			return document.Document{Meta: document.Meta{ID: path, File: path}, Text: "apples"}
		}
		indextest.Ingest(t, db, file("/old/diary.txt"))
		must(db.Forget(t.Context(), index.Request{Selector: index.Selector{IDs: []string{"/old/diary.txt"}}}))
		if got := indextest.Ingest(t, db, file("/new/diary.txt")); got.Blocked != 1 {
			t.Errorf("ingesting the moved file gave %+v", got)
		}
	})
}

func TestContractForgetErasesBlocksAndPurges(t *testing.T) {
	eachBackEnd(t, func(b backEnd) {
		t, open := b.t, b.open
		var purged []document.Meta
		db := open(index.Options{Purge: func(_ context.Context, _ index.Database, erased []document.Meta) error {
			purged = erased
			return nil
		}})
		docs := docsOf(7, 300, 1500, 80)
		docs[1].File = "secret title.txt"
		inputs := func() []index.Input {
			return []index.Input{{Path: docs[0].File, Settings: "s", Documents: 2}, {Path: docs[1].File, Settings: "s", Documents: 1}}
		}
		must(db.Ingest(t.Context(), index.Stream(docs...), index.IngestOptions{Inputs: inputs}))
		request := index.Request{Selector: index.Selector{IDs: []string{docs[1].ID}}, DryRun: true}
		if got := must(db.Forget(t.Context(), request)); got.Documents != 1 || purged != nil || !slices.Equal(must(db.Inputs(t.Context())), inputs()) {
			t.Errorf("a dry run gave %+v and purged %v", got, purged)
		}
		request.DryRun = false
		must(db.Forget(t.Context(), request))
		checkHolds(t, open(index.Options{}), []document.Document{docs[0], docs[2]}, docs[1])
		if left := must(db.Inputs(t.Context())); len(purged) != 1 || len(left) != 1 || left[0].Settings != "" {
			t.Errorf("purged %v, and left the inputs %v", purged, left)
		}
		if got := indextest.Ingest(t, db, docs...); got.Blocked != 1 || got.Unchanged != 2 {
			t.Errorf("ingesting again gave %+v", got)
		}
		if ids := found(t, indextest.Snapshot(t, db), docs[1].Text[:300], corpus.ExactSpans); len(ids) > 0 {
			t.Errorf("found %v", ids)
		}
	})
}

func TestContractRestrictAndSearch(t *testing.T) {
	eachBackEnd(t, func(b backEnd) {
		t, open := b.t, b.open
		db, docs := open(index.Options{}), docsOf(8, slices.Repeat([]int{3}, 600)...)
		docs[4].Author, docs[5].Title = "Lighthouse Board", "The Lighthouse"
		indextest.Ingest(t, db, docs...)
		must(open(index.Options{}).Restrict(t.Context(), index.Request{Selector: index.Selector{URLs: []string{docs[4].URL}}}))
		got := must(db.Search(t.Context(), index.SearchQuery{Text: "LIGHTHOUSE harbour"}))
		if got.Total != 2 || got.Hits[0].ID != docs[5].ID || got.Hits[1].Tier != document.OptedOut || !indextest.Snapshot(t, db).HasOptOuts() {
			t.Errorf("got %+v", got)
		}
		for query, want := range map[index.SearchQuery]int{{Text: "author:lighthouse"}: 1, {Domain: "example.org"}: 600, {Text: "?"}: 0, {}: 600} {
			if got := must(db.Search(t.Context(), query)); got.Total != want {
				t.Errorf("%+v found %d, want %d", query, got.Total, want)
			}
		}
		if _, err := db.Restrict(t.Context(), index.Request{}); !errors.Is(err, index.ErrInvalid) {
			t.Errorf("an empty request gave %v", err)
		}
	})
}

func TestContractStateIsSharedAndLosesNoAddition(t *testing.T) {
	eachBackEnd(t, func(b backEnd) {
		t, open := b.t, b.open
		const long = "usage/0123456789abcdef0123456789abcdef"
		state := open(index.Options{Serve: true}).State()
		var writers sync.WaitGroup
		for range 4 {
			other := open(index.Options{}).State()
			writers.Go(func() {
				for range 5 {
					must(0, other.Apply(t.Context(), index.Change{Key: long + "/a", Add: 2}, index.Change{Key: long + "/b", Add: 1}, index.Change{Key: long + "/a", Add: 1}))
				}
			})
		}
		writers.Wait()
		must(0, state.Apply(t.Context(), index.Change{Key: "key/1", Value: []byte("\xff")}, index.Change{Key: long[:37] + "0/a", Add: 1}))
		want := []index.Item{{Key: long + "/a", Value: []byte("60")}, {Key: long + "/b", Value: []byte("20")}}
		if got := must(state.Scan(t.Context(), long)); !reflect.DeepEqual(got, want) || len(must(state.Scan(t.Context(), ""))) != 4 {
			t.Errorf("got %q", got)
		}
		must(0, state.Apply(t.Context(), index.Change{Key: long + "/a", Delete: true}))
		if gone, kept := must(state.Get(t.Context(), long+"/a")), must(state.Get(t.Context(), "key/1")); gone != nil || string(kept) != "\xff" {
			t.Errorf("got %q and %q", gone, kept)
		}
	})
}
