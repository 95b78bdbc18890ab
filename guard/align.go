package guard

// longestRun returns the length of the longest forbidden run that ends a text and
// matches the end of a source, and the length of its match; both are 0 if there is none.
//
// A run starts and ends with a word of the source. It may match fewer than n
// words, and then each one that it lacks counts as an edit.
func longestRun(text, source []string, n, k int) (length, sourceLength int) {
	if text[len(text)-1] != source[len(source)-1] {
		return 0, 0
	}
	// While row x is filled in, cost[b] is the edit distance between the last x words
	// of the text and the last x+b-k of the source. Cells outside that band exceed k.
	tooMany := k + 1
	cost := make([]int, 2*k+2)
	for b := range cost {
		if cost[b] = b - k; b < k {
			cost[b] = tooMany
		}
	}
	for x, least := 1, 0; x <= len(text) && least <= k; x++ {
		least = tooMany
		left := tooMany
		for b := range 2*k + 1 {
			switch y := x + b - k; {
			case y < 0 || y > min(n, len(source)):
				cost[b] = tooMany
			case y == 0:
				cost[b] = x
			case text[len(text)-x] != source[len(source)-y]:
				cost[b] = 1 + min(cost[b], cost[b+1], left)
			case cost[b]+n-y <= k:
				length, sourceLength = x, y
			}
			left = cost[b]
			least = min(least, left)
		}
	}
	return length, sourceLength
}
