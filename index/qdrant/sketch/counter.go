package sketch

import (
	"context"
	"slices"
)

// bucketBits splits the keys into parts that are sorted within the CPU's cache.
const bucketBits = 8

// Counter makes a run, in about 40 bytes of memory a word. The zero value is ready to use.
type Counter struct {
	// Each occurrence is its key shifted left by one, with the low bit set if it is taken back.
	buckets [1 << bucketBits][]uint64
}

// Add counts the n-grams of a document.
func (c *Counter) Add(ids []uint32) { c.note(ids, 0) }

// Remove takes back the n-grams of a document that this or another run counts.
func (c *Counter) Remove(ids []uint32) { c.note(ids, 1) }

func (c *Counter) note(ids []uint32, sign uint64) {
	eachGram(ids, func(_, _ int, key uint64) {
		bucket := &c.buckets[key>>(keyBits-bucketBits)]
		*bucket = append(*bucket, key<<1|sign)
	})
}

// Write stores the counts as a run, which has no pages if it has no keys.
func (c *Counter) Write(ctx context.Context, write Write, id uint64) (Run, error) {
	var keys int64
	var scratch []uint64
	for _, bucket := range &c.buckets {
		scratch = slices.Grow(scratch[:0], len(bucket))[:len(bucket)]
		radixSort(bucket, scratch)
		eachCount(bucket, func(uint64, int64) { keys++ })
	}
	w := newWriter(write, id, keys)
	for _, bucket := range &c.buckets {
		eachCount(bucket, func(key uint64, count int64) { w.add(ctx, key, count) })
	}
	return w.finish(ctx)
}

func eachCount(sorted []uint64, visit func(key uint64, count int64)) {
	var count int64
	for i, occurrence := range sorted {
		count += 1 - 2*int64(occurrence&1)
		if count != 0 && (i+1 == len(sorted) || sorted[i+1]>>1 != occurrence>>1) {
			visit(occurrence>>1, count)
			count = 0
		}
	}
}

// radixSort orders one bucket by key. An even number of passes leaves it in place.
func radixSort(from, to []uint64) {
	const passes = 4
	const digitBits = (keyBits - bucketBits) / passes
	if len(from) < 1<<digitBits {
		slices.Sort(from)
		return
	}
	for pass := range passes {
		shift := 1 + pass*digitBits
		var starts [1 << digitBits]int
		for _, x := range from {
			starts[x>>shift%(1<<digitBits)]++
		}
		sum := 0
		for digit, n := range &starts {
			starts[digit], sum = sum, sum+n
		}
		for _, x := range from {
			start := &starts[x>>shift%(1<<digitBits)]
			to[*start] = x
			*start++
		}
		from, to = to, from
	}
}
