package segment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"provd/corpus"
	"provd/embedding"
	"provd/words"
)

const (
	// How many places each signal puts forward.
	votedPlaces   = 20
	nearestPlaces = 3
	maxSpans      = 16
	// Votes and embeddings yield at most maxRanked candidates, each with at least
	// rankedShare of the best one's overlap.
	maxRanked   = 6
	rankedShare = 0.4
	// A candidate takes in summaryReach words on either side, or the query's length
	// if that is more: a short text may sum up a whole article.
	summaryReach = 500
	// minSpanBits leaves out spans of common words.
	minSpanBits = 64
	// spanReach is the margin around an exact span, in which an edited copy may go on.
	spanReach = 120
)

// A region is a stretch of one document that may be a candidate.
type region struct {
	part, doc  int
	start, end uint32
	score      float32
	signals    corpus.Signal
}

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
	err := set.each(ctx, func(p int, part Part) error {
		part.Segment.lookUp(&s.grams[p], query.Words, &s.probes)
		for i, intervals := range s.grams[p].found {
			for n, interval := range intervals {
				s.frequencies[i][n] += min(interval.size(), ^s.frequencies[i][n])
			}
		}
		return nil
	})
	if err != nil || query.Signals == 0 {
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
	found.Candidates, err = s.candidates(merge(append(ranked, exact...)))
	return found, err
}

// rankedRegions returns the best of the places that votes and embeddings put forward.
func (s *search) rankedRegions(ctx context.Context) ([]region, error) {
	var terms []term
	if s.query.Signals&corpus.RareWords != 0 {
		terms = voters(s.query.Words, s.frequencies, s.set.summary.Words)
	}
	codes := s.passageCodes()
	podiums := []*podium{newPodium(votedPlaces)}
	for range codes {
		podiums = append(podiums, newPodium(nearestPlaces))
	}
	err := s.set.each(ctx, func(p int, part Part) error {
		s.ballot.vote(part, p, &s.grams[p], terms, podiums[0])
		for i, code := range codes {
			part.Segment.nearest(code, &s.distances, podiums[i+1], p)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var regions []region
	err = s.set.each(ctx, func(p int, _ Part) error {
		regions = append(regions, s.scoreRegions(p, podiums)...)
		return nil
	})
	slices.SortStableFunc(regions, func(a, b region) int { return cmp.Compare(b.score, a.score) })
	n := 0
	for n < min(len(regions), maxRanked) && regions[n].score > rankedShare*regions[0].score {
		n++
	}
	return regions[:n], err
}

func (s *search) passageCodes() (codes []embedding.Code) {
	if s.query.Signals&corpus.Embeddings == 0 || !s.set.summary.Embeddings {
		return nil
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
	return codes
}

// scoreRegions measures the overlap around each place in one part. The first
// podium holds cells, which may span several short documents; the others hold words.
func (s *search) scoreRegions(p int, podiums []*podium) (regions []region) {
	part := s.set.parts[p]
	segment, prepared := part.Segment, false
	core := bytesFor(max(cellWords/2, len(s.query.Words)/2))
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
				s.overlap.prepare(&s.grams[p], s.frequencies, s.set.summary.Words)
				prepared = true
			}
			start, end := place.position, place.position+size
			for doc := segment.docAt(start); doc < segment.Len() && segment.docPositions[doc] < end; doc++ {
				if known := slices.IndexFunc(regions, func(r region) bool {
					return r.doc == doc && r.start < end && start < r.end
				}); known >= 0 {
					regions[known].signals |= signal
				} else if part.live(doc) {
					r := s.around(p, doc, start, end, max(summaryReach, len(s.query.Words)))
					r.score = s.overlap.score(segment.ids, r.start, r.end, start-min(start, core), end+core)
					r.signals = signal
					regions = append(regions, r)
				}
			}
		}
	}
	return regions
}

func bytesFor(words int) uint32 { return uint32(words << cellShift / cellWords) }

// around returns the region of a document within reach words of two positions.
func (s *search) around(part, doc int, start, end uint32, reach int) region {
	segment, margin := s.set.parts[part].Segment, bytesFor(reach)
	r := region{part: part, doc: doc, start: segment.docPositions[doc], end: segment.docPositions[doc+1]}
	if r.end-r.start > end-start+2*margin {
		r.end = min(r.end, end+margin)
		_, r.start = segment.tokenAt(doc, max(r.start, start-min(start, margin)))
	}
	return r
}

// exactRegions returns the surroundings of the most surprising exact spans.
func (s *search) exactRegions(ctx context.Context) (regions []region, err error) {
	if s.query.Signals&corpus.ExactSpans == 0 {
		return nil, nil
	}
	var spans []span
	if err := s.set.each(ctx, func(p int, part Part) error {
		spans = part.spans(spans, p, &s.grams[p])
		return nil
	}); err != nil {
		return nil, err
	}
	for i, span := range spans {
		for _, frequency := range s.frequencies[span.from:span.to] {
			spans[i].surprisal += roughLog2(1 + float32(s.set.summary.Words+smallCorpusWords)/float32(frequency[0]))
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(b.surprisal, a.surprisal) })
	for i, next := range spans {
		if len(regions) == maxSpans || next.surprisal < minSpanBits && next.to-next.from < corpus.PhraseWords {
			continue
		}
		if slices.ContainsFunc(spans[:i], func(better span) bool { return better.from <= next.from && next.to <= better.to }) {
			continue
		}
		segment := s.set.parts[next.part].Segment
		if err := segment.guard(func() error {
			r := s.around(next.part, segment.docAt(next.start), next.start, next.end, spanReach)
			r.signals = corpus.ExactSpans
			regions = append(regions, r)
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return regions, nil
}

// merge joins regions that overlap into the earlier of them.
func merge(regions []region) []region {
	for i := 0; i < len(regions); i++ {
		for j := i + 1; j < len(regions); j++ {
			if a, b := &regions[i], regions[j]; a.part == b.part && a.doc == b.doc && a.start <= b.end && b.start <= a.end {
				a.start, a.end, a.signals = min(a.start, b.start), max(a.end, b.end), a.signals|b.signals
				regions, j = slices.Delete(regions, j, j+1), i
			}
		}
	}
	return regions
}

func (s *search) candidates(regions []region) ([]corpus.Candidate, error) {
	candidates := make([]corpus.Candidate, len(regions))
	for i, r := range regions {
		segment := s.set.parts[r.part].Segment
		if err := segment.guard(func() error {
			candidates[i].Range = corpus.Range{Doc: Ref(r.part, r.doc), From: segment.wordAt(r.doc, r.start), To: segment.wordAt(r.doc, r.end)}
			return nil
		}); err != nil {
			return nil, err
		}
		candidates[i].Signals = r.signals
	}
	return candidates, nil
}
