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
		w.sortPositions()
		for doc, rest := 0, w.positions; len(rest) > 0; {
			doc = s.docAfter(doc, rest[0])
			n := 1
			for n < len(rest) && rest[n] < s.docPositions[doc+1] {
				n++
			}
			if p.live(doc) && !yield(doc, rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// sortPositions sorts by radix once there are enough positions to repay its tables.
func (w *workspace) sortPositions() {
	const digitBits, minRadixPositions = 11, 1024
	if len(w.positions) < minRadixPositions {
		slices.Sort(w.positions)
		return
	}
	w.ids = slices.Grow(w.ids[:0], len(w.positions))[:len(w.positions)]
	for shift := 0; shift < 32; shift += digitBits {
		var starts [1<<digitBits + 1]uint32
		for _, position := range w.positions {
			starts[position>>shift%(1<<digitBits)+1]++
		}
		for digit := range 1 << digitBits {
			starts[digit+1] += starts[digit]
		}
		for _, position := range w.positions {
			start := &starts[position>>shift%(1<<digitBits)]
			w.ids[*start] = position
			*start++
		}
		w.positions, w.ids = w.ids, w.positions
	}
}

// docAfter is docAt for a position known not to precede a document. It gallops,
// since the next holder of a common phrase is near.
func (s *Segment) docAfter(doc int, position uint32) int {
	step := 1
	for doc+step < s.Len() && s.docPositions[doc+step] <= position {
		doc, step = doc+step, 2*step
	}
	n, _ := slices.BinarySearch(s.docPositions[doc:min(doc+step, s.Len())], position+1)
	return doc + n - 1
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

// sampleSlack is how many holders are gathered before the unlikely origins are dropped.
const sampleSlack = 2048

// Holders implements corpus.Store, for phrases of any length.
func (set *Set) Holders(ctx context.Context, phrases [][]string, options corpus.HolderOptions) (answers []corpus.Holders, err error) {
	w := takeWorkspace()
	defer w.release()
	answers = make([]corpus.Holders, len(phrases))
	for i, phrase := range phrases {
		if answers[i], err = set.holdersOf(ctx, w, phrase, options); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

func (set *Set) holdersOf(ctx context.Context, w *workspace, phrase []string, options corpus.HolderOptions) (answer corpus.Holders, err error) {
	var all []corpus.Holding[[]uint32]
	var kept []uint32
	err = set.each(ctx, func(p int, part Part) error {
		s := part.Segment
		for doc, positions := range part.holdings(w, phrase) {
			if options.Keep != nil {
				if meta, err := set.meta(p, doc); err != nil {
					return err
				} else if !options.Keep(&meta) {
					continue
				}
			}
			if answer.Total++; options.Limit <= 0 {
				continue
			}
			if len(all) >= 2*options.Limit+sampleSlack {
				// Twice the limit holds both halves of the final sample, whatever follows.
				all = corpus.LikeliestOrigins(all, 2*options.Limit)
			}
			start := len(kept)
			kept = append(kept, positions[:min(len(positions), corpus.MaxPlaces)]...)
			all = append(all, corpus.Holding[[]uint32]{
				Doc: Ref(p, doc), DocWords: s.docWords(doc), Date: s.docs[doc].Date,
				Background: s.docs[doc].Background != 0, Places: kept[start:],
			})
		}
		return nil
	})
	if err == nil {
		answer.Sample, err = set.locate(corpus.LikeliestOrigins(all, options.Limit))
	}
	return answer, err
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
