package export

import (
	"unicode/utf8"

	"provd/curate/shingle"
	"provd/words"
)

// goldfishContext is how many words before it decide whether a word is masked.
// With fewer, a common phrase would always hide the word that follows it.
const goldfishContext = 13

// GoldfishSpans returns the words of a text to leave out of the training loss,
// each as its start and end in code points. One word in k is chosen, by a hash of
// the normalised words before it, so that every copy of a passage hides the same
// words. The first goldfishContext words are never chosen.
func GoldfishSpans(text string, k int) [][]int32 {
	var list []shingle.Word
	var places []words.Span
	var s words.Scanner
	for s.Reset(text); s.Next(); {
		list, places = append(list, shingle.Of(s.Key)), append(places, words.Span{Start: int32(s.Start), End: int32(s.End)})
	}
	spans := [][]int32{}
	var counted, codePoints int32
	offset := func(at int32) int32 {
		codePoints, counted = codePoints+int32(utf8.RuneCountInString(text[counted:at])), at
		return codePoints
	}
	for i, hash := range shingle.Append(nil, list[:max(0, len(list)-1)], goldfishContext) {
		if hash%uint64(k) == 0 {
			word := places[i+goldfishContext]
			spans = append(spans, []int32{offset(word.Start), offset(word.End)})
		}
	}
	return spans
}
