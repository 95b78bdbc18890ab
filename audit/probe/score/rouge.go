// Package score holds the measures of probes: overlap of two texts, separation
// of two sets, and change between two runs. It imports nothing else of provd.
package score

import "math/bits"

// RougeL is the F1 score of the longest common subsequence of two sequences of words.
func RougeL(a, b []string) float64 {
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	return 2 * float64(commonLength(a, b)) / float64(len(a)+len(b))
}

// commonLength is the bit-parallel algorithm of Crochemore, Iliopoulos, Pinzon
// and Reid. Row stands for one row of the usual table: bit i is 0 where the row
// steps up at word i of a.
func commonLength(a, b []string) int {
	size := (len(a) + 63) / 64
	places := make(map[string][]uint64, len(a))
	for i, word := range a {
		if places[word] == nil {
			places[word] = make([]uint64, size)
		}
		places[word][i/64] |= 1 << (i % 64)
	}
	row := make([]uint64, size)
	for i := range row {
		row[i] = ^uint64(0)
	}
	for _, word := range b {
		var sum, carry uint64
		for i, matches := range places[word] {
			sum, carry = bits.Add64(row[i], row[i]&matches, carry)
			row[i] = sum | row[i]&^matches
		}
	}
	length := 0
	for _, part := range row {
		length += bits.OnesCount64(^part)
	}
	return length
}
