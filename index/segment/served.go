package segment

import (
	"cmp"
	"context"
	"slices"

	"provd/corpus"
	"provd/embedding"
	"provd/index/candidate"
	"provd/words"
)

// askServer fills in the codes that the batch lacks, if they come from a server.
func (b *batch) askServer(ctx context.Context, model *embedding.Model) error {
	if b.served == nil {
		return nil
	}
	texts := make([]*words.Text, len(b.input))
	for i := range texts {
		if texts[i] = new(words.Text); b.served[i] == nil {
			texts[i] = words.Split(b.input[i].Text)
		}
	}
	vectors, err := candidate.Vectors(ctx, model, texts...)
	for i, list := range vectors {
		b.served[i] = append(b.served[i], codesOf(list)...)
	}
	return err
}

func codesOf(vectors []embedding.Vector) []embedding.Code {
	codes := make([]embedding.Code, len(vectors))
	for i := range vectors {
		codes[i] = vectors[i].Code()
	}
	return codes
}

// placeServed appends the codes of the document whose words are the tokens first to end.
func (b *batch) placeServed(codes []embedding.Code, first, end int) {
	b.codes = append(b.codes, codes...)
	for from, to := range words.Passages(end - first) {
		b.codeTokens = append(b.codeTokens, uint32(first+(from+to)/2))
	}
}

// ServedCodes returns the codes of each document of a verified segment, if they
// came from the model's server, so that a rewrite need not ask for them again.
func (s *Segment) ServedCodes(model *embedding.Model) map[uint32][]embedding.Code {
	if model.Server() == nil || model.ID() != s.ModelID() {
		return nil
	}
	order := make([]int, len(s.codes))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(s.codePositions[a], s.codePositions[b]) })
	codes := map[uint32][]embedding.Code{}
	for _, i := range order {
		doc := uint32(s.docAt(s.codePositions[i]))
		codes[doc] = append(codes[doc], s.codes[i])
	}
	return codes
}

// nearestPassages answers for corpus.Meaning.
func (s *search) nearestPassages(ctx context.Context) ([]corpus.Candidate, error) {
	codes, err := s.passageCodes(ctx)
	if err != nil {
		return nil, err
	}
	var regions []candidate.Region
	for _, code := range codes {
		best := newPodium(corpus.MeaningPlaces)
		err := s.set.each(ctx, func(p int, part Part) error {
			part.Segment.nearest(code, &s.distances, best, p)
			return nil
		})
		if err == nil {
			err = s.set.each(ctx, func(p int, part Part) error {
				for _, place := range best.places {
					if place.part == p && part.liveAt(place.position) {
						r := s.around(Ref(p, part.Segment.docAt(place.position)), place.position, place.position, words.PassageWords/2)
						r.Score, r.Signals = place.score, corpus.Meaning
						regions = append(regions, r)
					}
				}
				return nil
			})
		}
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(regions, func(a, b candidate.Region) int { return cmp.Compare(b.Score, a.Score) })
	return s.candidates(regions)
}
