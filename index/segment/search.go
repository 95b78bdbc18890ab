package segment

import (
	"context"
	"fmt"
	"slices"

	"provd/corpus"
	"provd/embedding"
	"provd/index/candidate"
	"provd/words"
)

// search is one query under way.
type search struct {
	*workspace
	set         *Set
	query       corpus.Query
	frequencies []corpus.Frequency
}

// Search implements corpus.Store.
func (set *Set) Search(ctx context.Context, query corpus.Query) (corpus.Found, error) {
	if len(query.Words) > corpus.MaxQueryWords {
		return corpus.Found{}, fmt.Errorf("a query has %d words, more than %d", len(query.Words), corpus.MaxQueryWords)
	}
	s := search{takeWorkspace(), set, query, make([]corpus.Frequency, len(query.Words))}
	defer s.release()
	s.grams = slices.Grow(s.grams[:0], len(set.parts))[:len(set.parts)]
	found := corpus.Found{Frequencies: s.frequencies}
	err := set.eachAtOnce(ctx, func(p int, part Part) { part.Segment.lookUp(&s.grams[p], query.Words) })
	if err != nil {
		return found, err
	}
	for p := range s.grams {
		for i, intervals := range s.grams[p].found {
			for n, interval := range intervals {
				s.frequencies[i][n] += min(interval.size(), ^s.frequencies[i][n])
			}
		}
	}
	if query.Signals == 0 {
		return found, nil
	}
	if query.Signals == corpus.Meaning {
		found.Candidates, err = s.nearestPassages(ctx)
		return found, err
	}
	ranked, err := s.rankedRegions(ctx)
	if err != nil {
		return found, err
	}
	exact, err := s.exactRegions(ctx)
	if err != nil {
		return found, err
	}
	found.Candidates, err = s.candidates(candidate.Merge(append(ranked, exact...)))
	return found, err
}

// rankedRegions returns the best of the places that votes and embeddings put forward.
func (s *search) rankedRegions(ctx context.Context) ([]candidate.Region, error) {
	var terms []candidate.Term
	if s.query.Signals&corpus.RareWords != 0 {
		terms = candidate.Voters(s.query.Words, s.frequencies, s.set.summary.Words)
	}
	codes, err := s.passageCodes(ctx)
	if err != nil {
		return nil, err
	}
	podiums := []*podium{newPodium(candidate.VotedPlaces)}
	for range codes {
		podiums = append(podiums, newPodium(candidate.NearestPlaces))
	}
	err = s.set.each(ctx, func(p int, part Part) error {
		s.ballot.vote(part, p, &s.grams[p], terms, podiums[0])
		for i, code := range codes {
			part.Segment.nearest(code, &s.distances, podiums[i+1], p)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var regions []candidate.Region
	err = s.set.each(ctx, func(p int, _ Part) error {
		regions = append(regions, s.scoreRegions(p, podiums)...)
		return nil
	})
	return candidate.Best(regions), err
}

func (s *search) passageCodes(ctx context.Context) (codes []embedding.Code, err error) {
	if s.query.Signals&(corpus.Embeddings|corpus.Meaning) == 0 || !s.set.summary.Embeddings {
		return nil, nil
	}
	if s.set.model.Server() != nil {
		vectors, err := candidate.Vectors(ctx, s.set.model, words.Split(s.query.Text))
		if err != nil {
			return nil, err
		}
		return codesOf(vectors[0]), nil
	}
	var rows []embedding.Row
	for from, to := range words.Passages(len(s.query.Words)) {
		rows = rows[:0]
		for _, key := range s.query.Words[from:to] {
			rows = s.set.model.AppendRows(rows, key)
		}
		if len(rows) > 0 {
			codes = append(codes, s.set.model.Code(rows))
		}
	}
	return codes, nil
}

// scoreRegions measures the overlap around each place in one part. The first
// podium holds cells, which may span several short documents; the others hold words.
func (s *search) scoreRegions(p int, podiums []*podium) (regions []candidate.Region) {
	part := s.set.parts[p]
	segment, prepared := part.Segment, false
	for i, podium := range podiums {
		signal, size := corpus.Embeddings, uint32(1)
		if i == 0 {
			signal, size = corpus.RareWords, 1<<cellShift
		}
		for _, place := range podium.places {
			if place.part != p {
				continue
			}
			if !prepared {
				s.overlap.Prepare(s.grams[p].ids, s.frequencies, s.set.summary.Words)
				prepared = true
			}
			start, end := place.position, place.position+size
			for doc := segment.docAt(start); doc < segment.Len() && segment.docPositions[doc] < end; doc++ {
				if part.live(doc) && !candidate.Credit(regions, Ref(p, doc), start, end, signal) {
					r := s.around(Ref(p, doc), start, end, candidate.Reach(len(s.query.Words)))
					r.Score, r.Signals = s.score(segment, r, start, end), signal
					regions = append(regions, r)
				}
			}
		}
	}
	return regions
}

// score measures the overlap of a region that was found between two positions.
func (s *search) score(segment *Segment, r candidate.Region, start, end uint32) float32 {
	ids, from, to := s.ids[:0], 0, 0
	_ = segment.ids[r.Start:r.End] // damaged positions fail here, before anything is allocated
	for position := r.Start; position < r.End; {
		from, to = from+int(bit(position < start)), to+int(bit(position < end))
		var id uint32
		id, position = readID(segment.ids, position)
		ids = append(ids, id)
	}
	s.ids = ids
	core := candidate.CoreReach(len(s.query.Words))
	return s.overlap.Score(ids, from-core, to+core)
}

// around returns the region of a document within reach words of two positions.
func (s *search) around(ref corpus.Ref, start, end uint32, reach int) candidate.Region {
	part, doc := Unref(ref)
	segment, margin := s.set.parts[part].Segment, uint32(reach<<cellShift/candidate.CellWords)
	r := candidate.Region{Doc: ref, Start: segment.docPositions[doc], End: segment.docPositions[doc+1]}
	if r.End-r.Start > end-start+2*margin {
		r.End = min(r.End, end+margin)
		_, r.Start = segment.tokenAt(doc, max(r.Start, start-min(start, margin)))
	}
	return r
}

// exactRegions returns the surroundings of the most surprising exact spans.
func (s *search) exactRegions(ctx context.Context) (regions []candidate.Region, err error) {
	if s.query.Signals&corpus.ExactSpans == 0 {
		return nil, nil
	}
	var spans []candidate.Span
	if err := s.set.each(ctx, func(p int, part Part) error {
		spans = part.spans(spans, p, &s.grams[p])
		return nil
	}); err != nil {
		return nil, err
	}
	for _, span := range candidate.Surprising(spans, s.frequencies, s.set.summary.Words) {
		part, _ := Unref(span.Doc)
		if err := s.set.parts[part].Segment.guard(func() error {
			r := s.around(span.Doc, span.Start, span.End, candidate.SpanReach)
			r.Signals = corpus.ExactSpans
			regions = append(regions, r)
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return regions, nil
}

func (s *search) candidates(regions []candidate.Region) ([]corpus.Candidate, error) {
	candidates := make([]corpus.Candidate, len(regions))
	for i, r := range regions {
		part, doc := Unref(r.Doc)
		segment := s.set.parts[part].Segment
		if err := segment.guard(func() error {
			candidates[i].Range = corpus.Range{Doc: r.Doc, From: segment.wordAt(doc, r.Start), To: segment.wordAt(doc, r.End)}
			return nil
		}); err != nil {
			return nil, err
		}
		candidates[i].Signals = r.Signals
	}
	return candidates, nil
}
