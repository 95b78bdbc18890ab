package summary

import (
	"context"

	"provd/audit"
	"provd/corpus"
	"provd/words"
)

// Settings say what to measure besides verdicts and sources, which cost nothing.
type Settings struct {
	// GroupBy names the fields whose values each output carries.
	GroupBy []string
	// Overlap asks for novelty and longest matches. It needs a corpus.ExactStore.
	Overlap bool
	// PersonalData asks for the personal data and secrets copied from the corpus.
	PersonalData bool
	// Contamination treats the outputs as a benchmark's items.
	Contamination bool
}

// Measures are the figures of one output that its result does not hold.
type Measures struct {
	// InCorpus says, with Settings.Contamination, that the item is not clean.
	InCorpus bool
	overlap  textOverlap
	leaks    []leak
}

// Measure takes the figures of one finding. It is the costly half of a summary,
// and may run on many cores at once; Tally.Add is the cheap half.
func (t *Tally) Measure(ctx context.Context, finding *audit.Finding) (Measures, error) {
	var measures Measures
	if finding.Err != nil {
		return measures, nil //nolint:nilerr // a rejected output is counted, and ends nothing
	}
	if t.exact != nil {
		text := matchable(finding.Text)
		runs, err := t.exact.Runs(ctx, text.Keys)
		if err != nil {
			return measures, err
		}
		measures.overlap = overlapOf(text, runs, &finding.Result)
	}
	if t.settings.Contamination {
		measures.InCorpus = inCorpus(&finding.Result, &measures.overlap, t.exact != nil)
	}
	var err error
	if t.settings.PersonalData {
		measures.leaks, err = findLeaks(ctx, t.store, finding.Text, finding.Prompt)
	}
	return measures, err
}

// matchable splits a text as attribution does.
func matchable(raw string) *words.Text {
	text := words.Split(raw)
	text.Unmask()
	return text
}

func exactStore(store corpus.Store, settings *Settings) corpus.ExactStore {
	if exact, ok := store.(corpus.ExactStore); ok && (settings.Overlap || settings.Contamination) {
		return exact
	}
	return nil
}
