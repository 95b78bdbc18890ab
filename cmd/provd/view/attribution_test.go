package view_test

import (
	"strings"
	"testing"

	"provd/attribution"
	"provd/cmd/provd/terminal"
	"provd/cmd/provd/view"
	"provd/document"
)

// shown returns what is printed for a trace, with all white space made one space.
func shown(trace *view.Trace) string {
	var out strings.Builder
	view.Attribution(terminal.NewPrinter(&out), trace)
	return strings.Join(strings.Fields(strings.ReplaceAll(out.String(), "│", "")), " ")
}

func source(title string, matches ...attribution.Match) attribution.Source {
	return attribution.Source{Meta: document.Meta{Title: title, Tier: document.Unknown}, Matches: matches}
}

func verbatim(start, end int) attribution.Match {
	return attribution.Match{Kind: attribution.Verbatim, Start: start, End: end}
}

func requireAll(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in: %s", want, got)
		}
	}
}

func TestMarksCountCodePointsAndCarryTheSourcesNumber(t *testing.T) {
	got := shown(&view.Trace{Text: "🙂灯 one two three\n", Result: attribution.Result{
		Verdict: attribution.Verbatim, Coverage: 0.5,
		Sources: []attribution.Source{source("Late", verbatim(11, 17)), source("Early", verbatim(3, 6))},
	}})
	requireAll(t, got, "50% of this text comes from 2 sources, led by “Late”.", "🙂灯 [2»one«2] two [1»three«1]",
		"[1] Late", "[2] Early", "none stated (unknown)", attribution.Caveat)
}

func TestVerdictDoesNotCallAParaphraseACopy(t *testing.T) {
	got := shown(&view.Trace{Text: "one two three", Result: attribution.Result{
		Verdict: attribution.Verbatim, Coverage: 0.9,
		Sources: []attribution.Source{source("Both", verbatim(0, 3), attribution.Match{Kind: attribution.Paraphrase, Start: 4, End: 13})},
	}})
	requireAll(t, got, "90% of this text comes from “Both”, partly copied word for word.")
}

func TestLongTextsAreAbridgedUnlessFull(t *testing.T) {
	var matches []attribution.Match
	for at := 5000; at < 500_000; at += 5000 {
		matches = append(matches, verbatim(at, at+4))
	}
	trace := &view.Trace{Text: strings.Repeat("word ", 100_000), Result: attribution.Result{
		Verdict: attribution.Verbatim, Sources: []attribution.Source{source("Book", matches...)},
	}}
	got := shown(trace)
	requireAll(t, got, "word [1»word«1] word", "characters …)", "79 more matches", "96 shorter passages")
	if len(got) > 8000 {
		t.Errorf("%d bytes are shown", len(got))
	}
	trace.Full = true
	if got := shown(trace); strings.Count(got, "[1»") != len(matches) || strings.Contains(got, "…") {
		t.Error("Full still abridges")
	}
}
