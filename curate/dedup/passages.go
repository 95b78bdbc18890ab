package dedup

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"provd/corpus"
	"provd/document"
	"provd/index"
	"provd/words"
)

// previewWords is how much of a passage is quoted in a report.
const previewWords = 24

// Passage is a stretch of one document that others repeat, whole or in part.
type Passage struct {
	// Opening is the passage's first words.
	Opening string `json:"opening"`
	Words   int    `json:"words"`
	// Documents counts its holders, the origin included.
	Documents       int     `json:"documents"`
	Origin          Place   `json:"origin"`
	OriginUncertain bool    `json:"origin_uncertain"`
	Copies          []Place `json:"copies"`
}

// Place is where a document holds a passage, in code points, end exclusive.
type Place struct {
	ID     string        `json:"id"`
	URL    string        `json:"url"`
	Source string        `json:"source,omitempty"`
	Tier   document.Tier `json:"tier"`
	Start  int           `json:"start"`
	End    int           `json:"end"`
	Words  int           `json:"words"`
	// FreerLicense says that a copy grants what the passage's origin does not.
	FreerLicense bool `json:"freer_license,omitempty"`
}

// passages joins the repeats that overlap in their first holder. The most widely held come first.
func (s *Survey) passages(ctx context.Context, keep func(*index.Entry) bool) ([]Passage, error) {
	repeats, err := s.repeats(ctx, keep)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(repeats, func(a, b repeat) int { return comparePlaces(a.earlier, b.earlier) })
	var groups [][]repeat
	for start, end := 0, 0; start < len(repeats); start = end {
		first := repeats[start].earlier
		for until := first.word + 1; end < len(repeats) && repeats[end].earlier.doc == first.doc && repeats[end].earlier.word < until; end++ {
			until = max(until, repeats[end].earlier.word+repeats[end].words)
		}
		groups = append(groups, repeats[start:end])
	}
	passages, err := inParallel(ctx, groups, func(group []repeat) (Passage, error) { return s.passage(ctx, group) })
	slices.SortStableFunc(passages, func(a, b Passage) int { return cmp.Or(b.Documents-a.Documents, b.Words-a.Words) })
	return passages, err
}

func (s *Survey) passage(ctx context.Context, group []repeat) (Passage, error) {
	var ranges []corpus.Range
	var holders []int32 // of each range
	add := func(at place, words int32) {
		if ranges = appendRange(ranges, s.rangeOf(at, words)); len(ranges) > len(holders) {
			holders = append(holders, at.doc)
		}
	}
	for _, r := range group {
		add(r.earlier, r.words)
	}
	slices.SortFunc(group, func(a, b repeat) int { return comparePlaces(a.at, b.at) })
	for _, r := range group {
		add(r.at, r.words)
	}
	excerpts, err := s.snapshot.Excerpts(ctx, ranges)
	if err != nil {
		return Passage{}, err
	}
	docs := slices.Compact(slices.Clone(holders))
	origin, uncertain := s.chooseOrigin(docs, ranges[0].To-ranges[0].From)
	p := Passage{Documents: len(docs), OriginUncertain: uncertain}
	for i, excerpt := range excerpts {
		text, doc := words.Split(excerpt.Text), &s.docs[holders[i]]
		spans := text.CodePoints()
		at := Place{
			ID: doc.ID, URL: doc.URL, Source: doc.Collection, Tier: doc.Tier, Words: len(spans),
			Start: excerpt.Offset + int(spans[0].Start), End: excerpt.Offset + int(spans[len(spans)-1].End),
			FreerLicense: Freer(doc.Tier, s.docs[origin].Tier),
		}
		if holders[i] == origin && p.Words == 0 {
			p.Origin, p.Words, p.Opening = at, at.Words, strings.Join(strings.Fields(text.Slice(0, previewWords)), " ")
		} else {
			p.Copies = append(p.Copies, at)
		}
	}
	return p, nil
}
