package attribution

import (
	"context"
	"slices"

	"provd/corpus"
)

// muteBoilerplate mutes the words that copy boilerplate, and reports whether there were any.
func (w *window) muteBoilerplate(ctx context.Context, suspects []*suspect) (muted bool, err error) {
	own, err := w.wholeCopy(ctx, suspects)
	if err != nil {
		return false, err
	}
	for _, s := range suspects {
		for _, c := range s.copyChains {
			if w.live(textStretch(c.Chain)) < corpus.PhraseWords || !w.mayBeWide(textStretch(c.Chain)) || own.holds(textStretch(c.Chain)) {
				continue
			}
			source := sourceStretch(c.Chain)
			found, err := w.knownBoilerplate(ctx, s.Keys[source.from:source.to])
			if err != nil {
				return false, err
			}
			for _, link := range c.Links {
				if at := int(link.Source) - source.from; slices.ContainsFunc(found, func(b stretch) bool { return b.from <= at && at < b.to }) {
					w.muted[link.At], muted = true, true
				}
			}
		}
	}
	return muted, nil
}

// wholeCopy returns a stretch, if any, that is all of a document which few hold whole, and in
// which stock and own words mingle: a report made from a template is still a work.
func (w *window) wholeCopy(ctx context.Context, suspects []*suspect) (stretch, error) {
	for _, s := range suspects {
		for _, c := range s.copyChains {
			if len(c.Links) != s.DocWords || !w.mayBeWide(textStretch(c.Chain)) || !slices.Equal(s.Keys, w.Keys[c.First().At:c.Last().At+1]) {
				continue
			}
			found, err := w.holders(ctx, s.Keys, []stretch{{0, len(s.Keys)}}, 0)
			if err != nil || found[0].Total >= manyHolders {
				return stretch{}, err
			}
			stock, err := w.knownBoilerplate(ctx, s.Keys)
			own := freeStretches(covered(len(s.Keys), stock), stretch{0, len(s.Keys)})
			isPassage := func(part stretch) bool { return part.len() >= minPartWords }
			if err != nil || !slices.ContainsFunc(own, isPassage) || !slices.ContainsFunc(stock, isPassage) {
				return textStretch(c.Chain), err
			}
		}
	}
	return stretch{}, nil
}

// muteReworded mutes what a much-copied suspect explains if that is boilerplate,
// which is too short or too altered to have been muted as a copy.
func (w *window) muteReworded(ctx context.Context, s *suspect) (muted bool, err error) {
	if s.copies < manyHolders {
		return false, nil
	}
	for _, m := range w.mark(s) {
		if m.kind != Paraphrase {
			continue
		}
		if stock, err := w.knownBoilerplate(ctx, s.Keys[m.source.from:m.source.to]); err != nil {
			return false, err
		} else if 2*count(covered(m.source.len(), stock)) > m.source.len() {
			w.mute(m.text)
			muted = true
		}
	}
	return muted, nil
}

// knownBoilerplate is boilerplateIn, asked once for each passage. Many suspects and
// rounds meet the same one, and a widely held one is slow to judge.
func (w *window) knownBoilerplate(ctx context.Context, keys []string) (found []stretch, err error) {
	passage := hashWords(keys)
	found, known := w.boilerplate[passage]
	if !known {
		if found, err = w.boilerplateIn(ctx, keys); err == nil {
			w.boilerplate[passage] = found
		}
	}
	return found, err
}

// mayBeWide reports whether a stretch has three frequent 4-grams in a row, as boilerplate does.
func (w *window) mayBeWide(s stretch) bool {
	run := 0
	for _, frequency := range w.frequencies[s.from:s.to] {
		if run++; frequency[corpus.MaxGram-1] < manyHolders {
			run = 0
		} else if run == 3 {
			return true
		}
	}
	return false
}
