package view_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"provd/api/view"
	"provd/privacy"
)

// The oracle masks the whole text and then cuts it, so an item that a passage
// cuts in two must be masked too.
func TestPassageAgreesWithMaskingTheWholeText(t *testing.T) {
	pieces := []string{"word", "日本語", "🌊", "e\u0301", "desk@example.org", "4111 1111 1111 1111", "+44 20 7946 0958", strings.Repeat("é ", 3000)}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), "; ")
		unmask, whole := rapid.Bool().Draw(t, "unmask"), []rune(text)
		if !unmask {
			whole = []rune(privacy.Blot(text))
		}
		start := rapid.IntRange(0, len(whole)).Draw(t, "start")
		end := start + rapid.IntRange(0, 40).Draw(t, "length")
		if got, want := view.Passage(text, start, end, unmask), string(whole[start:min(end, len(whole))]); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
