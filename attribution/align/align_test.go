package align_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"provd/attribution/align"
)

const start, reach = 3, 4

var costs = align.NewCosts(start, reach, func(skipped, sourceSkipped float64) float64 { return skipped + sourceSkipped/2 })

// bestTotal tries every way to link, skip or start a chain at each anchor.
func bestTotal(anchors []align.Link, gains align.Gains, last *align.Link) (best float32) {
	for k, link := range anchors {
		if last != nil && link.At <= last.At || gains.Alone[link.At] == 0 {
			continue
		}
		gain := gains.Alone[link.At] - start
		if last != nil && link.At-last.At <= reach && link.Source > last.Source {
			continued := gains.Alone[link.At]
			if link == (align.Link{At: last.At + 1, Source: last.Source + 1}) {
				continued = gains.InRun[link.At]
			}
			gain = max(gain, continued-costs.Step(*last, link))
		}
		best = max(best, gain+bestTotal(anchors[k+1:], gains, &link))
	}
	return best
}

func TestChainsAgreeWithExhaustiveSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func() []string {
		keys := make([]string, 1+random.IntN(8))
		for i := range keys {
			keys[i] = string(rune('a' + random.IntN(4)))
		}
		return keys
	}
	for range 500 {
		text, source := draw(), draw()
		var gains align.Gains
		for range text {
			gains.Alone, gains.InRun = append(gains.Alone, float32(random.IntN(6))), append(gains.InRun, float32(random.IntN(6)))
		}
		pair := align.NewText(text).With(source)
		var total float32
		for _, chain := range pair.Chains(gains, costs) {
			total += chain.Score - start
			for _, link := range chain.Links {
				if text[link.At] != source[link.Source] {
					t.Fatalf("%v links unequal words of %q and %q", link, text, source)
				}
			}
		}
		if want := bestTotal(pair.Anchors, gains, nil); math.Abs(float64(total-want)) > 1e-3 {
			t.Fatalf("%q with %q: total %v, want %v", text, source, total, want)
		}
	}
}

func TestFormsOfAWordShareAStem(t *testing.T) {
	for _, forms := range []string{"carry carries", "walk walks walked walking walketh", "house houses", "книга книги книгой"} {
		var stems []uint32
		for form := range strings.FieldsSeq(forms) {
			stems = append(stems, align.Stem(form))
		}
		if len(slices.Compact(stems)) != 1 {
			t.Errorf("%q have different stems", forms)
		}
	}
	if align.Stem("1984") == align.Stem("1985") || align.Stem("walk") == align.Stem("wall") {
		t.Error("different words share a stem")
	}
}
