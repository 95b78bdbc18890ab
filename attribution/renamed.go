package attribution

import (
	"cmp"
	"context"
	"slices"

	"provd/attribution/confidence"
	"provd/code"
	"provd/corpus"
)

const (
	// An alignment that scores evenScore is as likely a copy as not, and each scorePerOdds
	// more multiplies the odds by e. Where rarity is unknown it must score blindScore,
	// more than the usual idioms can. docs/code.md has the measurements.
	evenScore    = 32
	blindScore   = 64
	scorePerOdds = 4
	// maxFunctions bounds the claims on the code of one window.
	maxFunctions = 12
)

// A codeSuspect is a reading aligned with the window's code.
type codeSuspect struct {
	*reading
	code.Alignment
	tokens []code.Token
	// evidence is the score with each token weighed by its rarity. Only the best suspect has one.
	evidence float32
}

func (s *codeSuspect) sourceWords() stretch {
	return wordsOf(s.source(), s.tokens[s.SourceFrom], s.tokens[s.SourceTo-1])
}

// codeCase is the code of one window being judged.
type codeCase struct {
	*window
	shapeSearch
	tokens []code.Token
	// open is 1 for the tokens that are still to be explained, and 0 for the rest.
	open []float32
	// copied is the stretches of words that follow a source word for word, and are no idiom.
	copied []stretch
	// common says that some of it is boilerplate.
	common bool
}

// judgeCode claims the window's code that follows a source under a renaming.
// What is copied word for word it leaves to the routes that compare words.
func (w *window) judgeCode(ctx context.Context, f *findings) (err error) {
	tokens, echoes := w.codeTokens()
	if len(tokens) == 0 {
		return nil
	}
	c := &codeCase{window: w, tokens: tokens, open: slices.Repeat([]float32{1}, len(tokens))}
	if c.shapeSearch, err = w.searchShapes(ctx, tokens); err != nil {
		return err
	}
	w.codeCase = c
	if slices.Contains(echoes, true) {
		if err := c.setPromptAside(ctx, echoes, f); err != nil {
			return err
		}
	}
	suspects, err := c.suspects(ctx)
	for round := 0; err == nil && round < maxFunctions && len(suspects) > 0; round++ {
		if suspects, err = c.rank(ctx, suspects); err != nil || len(suspects) == 0 {
			break
		}
		best := suspects[0]
		text, source := c.words(best), best.sourceWords()
		switch {
		case !w.convincing(c.logOdds(best)):
			f.leads = append(f.leads, lead{doc: best.Doc, confidence: confidence.Probability(c.logOdds(best))})
		case slices.Equal(w.Keys[text.from:text.to], best.Keys[source.from:source.to]):
			c.copied = append(c.copied, text)
		case w.live(text) > 0 && source.len() > 0:
			var claimed claim
			claimed, err = c.claimCode(ctx, suspects)
			f.claims = append(f.claims, claimed)
		}
		clear(c.open[best.From:best.To])
	}
	f.common = f.common || c.common
	return err
}

// setPromptAside notes the source of the code that the prompt supplied, and mutes that code.
func (c *codeCase) setPromptAside(ctx context.Context, echoes []bool, f *findings) error {
	suspects, err := c.suspects(ctx)
	if err == nil {
		suspects, err = c.rank(ctx, suspects)
	}
	if len(suspects) > 0 && c.convincing(c.logOdds(suspects[0])) {
		f.leads = append(f.leads, lead{suspects[0].Doc, confidence.Probability(c.logOdds(suspects[0])), true})
	}
	for i, token := range c.tokens {
		if echoes[i] {
			c.open[i] = 0
			c.mute(wordsOf(c.Text, token, token))
		}
	}
	return err
}

// suspects returns the places that the fingerprints point to, and those that the words found in other documents.
func (c *codeCase) suspects(ctx context.Context) (suspects []*codeSuspect, err error) {
	readings, err := c.read(ctx, c.candidates(c.open))
	for _, r := range c.readings {
		if !slices.ContainsFunc(readings, func(o *reading) bool { return o.Doc == r.Doc && o.From <= r.From && o.To >= r.To }) {
			readings = append(readings, r)
		}
	}
	for _, r := range readings {
		suspects = append(suspects, &codeSuspect{reading: r, tokens: code.Read(r.Raw)})
	}
	return suspects, err
}

// rank aligns the open tokens with each suspect, and returns those that might be claimed, best first.
// Of twins, the best is the one that keeps most names.
func (c *codeCase) rank(ctx context.Context, all []*codeSuspect) (ranked []*codeSuspect, err error) {
	for _, s := range all {
		if s.Alignment = code.Align(c.tokens, c.open, s.tokens); s.Score >= evenScore/2 {
			ranked = append(ranked, s)
		}
	}
	if len(ranked) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(ranked, func(a, b *codeSuspect) int { return cmp.Compare(b.merit(), a.merit()) })
	return ranked, c.weighRarity(ctx, ranked[0])
}

func (c *codeCase) weighRarity(ctx context.Context, s *codeSuspect) (err error) {
	part := s.sourceWords()
	if s.copies, err = c.copiesOf(ctx, s.Keys, part); err != nil {
		return err
	}
	if s.copies >= manyHolders && part.len() >= corpus.PhraseWords {
		if boilerplate, err := c.isBoilerplate(ctx, s.Keys[part.from:part.to]); err != nil || boilerplate {
			s.evidence, c.common = 0, true
			return err
		}
	}
	worth := c.worths(len(c.tokens), s.copies)
	for i := range worth {
		worth[i] *= c.open[i]
	}
	s.evidence = code.Align(c.tokens, worth, s.tokens).Score
	return nil
}

// merit orders suspects before rarity, which is the same for all, is weighed.
func (s *codeSuspect) merit() float32 { return s.Score + float32(s.Kept)/2 }

func (c *codeCase) logOdds(s *codeSuspect) float64 {
	return c.chanceAdjusted((float64(s.evidence) - c.byAcquaintance(blindScore, evenScore)) / scorePerOdds)
}

func (c *codeCase) words(s *codeSuspect) stretch {
	return wordsOf(c.Text, c.tokens[s.From], c.tokens[s.To-1])
}
