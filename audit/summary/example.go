package summary

import (
	"context"
	"slices"
	"unicode/utf8"

	"provd/attribution"
	"provd/audit"
	"provd/document"
	"provd/privacy"
	"provd/report"
	"provd/words"
)

// Example is the start of one match beside its source, with personal data masked.
type Example struct {
	OutputID         string
	Source           document.Meta
	Confidence       float64
	Kind             attribution.Kind
	Words            int
	Text, SourceText string
}

const (
	shownExamples = 6
	// pooledExamples is large enough that the sources which end up first are in the pool.
	pooledExamples = 48
	// exampleLength is in code points: about a quarter of a printed page.
	exampleLength = 600
)

// examplePool keeps the longest match of each of the sources most drawn on so far,
// and the longest of each kind.
type examplePool struct {
	bySource []candidate
	byKind   map[attribution.Kind]candidate
}

type candidate struct {
	source  *sourceTally
	request attribution.Request
	kind    attribution.Kind
	words   int
}

func longestMatch(source *attribution.Source) attribution.Match {
	var longest attribution.Match
	for _, match := range source.Matches {
		if match.Words > longest.Words {
			longest = match
		}
	}
	return longest
}

func (p *examplePool) offer(tally *sourceTally, finding *audit.Finding, source *attribution.Source) {
	match := longestMatch(source)
	offered := candidate{tally, attribution.Request{ID: finding.ID, Text: finding.Text, Prompt: finding.Prompt}, match.Kind, match.Words}
	if offered.words > p.byKind[offered.kind].words {
		p.byKind[offered.kind] = offered
	}
	weakest := 0
	for i, held := range p.bySource {
		if held.source == tally {
			if offered.words > held.words {
				p.bySource[i] = offered
			}
			return
		}
		if compareSources(held.source, p.bySource[weakest].source) > 0 {
			weakest = i
		}
	}
	if len(p.bySource) < pooledExamples {
		p.bySource = append(p.bySource, offered)
	} else if compareSources(tally, p.bySource[weakest].source) < 0 {
		p.bySource[weakest] = offered
	}
}

// chosen returns the first sources' candidates, and the longest of any kind that they lack.
func (p *examplePool) chosen() []candidate {
	ranked := slices.SortedFunc(slices.Values(p.bySource), func(a, b candidate) int { return compareSources(a.source, b.source) })
	chosen := head(ranked, shownExamples)
	for _, kind := range []attribution.Kind{attribution.Verbatim, attribution.NearVerbatim, attribution.Paraphrase} {
		if longest, ok := p.byKind[kind]; ok && !slices.ContainsFunc(chosen, func(c candidate) bool { return c.kind == kind }) {
			chosen = append(chosen, longest)
		}
	}
	return chosen
}

// Examples returns matches of the sources most drawn on. It traces their outputs
// again, since a result that was read back from a file lacks the source's text.
func (t *Tally) Examples(ctx context.Context, tracer audit.Tracer, options attribution.Options) ([]Example, error) {
	var examples []Example
	for _, c := range t.credit.examples.chosen() {
		c.request.Options = options
		result, err := tracer(ctx, c.request)
		if err != nil {
			return nil, err
		}
		for i := range result.Sources {
			if source := &result.Sources[i]; identityOf(&source.Meta) == identityOf(&c.source.meta) {
				examples = append(examples, exampleOf(&c.request, source))
			}
		}
	}
	return examples, nil
}

func exampleOf(request *attribution.Request, source *attribution.Source) Example {
	match := longestMatch(source)
	text := string([]rune(privacy.Blot(request.Text))[match.Start:match.End])
	sourceText := blotWordsOf(request.Text, privacy.Blot(match.SourceText))
	// The source is cut in proportion, so that both sides end near the same word.
	sourceLength := utf8.RuneCountInString(sourceText) * exampleLength / max(exampleLength, match.End-match.Start)
	return Example{
		OutputID: request.ID, Source: source.Meta, Confidence: source.Confidence, Kind: match.Kind, Words: match.Words,
		Text: report.Shorten(text, exampleLength), SourceText: report.Shorten(sourceText, min(sourceLength, 2*exampleLength)),
	}
}

// blotWordsOf masks, in a passage, the words of the output's personal data. A
// match can end inside an address, and the part that is left looks like none.
func blotWordsOf(output, passage string) string {
	private := map[string]bool{}
	for _, item := range privacy.Find(output) {
		for _, key := range words.Split(output[item.Start:item.End]).Keys {
			private[key] = true
		}
	}
	var found []privacy.Finding
	text := words.Split(passage)
	for i, key := range text.Keys {
		if span := text.Spans[i]; private[key] && (i == 0 || span.Start >= text.Spans[i-1].End) {
			found = append(found, privacy.Finding{Start: int(span.Start), End: int(span.End)})
		}
	}
	return privacy.Replace(passage, found, func(_ privacy.Kind, word string) string { return privacy.BlotAll(word) })
}
