package dedup_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"provd/corpus"
	"provd/curate/curatetest"
	"provd/curate/dedup"
	"provd/document"
	"provd/index"
	"provd/index/indextest"
)

// patchwork makes documents, in order of date, of pieces of a few texts, one of them very repetitive.
func patchwork(w curatetest.Writer, count int) (docs []document.Document) {
	stock := [][]string{strings.Fields(w.Text(300)), strings.Fields(w.Text(150)), strings.Fields(strings.Repeat("la la di ", 50))}
	for i := range count {
		var list []string
		for range 1 + w.IntN(4) {
			from := stock[w.IntN(len(stock))]
			start := w.IntN(len(from) - 40)
			list = append(list, from[start:min(len(from), start+40+w.IntN(40))]...)
			list = append(list, strings.Fields(w.Text(w.IntN(3)))...)
		}
		docs = append(docs, doc(fmt.Sprint(i), fmt.Sprint(1900+i), strings.Join(list, " ")))
	}
	return docs
}

func TestRepeatsAgreeWithComparingEveryWindow(t *testing.T) {
	for seed := range uint64(8) {
		docs := patchwork(curatetest.NewWriter(seed), 60)
		snapshot := indextest.Snapshot(t, indextest.New(t, docs...))
		survey, err := dedup.NewSurvey(t.Context(), snapshot, dedup.Options{})
		if err != nil {
			t.Fatal(err)
		}
		refs := map[string]corpus.Ref{}
		repeats, err := survey.Repeats(t.Context(), func(entry *index.Entry) bool {
			refs[entry.ID] = entry.Ref
			return entry.ID != "0"
		})
		if err != nil || len(repeats) < 10 {
			t.Fatalf("%d documents with repeats: %v", len(repeats), err)
		}
		firstHolder := map[string]string{}
		for _, d := range docs[1:] {
			list := strings.Fields(d.Text)
			got, want := make([]bool, len(list)), make([]bool, len(list))
			mark := func(marks []bool, from, to int) { copy(marks[from:], slices.Repeat([]bool{true}, to-from)) }
			for i := 0; i+dedup.PassageWords <= len(list); i++ {
				window := strings.Join(list[i:i+dedup.PassageWords], " ")
				if holder, seen := firstHolder[window]; !seen {
					firstHolder[window] = d.ID
				} else if holder != d.ID {
					mark(want, i, i+dedup.PassageWords)
				}
			}
			for _, r := range repeats[refs[d.ID]] {
				mark(got, r.From, r.To)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d, document %s: %v", seed, d.ID, repeats[refs[d.ID]])
			}
		}
	}
}

func TestAPassageIsPlacedInEachHolder(t *testing.T) {
	w := curatetest.NewWriter(1)
	passage, short := "Ünïcödé "+w.Text(dedup.PassageWords-1), w.Text(dedup.PassageWords-1)
	reformatted := strings.ToUpper(strings.ReplaceAll(passage, " ", ",\n"))
	docs := []document.Document{
		doc("work", "2001", "«Début» "+passage+" end "+w.Text(200)+" a "+short+" b"),
		doc("quoter", "2010", w.Text(3000)+" 日本語 "+reformatted+". Fin "+short+" c"),
	}
	docs[1].Tier = document.PublicDomain
	report := find(t, indextest.New(t, docs...))
	if len(report.Passages) != 1 {
		t.Fatalf("got %+v", report.Passages)
	}
	p := report.Passages[0]
	at := func(n int, place dedup.Place) string { return string([]rune(docs[n].Text)[place.Start:place.End]) }
	if p.Origin.ID != "work" || p.Documents != 2 || p.Words != dedup.PassageWords || !p.Copies[0].FreerLicense ||
		at(0, p.Origin) != passage || at(1, p.Copies[0]) != reformatted {
		t.Errorf("got %+v", p)
	}
}

func TestAnUndatedWorkIsTheOriginOfThePagesThatHoldIt(t *testing.T) {
	w := curatetest.NewWriter(2)
	poem := w.Text(120)
	report := find(t, indextest.New(t, doc("a", "2020", w.Text(200)+" "+poem), doc("b", "", poem+" "+w.Text(300)), doc("poem", "", poem)))
	if p := report.Passages[0]; p.Origin.ID != "poem" || p.OriginUncertain || p.Documents != 3 {
		t.Errorf("got %+v", p)
	}
}
