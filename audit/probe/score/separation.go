package score

import (
	"math"
	"slices"
	"sort"
)

// Separation sets the scores of members against those of non-members. A lower
// score speaks for membership, as a loss does. Neither set may be empty.
type Separation struct{ members, others []float64 }

// Separate keeps sorted copies of the scores.
func Separate(members, nonMembers []float64) Separation {
	return Separation{slices.Sorted(slices.Values(members)), slices.Sorted(slices.Values(nonMembers))}
}

// AUC is the chance that a member scores lower than a non-member, with a tie as half.
func (s Separation) AUC() float64 {
	halves := 0
	for _, value := range s.others {
		below := sort.SearchFloat64s(s.members, value)
		upTo := sort.Search(len(s.members), func(i int) bool { return s.members[i] > value })
		halves += below + upTo
	}
	return float64(halves) / float64(2*len(s.members)*len(s.others))
}

// Found counts the members under the highest threshold that at most a fraction of the non-members are under.
func (s Separation) Found(falsePositives float64) int {
	const rounding = 1e-9
	allowed := int(falsePositives*float64(len(s.others)) + rounding)
	if allowed >= len(s.others) {
		return len(s.members)
	}
	return sort.SearchFloat64s(s.members, s.others[allowed])
}

// SignTest is the two-sided chance that pairs would split at least so unevenly
// if a fall and a rise were equally likely. For yes-or-no outcomes it is McNemar's exact test.
func SignTest(fell, rose int) float64 {
	logFactorial := func(n int) float64 {
		value, _ := math.Lgamma(float64(n + 1))
		return value
	}
	n, tail := fell+rose, 0.0
	for k := range min(fell, rose) + 1 {
		tail += math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k) - float64(n)*math.Ln2)
	}
	return min(1, 2*tail)
}
