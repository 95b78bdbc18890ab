package qdrant_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"unicode/utf8"

	"provd/corpus"
	"provd/document"
	"provd/index"
	"provd/index/indextest"
	"provd/words"
)

func TestContractTextComesBackExactly(t *testing.T) {
	eachBackEnd(t, func(b backEnd) {
		t, open := b.t, b.open
		db, docs := open(index.Options{}), docsOf(1, 0, 1, 127, 945, 946, 3000)
		docs = append(docs, doc("odd", "a\x00b \U0001F30A\r\n"))
		indextest.Ingest(t, db, docs...)
		checkHolds(t, db, docs)
		s := indextest.Snapshot(t, db)
		for _, d := range docs {
			text := words.Split(d.Text)
			n := len(text.Keys)
			for entry, err := range s.Find(t.Context(), index.Selector{IDs: []string{d.ID}}) {
				edges := []int{-3, 0, 1, 1023, 1024, 1025, 2048, n - 1, n, n + 9}
				for i := range len(edges) * len(edges) {
					r := corpus.Range{Doc: must(entry, err).Ref, From: edges[i/len(edges)], To: edges[i%len(edges)]}
					got := must(s.Excerpts(t.Context(), []corpus.Range{r}))[0]
					r.From = min(max(r.From, 0), n)
					r.To = min(max(r.To, r.From), n)
					start, end := 0, len(d.Text)
					if r.From > 0 {
						start = int(text.Spans[r.From-1].End)
					}
					if r.To < n {
						end = int(text.Spans[r.To].Start)
					}
					want := corpus.Excerpt{Range: r, Text: d.Text[start:end], Offset: utf8.RuneCountInString(d.Text[:start]), DocWords: n}
					if got != want {
						t.Fatalf("got %+v, want %+v", got, want)
					}
				}
			}
		}
	})
}

func TestContractEveryCopiedPhraseIsFound(t *testing.T) {
	eachBackEnd(t, func(b backEnd) {
		t, open := b.t, b.open
		db, docs := open(index.Options{}), docsOf(2, 1100, 500, 40)
		indextest.Ingest(t, db, docs...)
		s, text, random := indextest.Snapshot(t, db), words.Split(docs[0].Text), rand.New(rand.NewPCG(1, 1))
		var phrases [][]string
		for at := 0; at+corpus.PhraseWords <= len(text.Keys); at++ {
			phrases = append(phrases, text.Keys[at:min(len(text.Keys), at+corpus.PhraseWords+at%3*at%200)])
			if at%7 != 0 {
				continue
			}
			answer := prose(random, 30) + " " + text.Slice(at, at+corpus.PhraseWords) + " " + prose(random, 30)
			candidates := must(s.Search(t.Context(), queryOf(answer, corpus.ExactSpans))).Candidates
			if len(candidates) != 1 || candidates[0].From > at || candidates[0].To < at+corpus.PhraseWords {
				t.Fatalf("the copy of word %d gave %+v", at, candidates)
			}
		}
		for at, holders := range must(s.Holders(t.Context(), phrases, corpus.HolderOptions{Limit: 5})) {
			if holders.Total != 1 || !slices.Equal(holders.Sample[0].At, []int{at}) || holders.Sample[0].DocWords != len(text.Keys) {
				t.Fatalf("the phrase at word %d gave %+v", at, holders)
			}
		}
	})
}

func TestContractHoldersAreCountedAndSampled(t *testing.T) {
	eachBackEnd(t, func(b backEnd) {
		t, open := b.t, b.open
		const notice = " No part of this chart may be used for navigation in any waters at any time by any vessel whatever its flag. "
		db, docs := open(index.Options{}), docsOf(3, slices.Repeat([]int{20}, 150)...)
		for i := range docs {
			docs[i].Text, docs[i].Date = docs[i].Text+notice+notice, fmt.Sprint(2150-i)
		}
		indextest.Ingest(t, db, append(docs, doc("near", notice[:len(notice)-6]+"size."))...)
		s, phrases := indextest.Snapshot(t, db), [][]string{words.Split(notice).Keys, words.Split("nobody " + notice).Keys}
		got := must(s.Holders(t.Context(), phrases, corpus.HolderOptions{Limit: 4}))
		first := must(s.Metas(t.Context(), []corpus.Ref{got[0].Sample[0].Doc}))[0]
		if got[0].Total != 150 || len(got[0].Sample) != 4 || len(got[0].Sample[0].At) != 2 || first.Date != "2001" || got[1].Total != 0 {
			t.Errorf("got %+v, the first of %s", got, first.Date)
		}
		recent := func(meta *document.Meta) bool { return meta.Date > "2140" }
		if got := must(s.Holders(t.Context(), phrases, corpus.HolderOptions{Keep: recent}))[0]; got.Total != 10 || len(got.Sample) != 0 {
			t.Errorf("kept %+v", got)
		}
	})
}

func TestContractRareWordsFindARewrite(t *testing.T) {
	eachBackEnd(t, func(b backEnd) {
		t, open := b.t, b.open
		db, docs := open(index.Options{}), docsOf(4, 3000, 2500, 300, 200)
		indextest.Ingest(t, db, docs...)
		text, rewrite := words.Split(docs[1].Text), ""
		for i := 1600; i > 1500; i -= 2 {
			rewrite += text.Word(i) + " "
		}
		s := indextest.Snapshot(t, db)
		best := must(s.Search(t.Context(), queryOf(rewrite, corpus.AllSignals))).Candidates[0]
		if found(t, s, rewrite, corpus.RareWords)[0] != docs[1].ID || best.From > 1500 || best.To < 1600 {
			t.Errorf("the best candidate is %+v", best)
		}
		if ids := found(t, s, "", corpus.AllSignals); len(ids) > 0 {
			t.Errorf("no words found %v", ids)
		}
	})
}
