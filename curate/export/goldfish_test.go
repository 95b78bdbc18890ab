package export_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"provd/curate/curatetest"
	"provd/curate/export"
	"provd/words"
)

// maskedWords numbers the masked words of a text, counting from word first.
func maskedWords(t *testing.T, text string, k, first int) (masked []int) {
	t.Helper()
	spans := words.Split(text).CodePoints()
	for _, span := range export.GoldfishSpans(text, k) {
		n := slices.Index(spans, words.Span{Start: span[0], End: span[1]})
		if n < 0 {
			t.Fatalf("%v is not a word", span)
		}
		if n >= first+13 {
			masked = append(masked, n-first)
		}
	}
	return masked
}

func TestCopiesMaskTheSameWordsAtTheAskedRate(t *testing.T) {
	const length = 6000
	w := curatetest.NewWriter(1)
	passage := strings.ReplaceAll(w.Text(length), "a", "é")
	copied := "😀 " + w.Text(37) + " " + w.Reformat(strings.ReplaceAll(passage, "é", "e\u0301"))
	for _, k := range []int{2, 4, 7} {
		masked := maskedWords(t, passage, k, 0)
		if !slices.Equal(masked, maskedWords(t, copied, k, 37)) {
			t.Errorf("K = %d: the copies differ", k)
		}
		if rate := float64(k*len(masked)) / length; rate < 0.9 || rate > 1.1 {
			t.Errorf("K = %d: %d words are masked", k, len(masked))
		}
	}
}

func TestOnlyTheThirteenWordsBeforeDecide(t *testing.T) {
	w := curatetest.NewWriter(2)
	masksLast := func(text string) bool {
		spans := export.GoldfishSpans(text, 2)
		return len(spans) > 0 && int(spans[len(spans)-1][1]) == len(text)
	}
	swayed := 0
	for range 100 {
		twelve := w.Text(12)
		if masksLast("a x "+twelve+" one") != masksLast("x "+twelve+" two") || masksLast(twelve+" one") {
			t.Fatal(twelve)
		}
		if masksLast("x "+twelve+" one") != masksLast("y "+twelve+" one") {
			swayed++
		}
	}
	if swayed < 30 {
		t.Errorf("the thirteenth word swayed %d of 100", swayed)
	}
}

// The output also pins the hash: a mask must not change between releases.
func ExampleGoldfishSpans() {
	text := "The spring tide came over the causeway an hour early, and the carter spent the night in the refuge box with two sheep."
	for _, span := range export.GoldfishSpans(text, 4) {
		fmt.Println(span, string([]rune(text)[span[0]:span[1]]))
	}
	// Output: [69 74] spent
}
