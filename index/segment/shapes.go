package segment

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"provd/code"
	"provd/corpus"
)

// A shape is one fingerprint of source code, and the token that it starts at.
// A segment holds them in order of hash, then of token.
type shape struct{ Hash, Token uint32 }

// fingerprint appends the shapes of a document whose words are the tokens from first on.
func (b *batch) fingerprint(text string, first int) {
	for _, f := range code.Index(text) {
		b.shapes = append(b.shapes, shape{f.Hash, uint32(first) + f.At})
	}
}

func joinShapes(batches []*batch) (shapes []shape) {
	var tokens uint32
	for _, b := range batches {
		for _, s := range b.shapes {
			shapes = append(shapes, shape{s.Hash, s.Token + tokens})
		}
		tokens += uint32(len(b.tokens))
	}
	slices.SortFunc(shapes, func(a, b shape) int {
		return cmp.Compare(uint64(a.Hash)<<32|uint64(a.Token), uint64(b.Hash)<<32|uint64(b.Token))
	})
	return shapes
}

// Shapes implements corpus.Store.
func (set *Set) Shapes(ctx context.Context, fingerprints []uint32) ([][]corpus.Range, error) {
	places := make([][]corpus.Range, len(fingerprints))
	return places, set.each(ctx, func(p int, part Part) error {
		s := part.Segment
		for k, hash := range fingerprints {
			i := sort.Search(len(s.shapes), func(i int) bool { return s.shapes[i].Hash >= hash })
			for ; i < len(s.shapes) && s.shapes[i].Hash == hash && len(places[k]) < corpus.MaxShapePlaces; i++ {
				token := s.shapes[i].Token
				doc := sort.Search(len(s.docs), func(d int) bool { return s.docs[d].Token > token }) - 1
				if word := int(token-s.docs[doc].Token) - 1; part.live(doc) {
					places[k] = append(places[k], corpus.Range{Doc: Ref(p, doc), From: word, To: word + 1})
				}
			}
		}
		return nil
	})
}
