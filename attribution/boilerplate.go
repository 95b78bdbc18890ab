package attribution

import (
	"context"
	"slices"

	"provd/corpus"
	"provd/words"
)

const (
	// manyHolders is how many documents must hold a passage for it to be boilerplate.
	manyHolders = 8
	// A document is a work that others copy if they hold workShare of workProbes phrases spread over it.
	workProbes = 8
	workShare  = 0.7
	// sampledHolders is how many holders of a passage are looked at, half of them the shortest.
	sampledHolders = 6
	// noticeWords legal words make a widely held passage a notice, whatever else holds it.
	noticeWords = 2
)

// phrasesOf cuts a stretch into at most limit phrases of corpus.PhraseWords, spread evenly from end to end.
func phrasesOf(s stretch, limit int) []stretch {
	room := s.len() - corpus.PhraseWords
	if room < 0 {
		return nil
	}
	phrases := make([]stretch, min(limit, room+1))
	for k := range phrases {
		from := s.from + room/2
		if len(phrases) > 1 {
			from = s.from + k*room/(len(phrases)-1)
		}
		phrases[k] = stretch{from, from + corpus.PhraseWords}
	}
	return phrases
}

// tiles cuts a stretch into phrases that overlap by half.
func tiles(s stretch) []stretch { return phrasesOf(s, (s.len()+4)/(corpus.PhraseWords/2)-1) }

func (a *Attributor) holders(ctx context.Context, keys []string, phrases []stretch, limit int) ([]corpus.Holders, error) {
	if len(phrases) == 0 {
		return nil, nil
	}
	wanted := make([][]string, len(phrases))
	for k, phrase := range phrases {
		wanted[k] = keys[phrase.from:phrase.to]
	}
	return a.store.Holders(ctx, wanted, corpus.HolderOptions{Limit: limit})
}

// heldWidely returns the stretches of some words that manyHolders documents hold.
func (a *Attributor) heldWidely(ctx context.Context, keys []string) ([]stretch, error) {
	within, outside := stretch{0, len(keys)}, slices.Repeat([]bool{true}, len(keys))
	probe := func(phrases []stretch) error {
		holders, err := a.holders(ctx, keys, phrases, 0)
		for k, h := range holders {
			if h.Total >= manyHolders {
				clear(outside[phrases[k].from:phrases[k].to])
			}
		}
		return err
	}
	if err := probe(tiles(within)); err != nil {
		return nil, err
	}
	// The true ends lie within half a phrase of where the tiles put them.
	var ends []stretch
	for _, s := range freeStretches(outside, within) {
		for step := 1; step <= corpus.PhraseWords/2; step++ {
			if from := s.from - step; from >= within.from {
				ends = append(ends, stretch{from, from + corpus.PhraseWords})
			}
			if to := s.to + step; to <= within.to {
				ends = append(ends, stretch{to - corpus.PhraseWords, to})
			}
		}
	}
	err := probe(ends)
	return freeStretches(outside, within), err
}

// isBoilerplate judges a widely held passage: it is a small part of many documents
// and the substance of none, and they do not quote it as someone's words.
func (a *Attributor) isBoilerplate(ctx context.Context, keys []string) (bool, error) {
	found, err := a.holders(ctx, keys, phrasesOf(stretch{0, len(keys)}, 3), sampledHolders)
	if err != nil {
		return false, err
	}
	holders := slices.MinFunc(found, func(a, b corpus.Holders) int { return a.Total - b.Total })
	if len(holders.Sample) == 0 {
		return false, nil
	}
	shortest := slices.MinFunc(holders.Sample, func(a, b corpus.Holder) int { return a.DocWords - b.DocWords })
	if legalWords(keys) >= noticeWords && shortest.DocWords < noticeDocWords {
		return true, nil
	}
	quoted, err := a.quotedBy(ctx, holders.Sample)
	if err != nil || 2*count(quoted) > len(quoted) {
		return false, err
	}
	work, err := a.isCopied(ctx, shortest, max(2, holders.Total/4))
	return !work, err
}

// noticeDocWords is the length from which a much-copied document that speaks of copyright may be about it.
const noticeDocWords = 150

func count(flags []bool) (n int) {
	for _, flag := range flags {
		if flag {
			n++
		}
	}
	return n
}

// isCopied reports whether nearly all of a document is held by at least so many documents.
func (a *Attributor) isCopied(ctx context.Context, holder corpus.Holder, by int) (bool, error) {
	var ranges []corpus.Range
	for _, phrase := range phrasesOf(stretch{0, holder.DocWords}, workProbes) {
		ranges = append(ranges, corpus.Range{Doc: holder.Doc, From: phrase.from, To: phrase.to})
	}
	excerpts, err := a.store.Excerpts(ctx, ranges)
	if err != nil {
		return false, err
	}
	phrases := make([][]string, len(excerpts))
	for k, excerpt := range excerpts {
		phrases[k] = words.Split(excerpt.Text).Keys
	}
	found, err := a.store.Holders(ctx, phrases, corpus.HolderOptions{})
	copied := slices.DeleteFunc(found, func(h corpus.Holders) bool { return h.Total < by })
	return float64(len(copied)) >= workShare*float64(len(phrases)), err
}

// boilerplateIn returns the stretches of some words that the corpus shows to be boilerplate.
func (a *Attributor) boilerplateIn(ctx context.Context, keys []string) (found []stretch, err error) {
	wide, err := a.heldWidely(ctx, keys)
	if err != nil {
		return nil, err
	}
	for _, s := range wide {
		if boilerplate, err := a.isBoilerplate(ctx, keys[s.from:s.to]); err != nil {
			return nil, err
		} else if boilerplate {
			found = append(found, s)
		}
	}
	return found, nil
}

// Boilerplate reports whether a stretch of text that the corpus holds is nearly
// all boilerplate, a stock sequence or a standard licence.
func (a *Attributor) Boilerplate(ctx context.Context, text string) (bool, error) {
	const nearlyAll = 0.8
	keys := words.Split(text).Keys
	if isLicenceClause(keys) {
		return true, nil
	}
	found, err := a.boilerplateIn(ctx, keys)
	if err != nil {
		return false, err
	}
	common := covered(len(keys), slices.Concat(found, stockStretches(keys), licenceStretches(keys)))
	return float64(count(common)) >= nearlyAll*float64(len(keys)), nil
}

// covered marks, among so many words, those of some stretches.
func covered(words int, stretches []stretch) []bool {
	marks := make([]bool, words)
	for _, s := range stretches {
		for i := s.from; i < s.to; i++ {
			marks[i] = true
		}
	}
	return marks
}
