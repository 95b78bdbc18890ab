package sketch

import (
	"context"
	"math"

	"provd/corpus"
)

// Frequencies returns the counts, over all the runs, of the n-grams at each word.
func Frequencies(ctx context.Context, read Read, runs []Run, ids []uint32) ([]corpus.Frequency, error) {
	frequencies := make([]corpus.Frequency, len(ids))
	// An n-gram is no more frequent than its two halves. So the second round reads
	// fewer pages, and a key that collides seldom raises a count.
	bound := func(i, n int) uint32 {
		if n == 0 {
			return math.MaxUint32
		}
		return min(frequencies[i][n-1], frequencies[i+1][n-1])
	}
	const short = 2
	for _, long := range []bool{false, true} {
		var keys []uint64
		var grams [][2]int
		eachGram(ids, func(i, n int, key uint64) {
			if n >= short == long && (!long || bound(i, short) > 0 && bound(i+n-short, short) > 0) {
				keys, grams = append(keys, key), append(grams, [2]int{i, n})
			}
		})
		counts, err := lookUp(ctx, read, runs, keys)
		if err != nil {
			return nil, err
		}
		for size := range corpus.MaxGram {
			for k, gram := range grams {
				if i, n := gram[0], gram[1]; n == size {
					frequencies[i][n] = uint32(max(0, min(counts[k], int64(bound(i, n)))))
				}
			}
		}
	}
	return frequencies, nil
}

func lookUp(ctx context.Context, read Read, runs []Run, keys []uint64) ([]int64, error) {
	ids := make([]PageID, 0, len(keys)*len(runs))
	for _, run := range runs {
		for _, key := range keys {
			ids = append(ids, run.pageOf(key))
		}
	}
	pages, err := read(ctx, ids)
	if err != nil {
		return nil, err
	}
	counts := make([]int64, len(keys))
	for r, run := range runs {
		for k, key := range keys {
			counts[k] += pages[r*len(keys)+k].count(key & (1<<(keyBits-run.Bits) - 1))
		}
	}
	return counts, nil
}
