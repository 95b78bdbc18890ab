// Package view lays out provd's results for a person at a terminal. It may
// import terminal and the packages whose results it shows.
package view

import (
	"cmp"
	"fmt"
	"slices"

	"provd/api/evidence"
	"provd/attribution"
	"provd/cmd/provd/terminal"
)

// Without Trace.Full, a result is cut to what a person reads at a sitting.
const (
	maxSources  = 10
	maxPassages = 3
	maxCopies   = 3
	maxRelated  = 3
	titleWidth  = 60
)

// Trace is a text with its result.
type Trace struct {
	Text   string
	Result attribution.Result
	// Filtered says that some sources were ruled out beforehand.
	Filtered bool
	// Full turns abridging off.
	Full bool
}

// limit is how many of n things to show.
func (t *Trace) limit(n, most int) int {
	if t.Full {
		return n
	}
	return min(n, most)
}

// Attribution shows the verdict, the text with its matches marked, and each source.
func Attribution(p *terminal.Printer, trace *Trace) {
	result := &trace.Result
	verdict(p, trace)
	if len(result.Sources) > 0 {
		p.Printf("\n")
		bar := "  " + p.Styled(terminal.Dim, "│") + " "
		p.Wrap(bar, bar, markedText(trace)...)
	}
	shown := trace.limit(len(result.Sources), maxSources)
	for i := range shown {
		p.Printf("\n")
		source(p, trace, i)
	}
	if hidden := len(result.Sources) - shown; hidden > 0 {
		p.Printf("\n%s not shown: --full shows all.\n", terminal.Count(hidden, "more source"))
	}
	related(p, result.Related[:trace.limit(len(result.Related), maxRelated)])
	if !result.Embeddings {
		p.Printf("\n")
		p.Sentence(terminal.Yellow, "Judged by wording alone, without the embedding model: a free paraphrase may be missed.")
	}
	if len(result.Sources) > 0 {
		p.Printf("\n")
		p.Sentence(terminal.Dim, "%s", attribution.Caveat)
	}
}

func verdict(p *terminal.Printer, trace *Trace) {
	result := &trace.Result
	inPrompt := slices.ContainsFunc(result.Related, func(related attribution.Related) bool { return related.InPrompt })
	switch {
	case len(result.Sources) > 0:
		p.Sentence(terminal.Bold, "%s", claim(result))
	case trace.Filtered:
		p.Sentence(terminal.Bold, "No source found among the documents that pass the filters.")
	case result.Verdict == attribution.Common:
		p.Sentence(terminal.Bold, "No source: what this text shares with the corpus is boilerplate, stock or background text.")
	case inPrompt:
		p.Sentence(terminal.Bold, "No source: what this text shares with the corpus was supplied in the prompt.")
	default:
		p.Sentence(terminal.Bold, "No source found: nothing in the corpus is close enough to claim.")
	}
}

func claim(result *attribution.Result) string {
	first := &result.Sources[0]
	name := "“" + string(terminal.Shorten(cmp.Or(first.Title, first.URL, first.ID), titleWidth)) + "”"
	if first.Publisher != "" {
		name += " (" + string(terminal.Shorten(first.Publisher, titleWidth)) + ")"
	}
	part := terminal.Percent(result.Coverage)
	if len(result.Sources) > 1 {
		return fmt.Sprintf("%s of this text comes from %s, led by %s.", part, terminal.Count(len(result.Sources), "source"), name)
	}
	// The verdict is the strongest kind of match, which need not describe the others.
	if slices.ContainsFunc(first.Matches, func(match attribution.Match) bool { return match.Kind != result.Verdict }) {
		return fmt.Sprintf("%s of this text comes from %s, partly %s.", part, name, evidence.Manner(result.Verdict))
	}
	return fmt.Sprintf("%s of this text is %s from %s.", part, evidence.Manner(result.Verdict), name)
}

func related(p *terminal.Printer, documents []attribution.Related) {
	if len(documents) == 0 {
		return
	}
	p.Printf("\n%s\n", p.Styled(terminal.Bold, "Related, but not claimed"))
	for _, doc := range documents {
		reason := "confidence only " + terminal.Percent(doc.Confidence)
		if doc.InPrompt {
			reason = "matches only through the prompt"
		} else if doc.Background {
			reason = "background text, never credited"
		}
		p.Printf("  %s %s\n", terminal.Shorten(cmp.Or(doc.Title, doc.ID), titleWidth), p.Styled(terminal.Dim, "("+reason+")"))
		if doc.URL != "" {
			p.Printf("    %s\n", p.Styled(terminal.Dim, doc.URL))
		}
	}
}
