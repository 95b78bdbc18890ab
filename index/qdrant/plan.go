package qdrant

import (
	"slices"

	"provd/index"
	"provd/index/digest"
	"provd/index/rules"
)

// version is a record as a plan leaves it. It is in the database, comes with the batch, or both.
type version struct {
	stored *record
	doc    *incoming
	keys   []string
}

// plan is what a batch does to the live documents that it concerns.
type plan struct {
	versions []*version
	bySum    map[digest.Sum]*version
	byKey    map[string]*version
	receipt  index.Outcomes
	blocked  map[string]int
}

func newPlan(live []*record, docs []*incoming, blocks *rules.Rules) *plan {
	p := &plan{bySum: map[digest.Sum]*version{}, byKey: map[string]*version{}, blocked: map[string]int{}}
	for _, r := range live {
		v := &version{stored: r, keys: slices.Clone(r.keys)}
		p.versions, p.bySum[r.Sum] = append(p.versions, v), v
		for _, key := range r.keys {
			p.byKey[key] = v
		}
	}
	for _, doc := range docs {
		if blocks.Len() > 0 && blocks.Covers(&doc.Meta, index.BlockedBy(&doc.Document, doc.work)...) {
			p.receipt.Blocked++
			p.blocked[doc.File]++
		} else {
			p.add(doc)
		}
	}
	return p
}

func (p *plan) add(doc *incoming) {
	key := doc.identity.String()
	previous, next := p.byKey[key], p.bySum[doc.sum]
	outcome := index.Unchanged
	switch {
	case previous != nil && previous == next:
		p.receipt.Unchanged++
		return
	case previous != nil:
		previous.keys = slices.DeleteFunc(previous.keys, func(other string) bool { return other == key })
		if next == nil || next.stored == nil || len(next.keys) > 0 { // else the batch only undoes its own change
			outcome = index.Updated
		}
	case next == nil || next.stored == nil && len(next.keys) == 0:
		outcome = index.Added
	}
	if next == nil {
		next = &version{}
		p.versions, p.bySum[doc.sum] = append(p.versions, next), next
	}
	if len(next.keys) == 0 {
		next.doc = doc
	}
	next.keys, p.byKey[key] = append(next.keys, key), next
	p.receipt.Count(doc.identity, outcome)
}

// report adds the outcomes of a plan that is committed to those of its ingest.
func (p *plan) report(in *ingest) {
	total, part := &in.receipt, &p.receipt
	total.Added += part.Added
	total.Updated += part.Updated
	total.Unchanged += part.Unchanged
	total.Blocked += part.Blocked
	total.Superseded += part.Superseded
	total.Words += part.Words
	total.TextBytes += part.TextBytes
	for path, n := range p.blocked {
		in.blocked[path] += n
	}
}
