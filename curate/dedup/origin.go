package dedup

import (
	"cmp"

	"provd/corpus"
	"provd/index"
)

// precedence is a total order in which an origin tends to come before its
// copies: the earliest published first, and the undated last, shortest first.
func precedence(a, b *index.Entry) int {
	const afterEveryDate = "~"
	if order := cmp.Compare(cmp.Or(a.Date, afterEveryDate), cmp.Or(b.Date, afterEveryDate)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Words, b.Words), cmp.Compare(a.ID, b.ID), cmp.Compare(a.URL, b.URL),
		cmp.Compare(a.Collection, b.Collection), cmp.Compare(a.File, b.File))
}

// containedShare is how much of a document a passage must be for the document to be that work.
const containedShare = 0.8

// chooseOrigin picks among documents that share a number of words.
func (s *Survey) chooseOrigin(docs []int32, sharedWords int) (origin int32, uncertain bool) {
	contenders := make([]corpus.Contender, len(docs))
	for i, n := range docs {
		doc := &s.docs[n]
		contenders[i] = corpus.Contender{Meta: &doc.Meta, Words: doc.Words, Contained: float64(sharedWords) >= containedShare*float64(doc.Words)}
	}
	chosen, uncertain := corpus.ChooseOrigin(contenders)
	return docs[chosen], uncertain
}
