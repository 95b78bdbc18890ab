// Package rules keeps the blocks or the restrictions of a database, as hashes
// alone: a rule about an erased document must not keep its URL.
//
// Encoded, a rule is a byte each for the lengths of its two lists, then their
// 16-byte sums. Of provd it may import digest and the leaf packages.
package rules

import (
	"errors"
	"maps"
	"slices"

	"provd/document"
	"provd/index/digest"
)

// Rules is a list of rules. The zero value is empty. It may be read by many
// goroutines while none changes it.
type Rules struct {
	list    []rule
	covered digest.Set
}

type rule struct {
	// covers holds the hashes of what the rule applies to.
	covers []digest.Sum
	// names holds the labels of the one document that the rule is about, by
	// which it can be lifted. A standing rule has none.
	names []digest.Sum
}

// Len returns the number of rules.
func (r *Rules) Len() int { return len(r.list) }

// Documents returns the number of rules that are about one document.
func (r *Rules) Documents() (n int) {
	for _, rule := range r.list {
		if len(rule.names) > 0 {
			n++
		}
	}
	return n
}

// Covers reports whether a rule applies to a document, by its labels or by further hashes of it.
func (r *Rules) Covers(meta *document.Meta, further ...digest.Sum) bool {
	return len(r.list) > 0 && (r.covered.HasAny(further...) || r.covered.HasAny(digest.Labels(meta)...))
}

// AddStanding adds a rule for every document, now or later, that has one of the labels.
func (r *Rules) AddStanding(labels digest.Set) {
	for _, label := range slices.SortedFunc(maps.Keys(labels), digest.Compare) {
		r.add(rule{covers: []digest.Sum{label}})
	}
}

// AddDocument adds a rule for all versions of one document, and for whatever has the further hashes.
func (r *Rules) AddDocument(meta *document.Meta, further ...digest.Sum) {
	labels := digest.Labels(meta)
	r.add(rule{covers: append([]digest.Sum{labels[0]}, further...), names: labels})
}

func (r *Rules) add(added rule) {
	if r.covered == nil {
		r.covered = digest.Set{}
	}
	before := len(r.covered)
	for _, sum := range added.covers {
		r.covered.Add(sum)
	}
	if len(r.covered) > before {
		r.list = append(r.list, added)
	}
}

// Lift removes the standing rules for the labels, and the rules about documents
// that have one of them. It returns how many of those documents another rule still covers.
func (r *Rules) Lift(labels digest.Set) (stillCovered int) {
	var kept Rules
	var lifted []rule
	for _, rule := range r.list {
		if labels.HasAny(rule.covers...) || labels.HasAny(rule.names...) {
			lifted = append(lifted, rule)
		} else {
			kept.add(rule)
		}
	}
	*r = kept
	for _, rule := range lifted {
		if r.covered.HasAny(rule.names...) {
			stillCovered++
		}
	}
	return stillCovered
}

// Encode returns the bytes that Decode reads.
func (r *Rules) Encode() []byte {
	var data []byte
	for _, rule := range r.list {
		// A host of the greatest length has 126 domains, so a count fits a byte.
		data = append(data, byte(len(rule.covers)), byte(len(rule.names)))
		for _, sum := range slices.Concat(rule.covers, rule.names) {
			data = append(data, sum[:]...)
		}
	}
	return data
}

// Decode is the inverse of Encode.
func Decode(data []byte) (*Rules, error) {
	const size = len(digest.Sum{})
	r := &Rules{}
	for len(data) > 0 {
		if len(data) < 2 || len(data) < 2+size*(int(data[0])+int(data[1])) {
			return nil, errors.New("a list of rules is cut short")
		}
		covers, sums := int(data[0]), make([]digest.Sum, int(data[0])+int(data[1]))
		data = data[2:]
		for i := range sums {
			sums[i], data = digest.Sum(data), data[size:]
		}
		r.add(rule{covers: sums[:covers], names: sums[covers:]})
	}
	return r, nil
}
