package dedup

import (
	"cmp"
	"slices"
	"strings"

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

// chooseOrigin picks the origin of documents that are in order of precedence.
func (s *Survey) chooseOrigin(docs []int32) (origin int32, uncertain bool) {
	first := s.docs[docs[0]].Date
	return docs[0], slices.ContainsFunc(docs[1:], func(n int32) bool {
		return s.docs[n].Date == "" || strings.HasPrefix(s.docs[n].Date, first)
	})
}
