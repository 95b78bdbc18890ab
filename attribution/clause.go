package attribution

import "sync"

// A short stretch of a licence often lacks a legal word, and one variant wording
// spoils most of its long n-grams. So it is known by its share of short ones,
// which other prose does not come near.
const (
	clauseGram  = 3
	clauseShare = 0.4
)

var clauseGrams = sync.OnceValue(func() map[uint64]bool { return licenceGrams(clauseGram) })

// isLicenceClause reports whether a stretch is worded as a standard licence is.
func isLicenceClause(keys []string) bool {
	known, all := 0, len(keys)-clauseGram+1
	for i := range all {
		if clauseGrams()[hashWords(keys[i:i+clauseGram])] {
			known++
		}
	}
	return known > 0 && float64(known) >= clauseShare*float64(all)
}
