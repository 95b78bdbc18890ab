package dedup

import (
	"math"
	"slices"

	"provd/curate/shingle"
)

const (
	// gramWords is the length of the runs that near copies are compared by: an edit spoils few of them.
	gramWords = 3
	// minNearWords is the length below which one changed word makes another text.
	minNearWords = 12
	// minSimilarity is what is left when a quarter of the words are edited.
	minSimilarity = 0.4
	// A text under shortWords has room for an edit or two, and no more.
	shortWords         = 20
	minShortSimilarity = 0.6
	// minLengthRatio keeps a work apart from a longer one that holds it.
	minLengthRatio = 0.75

	// maxOwnShare is how much of a copy, boilerplate aside, may be matter of its
	// own, such as a site's header and footer.
	maxOwnShare = 0.2

	// A word of a title is its subject if the text has it over subjectLead times as often as the other text.
	subjectLead = 2
	// maxTitleWords bounds the work for a title that is a text in itself.
	maxTitleWords = 32

	sketchBins = 2 * sortings
	// minSketchMatches is well under the 16 to be expected at minSimilarity.
	minSketchMatches = 10
)

// A sketch is a one-permutation MinHash of a text's runs: two sketches agree in
// about the share of their bins that the texts share of their runs.
type sketch [sketchBins]uint16

func sketchOf(list []shingle.Word) (s sketch) {
	var least [sketchBins]uint64
	for bin := range least {
		least[bin] = math.MaxUint64
	}
	for _, hash := range shingle.Append(nil, list, gramWords) {
		least[hash%sketchBins] = min(least[hash%sketchBins], hash)
	}
	for bin := range s {
		filled := bin
		for step := 1; least[filled] == math.MaxUint64 && step < sketchBins; step++ {
			filled = (bin + step) % sketchBins // a short text borrows from the next bin
		}
		s[bin] = uint16(least[filled] / sketchBins)
	}
	return s
}

func bySketch() finder {
	type signature struct {
		sketch sketch
		words  int
	}
	return likeness[signature]{
		signature: func(doc *fingerprint) signature { return signature{doc.sketch, len(doc.words)} },
		key: func(s *signature, sorting int) uint32 {
			return uint32(s.sketch[sorting])<<16 | uint32(s.sketch[sorting+sortings])
		},
		equalKeys: true,
		score: func(a, b *signature) int {
			if lengthRatio(a.words, b.words) < minLengthRatio {
				return 0
			}
			matches := 0
			for bin := range a.sketch {
				if a.sketch[bin] == b.sketch[bin] {
					matches++
				}
			}
			return matches - minSketchMatches + 1
		},
	}
}

func lengthRatio(a, b int) float64 { return float64(min(a, b)) / float64(max(a, b)) }

// compareWording returns the lesser share of either document's runs that the
// other has in the same context, and whether the two are near copies.
func compareWording(a, b *fingerprint) (similarity float64, near bool) {
	x, y := runsOf(a.words), runsOf(b.words)
	shareA, ownA := x.overlap(y)
	shareB, ownB := y.overlap(x)
	similarity = min(shareA, shareB)
	needed := minSimilarity
	if min(len(a.words), len(b.words)) < shortWords {
		needed = minShortSimilarity
	}
	return similarity, similarity >= needed && lengthRatio(len(a.words), len(b.words)) >= minLengthRatio &&
		a.mayOwn(ownA) && b.mayOwn(ownB) && !differInSubject(a, b)
}

func (f *fingerprint) mayOwn(words int) bool {
	return float64(words) <= maxOwnShare*float64(len(f.words)-f.boilerplate)
}

// differInSubject tells pages made from one template, such as those on two
// countries, from copies: each title names something of which only its own text speaks.
func differInSubject(a, b *fingerprint) bool {
	return a.hasSubjectNotIn(b) && b.hasSubjectNotIn(a)
}

func (f *fingerprint) hasSubjectNotIn(other *fingerprint) bool {
	title := func(of *fingerprint) []shingle.Word {
		list := shingle.AppendWords(nil, of.Title)
		return list[:min(len(list), maxTitleWords)]
	}
	common := title(other)
	return slices.ContainsFunc(title(f), func(word shingle.Word) bool {
		return !slices.Contains(common, word) && occurrences(f.words, word) > subjectLead*occurrences(other.words, word)
	})
}

func occurrences(list []shingle.Word, word shingle.Word) (count int) {
	for _, next := range list {
		if next == word {
			count++
		}
	}
	return count
}
