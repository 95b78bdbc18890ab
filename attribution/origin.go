package attribution

import (
	"cmp"
	"context"
	"slices"

	"provd/corpus"
)

const (
	// copyProbes phrases of a passage tell how many documents hold it.
	copyProbes = 3
	// A document is a copy if it holds copyShare of originProbes phrases of the passage.
	originProbes = 8
	copyShare    = 0.7
	// maxContenders is how many holders of a phrase are considered as its origin.
	maxContenders = 2 * MaxCopies
)

// countCopies finds how many documents hold the part of a reading that the window
// resembles, since they inflate every count without being independent uses.
func (w *window) countCopies(ctx context.Context, s *suspect) error {
	if s.copies > 0 {
		return nil
	}
	var part stretch
	var best float32
	for _, chain := range s.chains {
		if chain.Score > best {
			part, best = sourceStretch(chain), chain.Score
		}
	}
	for _, c := range s.copyChains {
		if c.Score > best {
			part, best = sourceStretch(c.Chain), c.Score
		}
	}
	if best == 0 {
		return nil
	}
	var err error
	if s.copies, err = w.copiesOf(ctx, s.Keys, part); s.copies > 1 {
		s.overlap = w.overlap(s.reading)
	}
	return err
}

// copiesOf counts the documents that hold most of a part of some words.
func (w *window) copiesOf(ctx context.Context, keys []string, part stretch) (int, error) {
	// The margin tells a copied work from a stock phrase.
	part = stretch{max(0, part.from-corpus.PhraseWords), min(len(keys), part.to+corpus.PhraseWords)}
	found, err := w.holders(ctx, keys, phrasesOf(part, copyProbes+2), 0)
	if len(found) == 0 {
		return 1, err
	}
	slices.SortFunc(found, func(a, b corpus.Holders) int { return a.Total - b.Total })
	return max(1, found[len(found)/4].Total), err
}

// lineage is the documents that hold a passage.
type lineage struct {
	origin corpus.Ref
	// shift is what to add to a word's number in the document it was found in, to get that in the origin.
	shift     int
	copies    []corpus.Ref
	total     int
	uncertain bool
}

// around returns where the origin has a stretch of the reading that it was found for, with a margin.
func (l lineage) around(r *reading, part stretch, margin int) []corpus.Range {
	part = part.shift(r.From + l.shift)
	return []corpus.Range{{Doc: l.origin, From: part.from - margin, To: part.to + margin}}
}

// A sharer is a document that holds some phrases of a passage.
type sharer struct {
	corpus.Holder
	// phrase is the one that Holder.At is about, and held how many it has.
	phrase stretch
	held   int
}

// findOrigin chooses, among the documents that hold the matched parts of a reading, the one they come from.
func (w *window) findOrigin(ctx context.Context, r *reading, matches []match) (lineage, error) {
	var phrases []stretch
	total := 0
	for _, m := range matches {
		total += m.source.len()
	}
	for _, m := range matches {
		phrases = append(phrases, phrasesOf(m.source, max(1, originProbes*m.source.len()/total))...)
	}
	found, err := w.holders(ctx, r.Keys, phrases, maxContenders)
	sharers, total := sharersOf(phrases, found)
	if err != nil || len(sharers) < 2 {
		return lineage{origin: r.Doc}, err
	}
	contenders, err := w.contenders(ctx, sharers)
	if err != nil {
		return lineage{}, err
	}
	chosen, uncertain := corpus.ChooseOrigin(contenders)
	origin := sharers[chosen]
	l := lineage{origin: origin.Doc, shift: origin.At[0] - r.From - origin.phrase.from, total: total - 1, uncertain: uncertain}
	for _, s := range sharers {
		if s.Doc != origin.Doc {
			l.copies = append(l.copies, s.Doc)
		}
	}
	return l, nil
}

// sharersOf returns the sampled documents that hold most of the phrases, and how many there are in all.
func sharersOf(phrases []stretch, found []corpus.Holders) (sharers []sharer, total int) {
	if len(found) == 0 {
		return nil, 0
	}
	index := map[corpus.Ref]int{}
	totals := make([]int, len(found))
	// From the middle outwards, since the ends of a passage are the likeliest to be stock.
	for step := range found {
		k := (step + len(found)/2) % len(found)
		totals[k] = found[k].Total
		for _, h := range found[k].Sample {
			if _, known := index[h.Doc]; !known {
				index[h.Doc] = len(sharers)
				sharers = append(sharers, sharer{Holder: h, phrase: phrases[k]})
			}
			sharers[index[h.Doc]].held++
		}
	}
	sharers = slices.DeleteFunc(sharers, func(s sharer) bool { return float64(s.held) < copyShare*float64(len(found)) })
	slices.Sort(totals)
	if total = totals[int((1-copyShare)*float64(len(totals)))]; total <= maxContenders {
		total = len(sharers)
	}
	return sharers, total
}

func (w *window) contenders(ctx context.Context, sharers []sharer) ([]corpus.Contender, error) {
	refs, holders := make([]corpus.Ref, len(sharers)), make([]corpus.Holder, len(sharers))
	for k, s := range sharers {
		refs[k], holders[k] = s.Doc, s.Holder
	}
	metas, err := w.store.Metas(ctx, refs)
	if err != nil {
		return nil, err
	}
	quoted, err := w.quotedBy(ctx, holders)
	if err != nil {
		return nil, err
	}
	contenders := make([]corpus.Contender, len(sharers))
	for k := range contenders {
		contenders[k] = corpus.Contender{Meta: &metas[k], Words: sharers[k].DocWords, Quoted: quoted[k]}
	}
	shortest := slices.MinFunc(holders, func(a, b corpus.Holder) int { return cmp.Compare(a.DocWords, b.DocWords) })
	contained, err := w.isCopied(ctx, shortest, 2)
	for k := range contenders {
		contenders[k].Contained = contained && contenders[k].Words == shortest.DocWords
	}
	return contenders, err
}
