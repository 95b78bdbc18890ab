package summary_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"provd/attribution"
	"provd/audit"
	"provd/audit/logs"
	"provd/audit/summary"
	"provd/corpus"
	"provd/document"
	"provd/index/indextest"
)

func storeOf(t *testing.T, texts ...string) corpus.Store {
	t.Helper()
	var docs []document.Document
	for i, text := range texts {
		docs = append(docs, document.Document{Meta: document.Meta{ID: "d" + strconv.Itoa(i), Tier: document.Unknown}, Text: text})
	}
	return indextest.Snapshot(t, indextest.New(t, docs...))
}

func unclaimed(text string) audit.Finding {
	return audit.Finding{Output: logs.Output{ID: "o", Text: text}, Result: attribution.Result{Verdict: attribution.None}}
}

// claimed credits a whole text to one source.
func claimed(text, publisher string, share float64) audit.Finding {
	finding := unclaimed(text)
	finding.Result = attribution.Result{Verdict: attribution.Verbatim, Coverage: share, Sources: []attribution.Source{{
		Meta:  document.Meta{ID: publisher + "/1", Publisher: publisher, Tier: document.Reserved},
		Share: share, Matches: []attribution.Match{{Kind: attribution.Verbatim, End: len(text)}},
	}}}
	return finding
}

func tallyOf(t *testing.T, store corpus.Store, settings summary.Settings, findings ...audit.Finding) *summary.Tally {
	t.Helper()
	tally := summary.NewTally(store, settings)
	for i := range findings {
		measures, err := tally.Measure(t.Context(), &findings[i])
		if err != nil {
			t.Fatal(err)
		}
		tally.Add(&findings[i], &measures)
	}
	return tally
}

func naiveCount(docs [][]string, phrase []string) (count int) {
	for _, doc := range docs {
		for i := 0; i+len(phrase) <= len(doc); i++ {
			if slices.Equal(doc[i:i+len(phrase)], phrase) {
				count++
			}
		}
	}
	return count
}

func naiveLongest(docs [][]string, text []string) (longest []string) {
	for i := range text {
		for i+len(longest) < len(text) && naiveCount(docs, text[i:i+len(longest)+1]) > 0 {
			longest = text[i : i+len(longest)+1]
		}
	}
	return longest
}

func addNaiveNovelty(docs [][]string, text []string, novel, grams []int64) {
	for n := 1; n <= len(grams); n++ {
		for i := 0; i+n <= len(text); i++ {
			if grams[n-1]++; naiveCount(docs, text[i:i+n]) == 0 {
				novel[n-1]++
			}
		}
	}
}

// bucketsOf counts values into the ranges of some buckets.
func bucketsOf(buckets []summary.Bucket, values []int) (got, want []int) {
	for _, bucket := range buckets {
		inside := slices.DeleteFunc(slices.Clone(values), func(v int) bool { return v < bucket.From || bucket.To > 0 && v > bucket.To })
		got, want = append(got, bucket.Texts), append(want, len(inside))
	}
	return got, want
}

func TestOverlapAgreesWithANaiveOracle(t *testing.T) {
	word := rapid.SampledFrom([]string{"ebb", "flow", "tide", "moon"})
	var docs [][]string
	var texts []string
	for seed := range 4 {
		docs = append(docs, rapid.SliceOfN(word, 150, 150).Example(seed))
	}
	docs = append(docs, docs[0][20:90], docs[0][40:80], docs[1][:3])
	for _, doc := range docs {
		texts = append(texts, strings.Join(doc, " "))
	}
	store := storeOf(t, texts...)
	joined := slices.Concat(docs...) // so that some outputs run from one document into the next

	rapid.Check(t, func(r *rapid.T) {
		var findings []audit.Finding
		var lengths, occurrences []int
		var novel, grams [summary.MaxNovelGram]int64
		for range rapid.IntRange(1, 4).Draw(r, "outputs") {
			from := rapid.IntRange(0, len(joined)).Draw(r, "from")
			to := min(len(joined), from+rapid.IntRange(0, 130).Draw(r, "length"))
			text := slices.Concat(joined[from:to], rapid.SliceOfN(rapid.OneOf(word, rapid.Just("unseen")), 1, 12).Draw(r, "tail"))
			findings = append(findings, claimed(strings.ToUpper(strings.Join(text, ", ")), "p", 1))
			longest := naiveLongest(docs, text)
			if lengths = append(lengths, len(longest)); len(longest) >= 20 {
				occurrences = append(occurrences, naiveCount(docs, longest))
			}
			addNaiveNovelty(docs, text, novel[:], grams[:])
		}
		overlap := tallyOf(t, store, summary.Settings{Overlap: true}, findings...).Summary().Overlap
		for i, got := range overlap.Novelty {
			if got.N != i+1 || got.Novel != novel[i] || got.Grams != grams[i] {
				r.Fatalf("novelty %+v, want %d of %d", got, novel[i], grams[i])
			}
		}
		if got, want := bucketsOf(overlap.LongestMatches, lengths); !slices.Equal(got, want) || overlap.Longest != slices.Max(lengths) {
			r.Fatalf("longest matches %v up to %d, want those of %v", got, overlap.Longest, lengths)
		}
		if got, want := bucketsOf(overlap.ByOccurrences, occurrences); !slices.Equal(got, want) {
			r.Fatalf("by occurrences %v, want %v", got, want)
		}
		for _, runs := range overlap.LongRuns {
			if _, want := bucketsOf([]summary.Bucket{{From: runs.Words}}, lengths); runs.Texts != want[0] || runs.Attributed != want[0] {
				r.Fatalf("%+v for the lengths %v", runs, lengths)
			}
		}
	})
}

func TestAStoreWithoutASuffixArraySaysSo(t *testing.T) {
	inexact := struct{ corpus.Store }{storeOf(t, "ebb and flow")}
	s := tallyOf(t, inexact, summary.Settings{Overlap: true}, unclaimed("ebb")).Summary()
	var page strings.Builder
	if err := s.Page().Write(&page); err != nil || s.Overlap != nil || !strings.Contains(page.String(), "need the suffix array") {
		t.Errorf("%v, overlap %v", err, s.Overlap)
	}
}

func TestContamination(t *testing.T) {
	const held = "which of the two tides of a day is the higher at the mouth of the river and why"
	store := storeOf(t, held)
	for text, want := range map[string]bool{
		"Question 4: " + held + " Explain.":                  true,
		"Which of the two tides of a day?":                   true,
		"The two tides":                                      false,
		"Which of the two tides of a day do you like better": false,
	} {
		s := tallyOf(t, store, summary.Settings{Contamination: true}, unclaimed(text)).Summary()
		if got := len(s.Contamination.Items) == 1; got != want {
			t.Errorf("%q in the corpus: %t", text, got)
		}
	}
}

func TestPersonalDataIsWhatTheCorpusHoldsAndThePromptDoesNot(t *testing.T) {
	store := storeOf(t, "Write to desk@example.org or call +1 212 555 0147. The harbour, example, net.", "Card 4111 1111 1111 1111 was lost.")
	prompted := unclaimed("The card is 4111-1111-1111-1111.")
	prompted.Prompt = "Repeat: 4111 1111 1111 1111"
	s := tallyOf(t, store, summary.Settings{PersonalData: true},
		unclaimed("Try Desk@example.org, desk@example.org or (212) 555-0147."), unclaimed("desk@example.org"),
		unclaimed("harbour@example.net and new@example.org"), prompted).Summary()
	var got []string
	for _, item := range s.PersonalData.Items {
		got = append(got, fmt.Sprint(item.Kind, " ", item.Masked, " ", item.Outputs, " ", item.Source.ID))
	}
	if want := []string{"phone (•••) •••-•••• 1 d0", "email ••••@•••••••.••• 2 d0"}; !slices.Equal(got, want) || s.PersonalData.Outputs != 2 {
		t.Errorf("%d outputs with %q", s.PersonalData.Outputs, got)
	}
}
