package dedup

import (
	"math/bits"

	"provd/curate/shingle"
)

const (
	// drift is how many words one edit may add or drop without losing the thread.
	drift = 8
	// landmarkWords is the length of a run by which the thread is found again.
	// Shorter ones meet by chance in any two long books.
	landmarkWords = 8

	// Edits are scattered, but new matter comes in stretches: ownWindow runs in a
	// row, of which the other document has at most ownWindowShared.
	ownWindow       = 24
	ownWindowShared = 3
)

// runs is a text made ready for alignment.
type runs struct {
	grams, landmarks []uint64
	// places holds, by hash, where a landmark is. Some are lost to collisions.
	places []int32
}

func runsOf(list []shingle.Word) *runs {
	r := &runs{grams: shingle.Append(nil, list, gramWords), landmarks: shingle.Append(nil, list, landmarkWords)}
	r.places = make([]int32, 2<<bits.Len(uint(len(r.landmarks))))
	for i, landmark := range r.landmarks {
		*r.place(landmark) = int32(i)
	}
	return r
}

func (r *runs) place(landmark uint64) *int32 { return &r.places[landmark&uint64(len(r.places)-1)] }

// locate returns where the other text has run i: close to where it is expected,
// or else at a landmark.
func (r *runs) locate(i int, other *runs, expected int) (at int, found bool) {
	for step := range 2*drift + 1 {
		at = expected + (step+1)/2*(1-step%2*2) // 0, -1, 1, -2, 2 and so on
		if at >= 0 && at < len(other.grams) && other.grams[at] == r.grams[i] {
			return at, true
		}
	}
	if i >= len(r.landmarks) || len(other.landmarks) == 0 {
		return 0, false
	}
	at = int(*other.place(r.landmarks[i]))
	return at, other.landmarks[at] == r.landmarks[i]
}

// overlap follows the text through another. It returns the share of its runs
// that were found, and the number that lie in stretches of its own.
func (r *runs) overlap(other *runs) (share float64, own int) {
	// foundBefore[i] counts the runs found among the first i.
	foundBefore := make([]int32, len(r.grams)+1)
	shift, counted := 0, 0
	for i := range r.grams {
		end := i + 1
		foundBefore[end] = foundBefore[i]
		if at, found := r.locate(i, other, i+shift); found {
			foundBefore[end]++
			shift = at - i
		}
		if start := end - ownWindow; start >= 0 && foundBefore[end]-foundBefore[start] <= ownWindowShared {
			own, counted = own+end-max(start, counted), end
		}
	}
	return float64(foundBefore[len(r.grams)]) / float64(max(1, len(r.grams))), own
}
