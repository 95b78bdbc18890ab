package guard

import (
	"context"
	"slices"
	"strings"

	"provd/corpus"
	"provd/words"
)

// repetitive is a whole document, kept because it repeats a seed many times.
type repetitive struct {
	doc  corpus.Ref
	keys []string
	// places remembers the answers, by seed.
	places map[string][]int
}

// places returns where a run may pass through a seed in a document. A store lists
// only the first few places, and a refrain's last could be the one that is copied.
func (s *search) places(ctx context.Context, holder corpus.Holder, seed []string) ([]int, error) {
	switch {
	case holder.DocWords < s.ban.Words:
		return nil, nil
	case len(holder.At) < corpus.MaxPlaces:
		return holder.At, nil
	}
	if s.repetitive == nil || s.repetitive.doc != holder.Doc {
		whole, err := s.corpus.Store.Excerpts(ctx, []corpus.Range{{Doc: holder.Doc, To: holder.DocWords}})
		if err != nil {
			return nil, err
		}
		s.repetitive = &repetitive{holder.Doc, words.Split(whole[0].Text).Keys, map[string][]int{}}
	}
	return s.repetitive.distinctPlaces(seed, s.ban.Words), nil
}

// distinctPlaces returns one place of a seed for each surrounding that it has, so
// that a table of zeros costs no more than a line of them.
func (r *repetitive) distinctPlaces(seed []string, reach int) []int {
	name := strings.Join(seed, " ")
	places, known := r.places[name]
	if known {
		return places
	}
	seen := map[string]bool{}
	for at := 0; at+len(seed) <= len(r.keys); at++ {
		if !slices.Equal(r.keys[at:at+len(seed)], seed) {
			continue
		}
		before, after := r.keys[max(at-reach, 0):at], r.keys[at:min(at+reach, len(r.keys))]
		if surrounding := strings.Join(before, " ") + "|" + strings.Join(after, " "); !seen[surrounding] {
			seen[surrounding] = true
			places = append(places, at)
		}
	}
	r.places[name] = places
	return places
}
