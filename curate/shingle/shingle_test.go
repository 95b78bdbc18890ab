package shingle_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"provd/curate/shingle"
)

func TestRunsHashAlikeExactlyIfTheyAreAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := rapid.SliceOfN(rapid.Map(rapid.SampledFrom([]string{"a", "b", "c"}), shingle.Of), 0, 40).Draw(t, "words")
		n := rapid.IntRange(1, 6).Draw(t, "n")
		hashes := shingle.Append(nil, list, n)
		if len(hashes) != max(0, len(list)-n+1) {
			t.Fatalf("%d hashes", len(hashes))
		}
		half := hashes[:len(hashes)/2]
		set := shingle.NewSet(half)
		for i := range hashes {
			if set.Has(hashes[i]) != slices.Contains(half, hashes[i]) {
				t.Fatalf("the set is wrong about run %d", i)
			}
			for j := range i {
				if (hashes[i] == hashes[j]) != slices.Equal(list[i:i+n], list[j:j+n]) {
					t.Fatalf("runs %d and %d", i, j)
				}
			}
		}
	})
}
