package attribution

import (
	"cmp"
	"context"
	"math"
	"slices"
	"unicode/utf8"

	"provd/corpus"
	"provd/document"
)

const (
	// maxConfidence leaves room for what no overlap can show, such as a common source outside the corpus.
	maxConfidence = 0.99
	// Result.Related lists at most maxRelated documents, of at least minRelated confidence.
	maxRelated = 5
	minRelated = 0.02
)

// credit gathers the findings of all windows into a result.
func (t *trace) credit(ctx context.Context, all []findings) (Result, error) {
	result := Result{ID: t.request.ID, Verdict: None, Embeddings: t.model != nil, Sources: []Source{}}
	var claims []claim
	var leads []lead
	for _, f := range all {
		claims, leads = append(claims, f.claims...), append(leads, f.leads...)
		if f.common {
			result.Verdict = Common
		}
	}
	claimed := map[corpus.Ref]bool{}
	for _, matches := range t.byOrigin(claims) {
		source, err := t.source(ctx, matches)
		if err != nil {
			return Result{}, err
		}
		lineage := matches[0].claim.lineage
		switch {
		case source.Background:
			result.Verdict = Common
			fallthrough
		case source.Confidence < t.request.MinConfidence:
			leads = append(leads, lead{doc: lineage.origin, confidence: source.Confidence})
		case t.request.Filter.Keeps(&source.Meta):
			result.Sources = append(result.Sources, source)
			for _, doc := range append(lineage.copies, lineage.origin) {
				claimed[doc] = true
			}
		}
	}
	slices.SortFunc(result.Sources, func(a, b Source) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(b.Share, a.Share), cmp.Compare(a.ID, b.ID), cmp.Compare(a.URL, b.URL))
	})
	for _, source := range result.Sources {
		result.Coverage = min(1, round(result.Coverage+source.Share, 6))
	}
	if len(result.Sources) > 0 {
		result.Verdict = strongest(result.Sources[0].Matches)
	}
	var err error
	result.Related, err = t.related(ctx, slices.DeleteFunc(leads, func(l lead) bool { return claimed[l.doc] || l.confidence < minRelated }))
	return result, err
}

func round(x float64, digits int) float64 {
	return math.Round(x*math.Pow10(digits)) / math.Pow10(digits)
}

func stated(probability float64) float64 { return min(maxConfidence, round(probability, 2)) }

func strongest(matches []Match) Kind {
	for _, kind := range []Kind{Verbatim, NearVerbatim} {
		if slices.ContainsFunc(matches, func(m Match) bool { return m.Kind == kind }) {
			return kind
		}
	}
	return Paraphrase
}

// byOrigin groups the matches by document, each group in order of the text.
func (t *trace) byOrigin(claims []claim) (groups [][]placed) {
	if len(claims) == 0 {
		return nil
	}
	all := t.place(claims)
	slices.SortFunc(all, func(a, b placed) int { return cmp.Compare(a.Start, b.Start) })
	index := map[corpus.Ref]int{}
	for _, p := range all {
		k, known := index[p.claim.origin]
		if !known {
			k, index[p.claim.origin] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[k] = append(groups[k], p)
	}
	return groups
}

// source describes one document's matches. Its copies and rare words are those of the claim that shares most.
func (t *trace) source(ctx context.Context, matches []placed) (Source, error) {
	var s Source
	var points, run, tokens int
	var shared float64
	main := matches[0].claim
	for _, p := range matches {
		c := p.claim
		if c.evidence.SharedWords > main.evidence.SharedWords {
			main = c
		}
		// A claim may have lost words to an overlapping window.
		shared += float64(p.Words) * float64(c.evidence.SharedWords) / float64(c.words())
		tokens += p.Words * c.evidence.CodeTokens / c.words()
		s.Confidence, run = max(s.Confidence, stated(c.confidence)), max(run, c.evidence.LongestRun)
	}
	s.Matches = joinPlaced(matches)
	for _, m := range s.Matches {
		if points += m.End - m.Start; m.Kind == Verbatim {
			run = max(run, m.Words)
		}
	}
	s.Evidence = Evidence{run, int(math.Round(shared)), round(main.evidence.Rarity, 1), main.evidence.RareWords, round(main.evidence.Similarity, 2), tokens}
	s.Share = round(float64(points)/float64(utf8.RuneCountInString(t.text.Raw)), 6)
	s.CopiesTotal, s.OriginUncertain, s.Copies = main.total, main.uncertain, []Copy{}
	metas, err := t.store.Metas(ctx, append([]corpus.Ref{main.origin}, main.copies...))
	if err != nil {
		return s, err
	}
	s.Meta, metas = metas[0], metas[1:]
	slices.SortFunc(metas, func(a, b document.Meta) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.URL, b.URL)) })
	for _, m := range metas[:min(len(metas), MaxCopies)] {
		s.Copies = append(s.Copies, Copy{m.ID, m.URL, m.Title, m.Publisher, m.Date, m.License, m.Tier})
	}
	return s, nil
}

// related lists the strongest leads, each document once.
func (t *trace) related(ctx context.Context, leads []lead) ([]Related, error) {
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.confidence, a.confidence) })
	seen := map[corpus.Ref]bool{}
	var docs []corpus.Ref
	leads = slices.DeleteFunc(leads, func(l lead) bool {
		skip := seen[l.doc] || len(docs) == 4*maxRelated
		if seen[l.doc] = true; !skip {
			docs = append(docs, l.doc)
		}
		return skip
	})
	metas, err := t.store.Metas(ctx, docs)
	related := []Related{}
	for k, m := range metas {
		if t.request.Filter.Keeps(&m) {
			related = append(related, Related{m.ID, m.URL, m.Title, m.Publisher, stated(leads[k].confidence), leads[k].inPrompt, m.Background})
		}
	}
	slices.SortStableFunc(related, func(a, b Related) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(a.ID, b.ID))
	})
	return related[:min(len(related), maxRelated)], err
}
