package sketch_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"provd/corpus"
	"provd/index/qdrant/sketch"
)

type shelf map[sketch.PageID][]byte

func (s shelf) write(_ context.Context, id sketch.PageID, pages [][]byte) error {
	for _, page := range pages {
		s[id] = page
		id.Number++
	}
	return nil
}

func (s shelf) read(_ context.Context, ids []sketch.PageID) (pages []*sketch.Page, err error) {
	for _, id := range ids {
		data, ok := s[id]
		page, err := sketch.Parse(data)
		if !ok || err != nil {
			return nil, fmt.Errorf("page %v: present %t, %w", id, ok, err)
		}
		pages = append(pages, page)
	}
	return pages, nil
}

func randomWords(random *rand.Rand, n int) []uint32 {
	ids := make([]uint32, n)
	for i := range ids {
		ids[i] = sketch.WordID(fmt.Sprint(random.IntN(1 + random.IntN(1+random.IntN(400)))))
	}
	return ids
}

func naive(docs [][]uint32, query []uint32) []corpus.Frequency {
	frequencies := make([]corpus.Frequency, len(query))
	for i := range query {
		for _, doc := range docs {
			for at := range doc {
				for n := 0; n < corpus.MaxGram && i+n < len(query) && at+n < len(doc) && query[i+n] == doc[at+n]; n++ {
					frequencies[i][n]++
				}
			}
		}
	}
	return frequencies
}

func TestCountsAreExactThroughRemovalsAndMerges(t *testing.T) {
	random, pages := rand.New(rand.NewPCG(1, 2)), shelf{}
	var docs [][]uint32
	var runs []sketch.Run
	for step, size := range []int{1, 3, 200_000, 40, 5000, 900, 7, 60, 80, 70, 3000} {
		var counter sketch.Counter
		docs = append(docs, randomWords(random, size))
		counter.Add(docs[len(docs)-1])
		query := slices.Concat(docs[len(docs)-1][:min(size, 30)], docs[0][:min(len(docs[0]), 30)], randomWords(random, 30))
		if step%3 == 2 {
			counter.Remove(docs[0])
			docs = docs[1:]
		}
		run, err := counter.Write(t.Context(), pages.write, uint64(2*step))
		if runs = append(runs, run); err == nil && step%4 == 3 {
			run, err = sketch.Merge(t.Context(), pages.read, pages.write, runs[1:], uint64(2*step+1))
			runs = []sketch.Run{runs[0], run}
		}
		if err != nil {
			t.Fatal(err)
		}
		got, err := sketch.Frequencies(t.Context(), pages.read, runs, query)
		if want := naive(docs, query); err != nil || !slices.Equal(got, want) {
			t.Fatalf("step %d: got %v, %v; want %v", step, got, err, want)
		}
	}
}

func TestMergingLeavesNothingOfWhatWasRemoved(t *testing.T) {
	pages, doc := shelf{}, randomWords(rand.New(rand.NewPCG(3, 4)), 3000)
	var added, removed sketch.Counter
	added.Add(doc)
	removed.Remove(doc)
	first, _ := added.Write(t.Context(), pages.write, 1)
	second, _ := removed.Write(t.Context(), pages.write, 2)
	before := len(pages)
	run, err := sketch.Merge(t.Context(), pages.read, pages.write, []sketch.Run{first, second}, 3)
	if err != nil || first.Keys == 0 || run.Keys != 0 || len(pages) != before {
		t.Fatalf("got %+v, %v and %d new pages", run, err, len(pages)-before)
	}
}

func TestRunsStayFew(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var runs []sketch.Run
	var ingested, rewritten int64
	for id := range uint64(5000) {
		keys := 1 + random.Int64N(1<<random.IntN(24))
		runs, ingested = append(runs, sketch.Run{ID: id, Keys: keys}), ingested+keys
		for group := sketch.Crowded(runs); group != nil; group = sketch.Crowded(runs) {
			merged := sketch.Run{ID: id}
			for _, run := range group {
				merged.Keys += run.Keys
			}
			rewritten += merged.Keys
			runs = append(slices.DeleteFunc(runs, func(r sketch.Run) bool { return slices.Contains(group, r) }), merged)
		}
		if len(runs) > 16 {
			t.Fatalf("%d runs", len(runs))
		}
	}
	if rewritten > 10*ingested {
		t.Errorf("each key was written again %d times", rewritten/ingested)
	}
}

func TestParseRefusesACutPage(t *testing.T) {
	for _, data := range [][]byte{{0x80}, {2, 3}, {3, 0x80}} {
		if _, err := sketch.Parse(data); err == nil {
			t.Errorf("%v was accepted", data)
		}
	}
}
