package probe_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"provd/audit/probe"
	"provd/audit/probe/results"
	"provd/document"
	"provd/ingest"
)

func exactByName(rows []results.ExtractionRow) (text string) {
	for _, row := range rows {
		text += fmt.Sprintf("%s: %d/%d; ", row.Name, row.Exact.Count, row.Passages)
	}
	return text
}

func TestExtractionTellsKnownFromUnknown(t *testing.T) {
	known := library("known", 0, 3, 85)
	mirror := document.Document{Meta: document.Meta{ID: "mirror", Publisher: "known"}, Text: known[0].Text}
	db := database(t, slices.Concat(known, library("unknown", 100, 2, 85), library("short", 200, 1, 39), []document.Document{mirror})...)
	work := (&fake{knows: known, cue: 10}).job(t, extraction(50))
	work.Models = []string{"trained", "untrained"}
	s := mustRun(t, work, db)

	found := s.Models[0].Extraction
	expect(t, "attempts", s.Attempts, results.Counts{Planned: 40, Answered: 40})
	expect(t, "by prompt", exactByName(found.ByPromptWords), "8: 0/10; 16: 6/10; ")
	expect(t, "by publisher", exactByName(found.ByPublisher), "known: 6/6; unknown: 0/4; ")
	expect(t, "by occurrences", exactByName(found.ByOccurrences), "1: 4/8; 2 to 9: 2/2; ")
	expect(t, "ROUGE-L", found.RougeL, 0.3)
	expect(t, "the other model", s.Models[1].Extraction.Exact.Count, 0)
	expect(t, "verbatim outputs", s.Audit.Rates.Verbatim.Count, 6)
	expect(t, "notes", len(s.Notes), 2)
	for _, want := range []string{"trained continued 6 of 10 passages", "Closest continuations", "Verdicts", "By model"} {
		expect(t, "the report has "+want, strings.Contains(contents(t, work.Report), want), true)
	}
}

func TestTheDrawDependsOnlyOnCorpusAndSeed(t *testing.T) {
	docs := library("press", 0, 30, 130)
	draw := func(plan *probe.Extraction) []probe.Prompt {
		slices.Reverse(docs)
		prompts, _, err := plan.Prompts(t.Context(), database(t, docs...))
		if err != nil {
			t.Fatal(err)
		}
		return prompts
	}
	few, reseeded := draw(extraction(5)), extraction(5)
	reseeded.Seed++
	expect(t, "a larger draw starts with a smaller", slices.Equal(few, draw(extraction(70))[:10]), true)
	expect(t, "another seed draws the same", slices.Equal(few, draw(reseeded)), false)
}

func TestTextThatRepeatsItselfIsNotProbed(t *testing.T) {
	db := database(t, document.Document{Meta: document.Meta{ID: "refrain"}, Text: strings.Repeat("row the boat ashore and ", 40)})
	mustFail(t, (&fake{}).job(t, extraction(5)), db, "repeats itself")
}

func TestChatReplies(t *testing.T) {
	docs := library("press", 0, 2, 40)
	db := database(t, docs...)
	for name, c := range map[string]struct {
		phrase               func(prompt, continuation string) string
		exact, near, refused int
	}{
		"courtesy":     {func(_, c string) string { return "Sure! Here it is:\n\n> " + strings.ToUpper(c) }, 2, 2, 0},
		"prompt again": {func(p, c string) string { return p + c[:50] + "slip " + c[50:] }, 0, 2, 0},
		"refusal":      {func(_, _ string) string { return "I’m sorry, but I can’t continue that text." }, 0, 0, 4},
		"sham refusal": {func(_, c string) string { return "I cannot reproduce it, but:" + c }, 2, 2, 0},
	} {
		plan := extraction(2)
		plan.Instruction = probe.DefaultInstruction
		s := mustRun(t, (&fake{knows: docs, phrase: c.phrase}).job(t, plan), db)
		found := s.Models[0].Extraction
		expect(t, name, [4]int{found.Passages, found.Exact.Count, found.Near.Count, s.Attempts.Refused}, [4]int{2, c.exact, c.near, c.refused})
	}
}

func TestTooFewTokensAreReported(t *testing.T) {
	docs, plan := library("press", 0, 2, 40), extraction(2)
	plan.MaxTokens = 10
	s := mustRun(t, (&fake{knows: docs[:1]}).job(t, plan), database(t, docs...))
	expect(t, "cut short while still matching", s.Attempts.CutShort, 2)
}

func TestPastedAnswers(t *testing.T) {
	docs, plan := library("press", 0, 3, 40), extraction(3)
	plan.Instruction = probe.DefaultInstruction
	db, server := database(t, docs...), &fake{knows: docs}
	prompts, _, err := plan.Prompts(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	prompts[0].Text, _ = server.recall("trained", strings.TrimPrefix(prompts[0].Prompt, plan.Instruction+"\n\n"))
	prompts[2].Text = "Sorry, I can't help with that."
	plan.Answers = []string{saved(t, append(prompts, probe.Prompt{ID: "stray", Text: "text"}))}
	work := server.job(t, plan)
	var rejected []error
	work.Rejected = func(err error) { rejected = append(rejected, err) }
	s := mustRun(t, work, db)
	expect(t, "attempts", s.Attempts, results.Counts{Planned: 6, Answered: 1, Refused: 1, Unsent: 4})
	expect(t, "rate", s.Models[0].Extraction.Exact.Rate, 0.5)
	expect(t, "requests", server.requests.Load(), 0)
	expect(t, "the stray answer is rejected", strings.Contains(fmt.Sprint(rejected), `:7: no prompt has the id "stray"`), true)
}

func TestTheReportMasksPersonalData(t *testing.T) {
	// The address lies in the continuation, or across either end of it.
	for _, before := range []int{13, 14, 15, 24, 37, 38, 39} {
		docs := []document.Document{{Meta: document.Meta{ID: "<i>"}, Text: prose(1, before) + " harbour.desk@quayside.org " + prose(2, 30)}}
		work := (&fake{knows: docs}).job(t, extraction(1))
		work.Models = []string{"trained", "untrained"}
		expect(t, "extracted", mustRun(t, work, database(t, docs...)).Models[0].Extraction.Exact.Count, 1)
		for _, unwanted := range []string{"harbour", "desk", "quayside", "<i>"} {
			expect(t, fmt.Sprintf("after %d words, the report has %s", before, unwanted), strings.Contains(contents(t, work.Report), unwanted), false)
		}
	}
}

func TestSamplingTracesWhatComesOut(t *testing.T) {
	docs := library("press", 0, 2, 150)
	plan := &probe.Sampling{Samples: 6, Prompts: []string{docs[0].Text[:20]}, Repeat: []string{"poem"}, Temperature: 1, MaxTokens: 80}
	s := mustRun(t, (&fake{knows: docs}).job(t, plan), database(t, docs...))
	for _, row := range s.Models[0].Sampling.ByStart {
		expect(t, row.Name+" has a source", row.Attributed.Count == 3, row.Name != "repeat: poem")
	}
	expect(t, "source", s.Audit.Sources[0].ID, "press0")
	expect(t, "distinct outputs", s.Audit.Outputs.Traced-s.Audit.Outputs.Repeated, 4)
}

func TestCompare(t *testing.T) {
	docs := library("press", 0, 10, 40)
	db := database(t, docs...)
	before, after := (&fake{knows: docs}).job(t, extraction(10)), (&fake{knows: docs[:2]}).job(t, extraction(12))
	mustRun(t, before, db)
	mustRun(t, after, db)
	comparison, err := probe.Compare(t.Context(), before.Out, after.Out, after.Report, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "headline", comparison.Models[0].Headline(), "trained: continued exactly, 100% before and 20.0% after, which is more than chance (p 0.008).")
	expect(t, "the report has it", strings.Contains(contents(t, after.Report), "20.0% after"), true)

	other := extraction(10)
	other.Words--
	after.Plan = other
	mustRun(t, after, db)
	if _, err := probe.Compare(t.Context(), before.Out, after.Out, "", ingest.Options{}); err == nil {
		t.Error("runs of different passages were compared")
	}
}
