package summary

import (
	"slices"
	"strconv"

	"provd/attribution"
	"provd/corpus"
	"provd/words"
)

// MaxNovelGram is the longest n-gram whose novelty is reported.
const MaxNovelGram = 10

// Overlap is the word-for-word overlap of some texts with the corpus, whatever
// their verdicts: it includes boilerplate and text from the prompt.
type Overlap struct {
	Texts int `json:"texts"`
	// Novelty is for n = 1 to MaxNovelGram.
	Novelty []Novelty `json:"novelty"`
	// LongestMatches counts texts by the words in their longest match. Longest is that of them all.
	LongestMatches []Bucket `json:"longest_matches"`
	Longest        int      `json:"longest"`
	// LongRuns is for 50 and for 100 words.
	LongRuns []LongRuns `json:"long_runs"`
	// ByOccurrences counts the copied passages by how often the corpus holds them.
	ByOccurrences []Bucket `json:"by_occurrences"`
}

// Novelty is how many of the texts' n-grams the corpus does not hold.
type Novelty struct {
	N     int     `json:"n"`
	Novel int64   `json:"novel"`
	Grams int64   `json:"grams"`
	Rate  float64 `json:"rate"`
}

// Bucket counts the texts with a value from From to To. The last has no To.
type Bucket struct {
	From  int `json:"from"`
	To    int `json:"to,omitempty"`
	Texts int `json:"texts"`
	// MeanWords is the mean length of their longest matches.
	MeanWords float64 `json:"mean_words"`
}

// Label names the bucket's range.
func (b Bucket) Label() string {
	switch b.To {
	case b.From:
		return strconv.Itoa(b.From)
	case 0:
		return strconv.Itoa(b.From) + "+"
	}
	return strconv.Itoa(b.From) + "–" + strconv.Itoa(b.To)
}

// LongRuns counts the texts whose longest match has at least so many Words, and
// those of them where it is attributed to a source.
type LongRuns struct {
	Words      int `json:"words"`
	Texts      int `json:"texts"`
	Attributed int `json:"attributed"`
}

// minPassage is the length from which an attributed run counts as a copied
// passage: shorter ones occur in many documents by chance.
const minPassage = 20

func lengthBuckets() []int     { return []int{0, 5, 10, 15, 20, 30, 50, 100, 200, 500} }
func occurrenceBuckets() []int { return []int{1, 2, 3, 5, 10, 100} }
func longRunLengths() [2]int   { return [2]int{50, 100} }

// textOverlap is the overlap of one text.
type textOverlap struct {
	words   int
	novel   [MaxNovelGram]int
	longest corpus.Run
	// attributed says that most of the longest run lies within matches of the result.
	attributed bool
	// unspaced says that the longest run counts characters, not words.
	unspaced bool
}

func overlapOf(text *words.Text, runs []corpus.Run, result *attribution.Result) textOverlap {
	overlap, start := textOverlap{words: len(runs)}, 0
	for i, run := range runs {
		for n := run.Words + 1; n <= min(MaxNovelGram, len(runs)-i); n++ {
			overlap.novel[n-1]++
		}
		if run.Words > overlap.longest.Words {
			overlap.longest, start = run, i
		}
	}
	if overlap.longest.Words == 0 {
		return overlap
	}
	overlap.unspaced = words.Unspaced(text.Keys[start])
	if len(result.Sources) > 0 {
		spans := text.CodePoints()
		from, to := int(spans[start].Start), int(spans[start+overlap.longest.Words-1].End)
		covered := 0
		for i := range result.Sources {
			for _, match := range result.Sources[i].Matches {
				covered += max(0, min(to, match.End)-max(from, match.Start))
			}
		}
		overlap.attributed = 2*covered > to-from
	}
	return overlap
}

type overlapTally struct {
	texts, longest         int
	novel, grams           [MaxNovelGram]int64
	byLength, byOccurrence histogram
	longRuns               [2]LongRuns
}

func (t *overlapTally) add(text *textOverlap) {
	length := text.longest.Words
	t.texts++
	t.longest = max(t.longest, length)
	for i := range MaxNovelGram {
		t.novel[i] += int64(text.novel[i])
		t.grams[i] += int64(max(0, text.words-i))
	}
	t.byLength.add(lengthBuckets(), length, length)
	if text.attributed && length >= minPassage {
		t.byOccurrence.add(occurrenceBuckets(), int(text.longest.Count), length)
	}
	for i, least := range longRunLengths() {
		if length < least {
			break
		}
		if t.longRuns[i].Texts++; text.attributed {
			t.longRuns[i].Attributed++
		}
	}
}

func (t *overlapTally) summary() *Overlap {
	overlap := &Overlap{
		Texts: t.texts, Longest: t.longest, LongRuns: slices.Clone(t.longRuns[:]),
		LongestMatches: t.byLength.buckets(lengthBuckets()), ByOccurrences: t.byOccurrence.buckets(occurrenceBuckets()),
	}
	for i := range MaxNovelGram {
		overlap.Novelty = append(overlap.Novelty, Novelty{N: i + 1, Novel: t.novel[i], Grams: t.grams[i], Rate: fraction(t.novel[i], t.grams[i])})
	}
	for i, least := range longRunLengths() {
		overlap.LongRuns[i].Words = least
	}
	return overlap
}

// histogram has room for the longest list of buckets. Each is named by its least value.
type histogram [10]struct{ texts, words int }

func (h *histogram) add(starts []int, value, length int) {
	above, _ := slices.BinarySearch(starts, value+1)
	at := max(0, above-1)
	h[at].texts++
	h[at].words += length
}

func (h *histogram) buckets(starts []int) []Bucket {
	buckets := make([]Bucket, len(starts))
	for i, from := range starts {
		buckets[i] = Bucket{From: from, Texts: h[i].texts, MeanWords: fraction(h[i].words, h[i].texts)}
		if i+1 < len(starts) {
			buckets[i].To = starts[i+1] - 1
		}
	}
	return buckets
}
