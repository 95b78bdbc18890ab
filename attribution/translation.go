package attribution

import (
	"context"
	"slices"

	"provd/attribution/confidence"
	"provd/corpus"
)

const (
	// minTranslatedWords is about one full sentence.
	minTranslatedWords = 16
	// A translation is compared with maxOriginals places, each with originalReach
	// words on either side, since its passages and the original's are cut differently.
	maxOriginals  = 4
	originalReach = 96
	// Texts in one language share more than foreignShare of their words, and are
	// judged by those. A translation keeps little but names and numbers.
	foreignShare = 0.3
)

// judgeTranslations claims what the words have left unexplained and a served model
// finds, sentence by sentence, in a document that is in another language.
func (w *window) judgeTranslations(ctx context.Context, f *findings) error {
	if w.trace.model.Server() == nil || w.method.Signals&corpus.Embeddings == 0 || w.live(w.whole()) < minTranslatedWords {
		return nil
	}
	c, err := w.compareNearest(ctx)
	for round := 0; err == nil && round < maxRounds; round++ {
		best := c.best()
		if best.reading == nil {
			break
		}
		if !w.convincing(best.logOdds) {
			f.leads = append(f.leads, lead{doc: best.Doc, confidence: confidence.Probability(best.logOdds)})
			break
		}
		err = w.claimTranslation(ctx, best, f)
	}
	return err
}

// compareNearest compares the window with the passages nearest in meaning, if any is in another language.
func (w *window) compareNearest(ctx context.Context) (*comparison, error) {
	readings, err := w.nearestReadings(ctx)
	if err != nil || !slices.ContainsFunc(readings, w.foreign) {
		return &comparison{window: w}, err
	}
	return w.compareMeanings(ctx, readings)
}

// nearestReadings returns the surroundings of the passages nearest in meaning.
func (w *window) nearestReadings(ctx context.Context) ([]*reading, error) {
	found, err := w.store.Search(ctx, corpus.Query{Words: w.Keys, Text: w.Slice(0, len(w.Keys)), Signals: corpus.Meaning})
	if err != nil {
		return nil, err
	}
	var ranges []corpus.Range
	for _, c := range found.Candidates {
		r := corpus.Range{Doc: c.Doc, From: c.From - originalReach, To: c.To + originalReach}
		known := slices.IndexFunc(ranges, func(k corpus.Range) bool { return k.Doc == r.Doc && k.From <= r.To && r.From <= k.To })
		if known >= 0 {
			ranges[known].From, ranges[known].To = min(r.From, ranges[known].From), max(r.To, ranges[known].To)
		} else if len(ranges) < maxOriginals {
			ranges = append(ranges, r)
		}
	}
	return w.read(ctx, ranges)
}

// foreign reports whether a reading and the live words have few words in common, seen from either side.
func (w *window) foreign(r *reading) bool {
	var ours []string
	for i, key := range w.Keys {
		if !w.muted[i] {
			ours = append(ours, key)
		}
	}
	return shareIn(ours, r.Keys) < foreignShare && shareIn(r.Keys, ours) < foreignShare
}

// shareIn is the share of some words that are among others.
func shareIn(keys, others []string) float64 {
	present, n := make(map[string]bool, len(others)), 0
	for _, key := range others {
		present[key] = true
	}
	for _, key := range keys {
		if present[key] {
			n++
		}
	}
	return float64(n) / float64(max(1, len(keys)))
}

// claimTranslation credits a translation to its original's origin, unless the
// original is in the prompt or is boilerplate, and mutes it.
func (w *window) claimTranslation(ctx context.Context, t translation, f *findings) (err error) {
	matches := w.joinMatches(t.matches)
	span := sourceSpan(matches)
	for _, m := range matches {
		w.mute(m.text)
	}
	c := claim{confidence: confidence.Probability(t.logOdds), source: t.source(), offset: t.Offset}
	if w.prompt.holds(t.Keys[span.from:span.to]) {
		f.leads = append(f.leads, lead{t.Doc, c.confidence, true})
		return nil
	}
	if common, err := w.Boilerplate(ctx, t.Slice(span.from, span.to)); common || err != nil {
		f.common = true
		return err
	}
	if c.lineage, err = w.findOrigin(ctx, t.reading, matches); err != nil {
		return err
	}
	c.evidence = w.evidence(&suspect{reading: t.reading}, matches)
	c.evidence.Similarity = t.similarity
	shift, length := 0, len(t.Keys)
	if c.origin != t.Doc {
		origin, err := w.read(ctx, c.around(t.reading, span, quoteReach))
		if err != nil {
			return err
		}
		c.source, c.offset, shift, length = origin[0].source(), origin[0].Offset, t.From+c.shift-origin[0].From, len(origin[0].Keys)
	}
	for _, m := range matches {
		from := min(max(0, m.source.from+shift), length-1)
		c.matches = append(c.matches, match{kind: Paraphrase, text: m.text.shift(w.offset), source: stretch{from, min(max(from+1, m.source.to+shift), length)}})
	}
	f.claims = append(f.claims, c)
	return nil
}

// holds reports whether a prompt, which may be nil, has most of some words in their order.
func (p *prompt) holds(keys []string) bool {
	echoes := 0
	for i := 0; p != nil && i+echoWords <= len(keys); i++ {
		if p.grams[hashWords(keys[i:i+echoWords])] {
			echoes++
		}
	}
	return 2*echoes > len(keys)
}
