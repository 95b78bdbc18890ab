package attribution

import (
	"context"
	"slices"

	"provd/attribution/confidence"
	"provd/corpus"
)

// maxRounds bounds the claims and boilerplate passages of one window.
const maxRounds = 24

// findings is what one window holds.
type findings struct {
	claims []claim
	leads  []lead
	// common says that some of it is boilerplate, stock or background text.
	common bool
}

// A lead is a document that resembles the text but is not claimed.
type lead struct {
	doc        corpus.Ref
	confidence float64
	inPrompt   bool
}

// judge explains the window greedily: the best-supported document takes the words
// that it explains, and the others are weighed again on what is left.
func (w *window) judge(ctx context.Context) (f findings, err error) {
	for _, s := range slices.Concat(stockStretches(w.Keys), w.licences()) {
		f.common = f.common || !slices.ContainsFunc(w.frequencies[s.from:s.from+minStockWords-2], func(n corpus.Frequency) bool { return n[2] == 0 })
		w.mute(s)
	}
	if w.prompt != nil {
		if f.leads, err = w.promptLeads(ctx); err != nil {
			return f, err
		}
		w.muteEchoes()
	}
	if err := w.judgeCode(ctx, &f); err != nil {
		return f, err
	}
	w.ownWords = w.live(w.whole())
	for round := 0; round < maxRounds && w.live(w.whole()) >= minCopyWords; round++ {
		suspects, err := w.weigh(ctx)
		if err != nil {
			return f, err
		}
		best := w.choose(suspects)
		muted, err := w.muteBoilerplate(ctx, suspects)
		if err == nil && !muted && best != nil {
			muted, err = w.muteReworded(ctx, best)
		}
		if err != nil {
			return f, err
		}
		if muted {
			f.common = true
			continue
		}
		if best == nil {
			for _, s := range suspects {
				f.leads = append(f.leads, lead{doc: s.Doc, confidence: confidence.Probability(s.logOdds())})
			}
			break
		}
		c, err := w.claim(ctx, best)
		if err != nil {
			return f, err
		}
		f.claims = append(f.claims, c)
	}
	err = w.judgeTranslations(ctx, &f)
	return f, err
}

// promptLeads returns the documents that would be claimed if there were no prompt.
func (w *window) promptLeads(ctx context.Context) (leads []lead, err error) {
	w.unprompted, w.ownWords = true, w.live(w.whole())
	defer func() { w.unprompted = false }()
	suspects, err := w.weigh(ctx)
	for _, s := range suspects {
		if w.convincing(s.logOdds()) {
			leads = append(leads, lead{s.Doc, confidence.Probability(s.logOdds()), true})
		}
	}
	return leads, err
}

// convincing reports whether log-odds make a claim. A stricter request is met by
// dropping claims at the end, so that it never moves credit to another document.
func (w *window) convincing(logOdds float64) bool {
	return confidence.Probability(logOdds) >= min(w.request.MinConfidence, DefaultMinConfidence)
}

// choose returns the convincing suspect that explains most, or nil.
func (w *window) choose(suspects []*suspect) (best *suspect) {
	var most float32
	for _, s := range suspects {
		var explained float32
		for _, c := range s.copyChains {
			if w.convincing(c.logOdds) {
				explained += s.strength(textStretch(c.Chain)) + c.Score
			}
		}
		if w.convincing(s.rewriteOdds) {
			ordered := s.strength(spanOf(s.rewritten))
			for _, chain := range s.chains {
				ordered += chain.Score
			}
			explained = max(explained, ordered)
		}
		if explained > most {
			best, most = s, explained
		}
	}
	return best
}
