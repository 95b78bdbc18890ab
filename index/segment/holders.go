package segment

import (
	"context"
	"iter"
	"slices"

	"provd/corpus"
)

// holdings yields each live document that holds a phrase, in order, with the phrase's positions.
func (p Part) holdings(w *workspace, keys []string) iter.Seq2[int, []uint32] {
	return func(yield func(int, []uint32) bool) {
		s := p.Segment
		w.phrase.encode(&s.vocabulary, keys)
		w.positions = slices.AppendSeq(w.positions[:0], s.occurrences(&w.phrase))
		slices.Sort(w.positions)
		for rest := w.positions; len(rest) > 0; {
			doc := s.docAt(rest[0])
			n, _ := slices.BinarySearch(rest, s.docPositions[doc+1])
			n = max(n, 1) // ends the loop even on a damaged table
			if p.live(doc) && !yield(doc, rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// Count implements corpus.ExactStore.
func (set *Set) Count(ctx context.Context, phrase []string) (count corpus.Count, err error) {
	w := takeWorkspace()
	defer w.release()
	err = set.each(ctx, func(_ int, part Part) error {
		for _, positions := range part.holdings(w, phrase) {
			count.Count += int64(len(positions))
			count.Documents++
		}
		return nil
	})
	return count, err
}

// Holders implements corpus.Store, for phrases of any length.
func (set *Set) Holders(ctx context.Context, phrases [][]string, options corpus.HolderOptions) ([]corpus.Holders, error) {
	w := takeWorkspace()
	defer w.release()
	answers := make([]corpus.Holders, len(phrases))
	for i, phrase := range phrases {
		var all []corpus.Holding[[]uint32]
		err := set.each(ctx, func(p int, part Part) error {
			s := part.Segment
			var kept []uint32
			for doc, positions := range part.holdings(w, phrase) {
				if options.Keep != nil {
					meta, err := set.meta(p, doc)
					if err != nil {
						return err
					}
					if !options.Keep(&meta) {
						continue
					}
				}
				if answers[i].Total++; options.Limit > 0 {
					start := len(kept)
					kept = append(kept, positions[:min(len(positions), corpus.MaxPlaces)]...)
					all = append(all, corpus.Holding[[]uint32]{
						Doc: Ref(p, doc), DocWords: s.docWords(doc), Date: s.docs[doc].Date,
						Background: s.docs[doc].Background != 0, Places: kept[start:],
					})
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if answers[i].Sample, err = set.locate(corpus.LikeliestOrigins(all, options.Limit)); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

// locate turns positions into word numbers.
func (set *Set) locate(holdings []corpus.Holding[[]uint32]) ([]corpus.Holder, error) {
	holders := make([]corpus.Holder, len(holdings))
	for i, h := range holdings {
		part, doc := Unref(h.Doc)
		s := set.parts[part].Segment
		holders[i] = corpus.Holder{Doc: h.Doc, DocWords: h.DocWords}
		err := s.guard(func() error {
			for _, position := range h.Places {
				holders[i].At = append(holders[i].At, s.wordAt(doc, position))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return holders, nil
}
