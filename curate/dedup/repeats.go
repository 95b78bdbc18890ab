package dedup

import (
	"cmp"
	"context"
	"slices"

	"provd/corpus"
	"provd/curate/shingle"
	"provd/index"
)

// groupsPerTask makes a task long enough to be worth handing to a core.
const groupsPerTask = 1 << 10

// A place is a word of a document.
type place struct{ doc, word int32 }

// A repeat is a stretch of PassageWords or more that an earlier document holds.
type repeat struct {
	at, earlier place
	words       int32
}

// Repeats returns, for each document that keep allows, the ranges of words that
// repeat a passage of another such document. The first holder of a passage has no
// range for it: the earliest published, or else the shortest. Ranges are in
// order and do not touch.
func (s *Survey) Repeats(ctx context.Context, keep func(*index.Entry) bool) (map[corpus.Ref][]corpus.Range, error) {
	repeats, err := s.repeats(ctx, keep)
	if err != nil {
		return nil, err
	}
	ranges := map[corpus.Ref][]corpus.Range{}
	for _, r := range repeats {
		next := s.rangeOf(r.at, r.words)
		ranges[next.Doc] = appendRange(ranges[next.Doc], next)
	}
	return ranges, nil
}

func (s *Survey) rangeOf(at place, words int32) corpus.Range {
	return corpus.Range{Doc: s.docs[at.doc].Ref, From: int(at.word), To: int(at.word + words)}
}

// appendRange adds a range that starts no earlier than the last, joining the two if they touch.
func appendRange(ranges []corpus.Range, next corpus.Range) []corpus.Range {
	if n := len(ranges); n > 0 && ranges[n-1].Doc == next.Doc && next.From <= ranges[n-1].To {
		ranges[n-1].To = max(ranges[n-1].To, next.To)
		return ranges
	}
	return append(ranges, next)
}

// repeats finds every repeat among the kept documents, in order of place.
func (s *Survey) repeats(ctx context.Context, keep func(*index.Entry) bool) ([]repeat, error) {
	kept := make([]bool, len(s.docs))
	for n := range s.docs {
		kept[n] = keep(&s.docs[n].Entry)
	}
	found, err := inParallel(ctx, slices.Collect(slices.Chunk(s.shared, groupsPerTask)), func(groups [][]anchor) (found []repeat, _ error) {
		var live []anchor
		for _, group := range groups {
			live = slices.DeleteFunc(append(live[:0], group...), func(a anchor) bool { return !kept[a.doc] })
			if len(live) > 1 {
				found = s.appendRepeats(found, live)
			}
		}
		return found, nil
	})
	if err != nil {
		return nil, err
	}
	pieces := slices.Concat(found...)
	slices.SortFunc(pieces, func(a, b repeat) int { return comparePlaces(a.at, b.at) })
	joined := pieces[:0]
	for _, piece := range pieces {
		joined = appendRepeat(joined, piece)
	}
	return joined, nil
}

// appendRepeats compares the windows of a group of equal anchors.
func (s *Survey) appendRepeats(found []repeat, group []anchor) []repeat {
	first := make(map[uint64]place, anchorChoices)
	hashes := make([]uint64, 0, anchorChoices)
	for _, a := range group {
		hashes = shingle.Append(hashes[:0], s.docs[a.doc].words[a.first:][:a.windows+PassageWords-1], PassageWords)
		for i, hash := range hashes {
			here := place{a.doc, a.first + int32(i)}
			if earlier, seen := first[hash]; !seen {
				first[hash] = here
			} else if earlier.doc != a.doc {
				found = appendRepeat(found, repeat{here, earlier, PassageWords})
			}
		}
	}
	return found
}

// appendRepeat lengthens the last repeat if the next one carries on from it in both documents.
func appendRepeat(repeats []repeat, next repeat) []repeat {
	if len(repeats) > 0 {
		last := &repeats[len(repeats)-1]
		windows := last.words - PassageWords + 1
		if next.at == (place{last.at.doc, last.at.word + windows}) && next.earlier == (place{last.earlier.doc, last.earlier.word + windows}) {
			last.words = windows + next.words
			return repeats
		}
	}
	return append(repeats, next)
}

func comparePlaces(a, b place) int {
	return cmp.Or(cmp.Compare(a.doc, b.doc), cmp.Compare(a.word, b.word))
}
