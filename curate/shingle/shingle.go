// Package shingle hashes runs of normalised words, so that passages can be
// compared whatever their case, punctuation and layout. Of provd it imports
// only words.
//
// Goldfish masks are drawn from these hashes: changing them changes every mask.
package shingle

import (
	"slices"

	"github.com/zeebo/xxh3"

	"provd/words"
)

// Word is the hash of a word's key.
type Word uint32

// Of hashes a key.
func Of(key string) Word { return Word(xxh3.HashString(key)) }

// AppendWords appends the words of a text.
func AppendWords(list []Word, text string) []Word {
	var s words.Scanner
	for s.Reset(text); s.Next(); {
		list = append(list, Of(s.Key))
	}
	return list
}

// base is odd and has no pattern, as a rolling hash modulo 2^64 needs.
const base = 0x9e3779b97f4a7c15

// Append appends the hash of each run of n words: the i-th is that of
// list[i:i+n]. Every bit of a hash is as good as any other.
func Append(hashes []uint64, list []Word, n int) []uint64 {
	if len(list) < n {
		return hashes
	}
	sum, leading := uint64(0), uint64(1)
	for _, word := range list[:n-1] {
		sum, leading = sum*base+uint64(word), leading*base
	}
	start, count := len(hashes), len(list)-n+1
	hashes = slices.Grow(hashes, count)[:start+count]
	for i, word := range list[n-1:] {
		sum = sum*base + uint64(word)
		hashes[start+i] = mix(sum)
		sum -= leading * uint64(list[i])
	}
	return hashes
}

// mix is one to one, and lets every bit of x touch every bit of the result.
func mix(x uint64) uint64 {
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}
