package index

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"provd/document"
	"provd/index/digest"
)

// Limits of a search. They are far above what a person reads, and bound its memory.
const (
	DefaultSearchLimit = 20
	MaxSearchLimit     = 1000
	MaxSearchOffset    = 100_000
	MaxSearchBytes     = 4096
	// MaxFacets caps the licences, publishers and domains of SearchResult.Facets.
	MaxFacets = 20
)

// SearchQuery asks for the documents that meet all of its fields that are set.
type SearchQuery struct {
	// Text is words, each of which must be in the title, author, publisher,
	// licence, URL or id. A word such as author:desk looks in that field alone.
	Text string
	// The rest are whole values, such as the name of a facet. ID, URL, Domain
	// and Publisher are compared as in a Selector, the others without regard to case.
	ID, URL, Domain, Publisher string
	Author, License, Year      string
	Tier                       document.Tier
	// Limit is the number of hits wanted, DefaultSearchLimit if 0, after the first Offset.
	Limit, Offset int
}

// Narrowest returns a selector that matches every hit, and few other documents.
// It is empty if the query names no id, URL, domain or publisher.
func (q *SearchQuery) Narrowest() Selector {
	switch {
	case q.ID != "":
		return Selector{IDs: []string{q.ID}}
	case q.URL != "":
		return Selector{URLs: []string{q.URL}}
	case q.Domain != "":
		return Selector{Domains: []string{q.Domain}}
	case q.Publisher != "":
		return Selector{Publishers: []string{q.Publisher}}
	}
	return Selector{}
}

// SearchResult is one page of hits, with the facets of all of them.
type SearchResult struct {
	Total int `json:"total"`
	// Hits are best first; ties break by id.
	Hits   []Entry   `json:"hits"`
	Facets Breakdown `json:"facets"`
}

// Ranking turns the documents that match a query's Text into its result.
type Ranking struct {
	query  SearchQuery
	labels []digest.Sum
	tally  Tally
	best   []rankedEntry
}

type rankedEntry struct {
	Entry
	score float64
}

// NewRanking checks a query, and returns ErrInvalid if it is wrong.
func NewRanking(query SearchQuery) (*Ranking, error) {
	switch {
	case query.Limit < 0 || query.Limit > MaxSearchLimit:
		return nil, fmt.Errorf("%w: the limit must be from 1 to %d", ErrInvalid, MaxSearchLimit)
	case query.Offset < 0 || query.Offset > MaxSearchOffset:
		return nil, fmt.Errorf("%w: the offset must be from 0 to %d", ErrInvalid, MaxSearchOffset)
	case len(query.Text) > MaxSearchBytes:
		return nil, fmt.Errorf("%w: the query is longer than %d bytes", ErrInvalid, MaxSearchBytes)
	case query.Tier != "" && !slices.Contains(document.Tiers(), query.Tier):
		return nil, fmt.Errorf("%w: the tier %q is not one of %v", ErrInvalid, query.Tier, document.Tiers())
	}
	query.Limit = cmp.Or(query.Limit, DefaultSearchLimit)
	r := &Ranking{query: query}
	r.require(query.URL, digest.URL)
	r.require(query.Domain, digest.Domain)
	r.require(query.Publisher, digest.Publisher)
	return r, nil
}

func (r *Ranking) require(value string, label func(string) digest.Sum) {
	if value != "" {
		r.labels = append(r.labels, label(value))
	}
}

// Add offers a document that matches the query's Text. A higher score is better.
func (r *Ranking) Add(entry Entry, score float64) {
	if !r.keeps(&entry.Meta) {
		return
	}
	r.tally.Add(&entry)
	r.best = append(r.best, rankedEntry{entry, score})
	if len(r.best) >= 2*(r.query.Offset+r.query.Limit) {
		r.trim()
	}
}

func (r *Ranking) keeps(meta *document.Meta) bool {
	is := func(want, have string) bool { return want == "" || strings.EqualFold(want, have) }
	q := &r.query
	if q.ID != "" && q.ID != meta.ID || !is(q.Author, meta.Author) || !is(q.License, meta.License) ||
		!is(q.Year, year(meta.Date)) || !is(string(q.Tier), string(meta.Tier)) {
		return false
	}
	if len(r.labels) == 0 {
		return true
	}
	labels := digest.Labels(meta)
	return !slices.ContainsFunc(r.labels, func(want digest.Sum) bool { return !slices.Contains(labels, want) })
}

func (r *Ranking) trim() {
	slices.SortFunc(r.best, func(a, b rankedEntry) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.ID, b.ID), cmp.Compare(a.URL, b.URL),
			cmp.Compare(a.Collection, b.Collection), cmp.Compare(a.File, b.File))
	})
	r.best = r.best[:min(len(r.best), r.query.Offset+r.query.Limit)]
}

// Result returns the page that the query asks for.
func (r *Ranking) Result() SearchResult {
	r.trim()
	stats := r.tally.Stats()
	result := SearchResult{Total: stats.Documents, Hits: []Entry{}, Facets: stats.Top(MaxFacets)}
	for _, hit := range r.best[min(r.query.Offset, len(r.best)):] {
		result.Hits = append(result.Hits, hit.Entry)
	}
	return result
}
