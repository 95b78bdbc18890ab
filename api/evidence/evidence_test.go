package evidence_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"provd/api/evidence"
	"provd/api/view"
	"provd/attribution"
	"provd/document"
	"provd/index/indextest"
)

func source(confidence float64, matches ...attribution.Match) attribution.Source {
	return attribution.Source{Meta: document.Meta{Title: "T"}, Confidence: confidence, Matches: matches}
}

func match(kind attribution.Kind, start, end int) attribution.Match {
	return attribution.Match{Kind: kind, Start: start, End: end}
}

func TestHeadlineClaimsNoMoreThanTheResult(t *testing.T) {
	const exact, near, reworded = attribution.Verbatim, attribution.NearVerbatim, attribution.Paraphrase
	for want, sources := range map[string][]attribution.Source{
		"No source found.": nil,
		"This text is copied word for word from “T”.":              {source(1, match(exact, 0, 99))},
		"Most of this text is copied word for word from “T”.":      {source(1, match(exact, 0, 90), match(reworded, 90, 100))},
		"This text is copied or paraphrased from “T”.":             {source(1, match(exact, 0, 30), match(reworded, 30, 100))},
		"Part of this text is probably paraphrased from “T”.":      {source(0.6, match(reworded, 0, 50))},
		"Most of this text is probably copied from 2 sources.":     {source(1, match(exact, 0, 30)), source(0.7, match(near, 40, 70))},
		"Most of this text is copied with small changes from “T”.": {source(1, match(near, 0, 70))},
	} {
		result := view.Result{Result: attribution.Result{Sources: sources}}
		for _, s := range sources {
			for _, m := range s.Matches {
				result.Coverage += float64(m.End-m.Start) / 100
			}
		}
		got := evidence.Explain(strings.Repeat("x", 100), &result, evidence.Corpus{}).Headline
		if got = strings.NewReplacer("\u2068", "", "\u2069", "").Replace(got); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPiecesAreTheTextAndMarkExactlyTheMatches(t *testing.T) {
	random, text := rand.New(rand.NewPCG(1, 2)), []rune("a😀 灯台 é مرحبا 𝒜𝒜 plain words\n")
	for range 500 {
		var result view.Result
		matched := make([]bool, len(text))
		for range random.IntN(5) {
			start := random.IntN(len(text))
			end := start + 1 + random.IntN(len(text)-start)
			result.Sources = append(result.Sources, source(1, match(attribution.Verbatim, start, end)))
			for i := start; i < end; i++ {
				matched[i] = true
			}
		}
		at := 0
		for _, piece := range evidence.Explain(string(text), &result, evidence.Corpus{}).Pieces {
			for _, r := range piece.Text {
				if r != text[at] || matched[at] != (piece.Passage != nil) {
					t.Fatalf("%+v: code point %d is wrong in %+v", result.Sources, at, piece)
				}
				at++
			}
		}
		if at != len(text) {
			t.Fatalf("%+v: the pieces end at %d", result.Sources, at)
		}
	}
}

func TestWordsThatAreNotShownAreNoDifference(t *testing.T) {
	for truncated, marks := range map[bool]int{false: 2, true: 1} {
		result := view.Result{
			Result:   attribution.Result{Sources: []attribution.Source{source(1, match(attribution.NearVerbatim, 0, 13))}},
			Excerpts: []view.Excerpt{{Text: "one two", Truncated: truncated}},
		}
		file := evidence.File{Account: evidence.Explain("one two three", &result, evidence.Corpus{})}
		var html strings.Builder
		if err := file.Write(&html); err != nil {
			t.Fatal(err)
		}
		// One mark is the match in the output.
		if got := strings.Count(html.String(), "<mark>"); got != marks || strings.Contains(html.String(), "only the start") != truncated {
			t.Errorf("truncated %v: %d marks, want %d, in %s", truncated, got, marks, &html)
		}
	}
}

func TestHoldersAreCopiesAndReprintsButNotQuotations(t *testing.T) {
	random, work := rand.New(rand.NewPCG(3, 4)), make([]string, 200)
	for i := range work {
		work[i] = fmt.Sprintf("%c%c%cing", 'a'+random.IntN(26), 'a'+random.IntN(26), 'a'+random.IntN(26))
	}
	part := func(id string, from, to int) document.Document {
		return document.Document{Meta: document.Meta{ID: id}, Text: id + ": " + strings.Join(work[from:to], " ")}
	}
	store := indextest.Snapshot(t, indextest.New(t, part("quotation", 5, 25), part("reprint", 50, 100), part("whole", 0, 200)))
	for text, want := range map[string]string{strings.Join(work, "\n"): "whole 1.0, reprint 0.2, ", "too short": "", "!": ""} {
		holders, err := evidence.Holders(t.Context(), store, text)
		var got strings.Builder
		for _, holder := range holders {
			fmt.Fprintf(&got, "%s %.1f, ", holder.ID, holder.Share)
		}
		if err != nil || got.String() != want {
			t.Errorf("got %q and %v, want %q", &got, err, want)
		}
	}
}
