package dedup

import (
	"context"
	"math/bits"

	"provd/curate/shingle"
	"provd/embedding"
	"provd/words"
)

const (
	// minSemanticWords is the length below which a topic cannot be told from a text.
	minSemanticWords = 40
	// minRewriteRatio keeps a summary apart from what it sums up.
	minRewriteRatio = 0.5
	// openingWords are enough to find a rewrite by, and spare embedding whole books.
	openingWords = 512
	// maxCodeDistance is the Hamming distance at a cosine of about 0.5: a margin under minCosine.
	maxCodeDistance = 84

	// minCosine is low because a static model also puts texts on one topic close:
	// it is minKept that tells a rewrite from them.
	minCosine = 0.6
	// minKept is how much of what two texts say they must say in the same order.
	// Texts that were written apart on one topic share words, but rarely their order.
	minKept = 0.33
	// Of minFigures numbers or more, a rewrite keeps minFiguresKept. A form that
	// is filled in anew does not.
	minFigures     = 5
	minFiguresKept = 0.6
	// minKnown is the share of words that the model must know. In a language that
	// it lacks, it can neither weigh words nor compare meanings.
	minKnown = 0.5

	// A rewrite keeps a few turns of phrase. Most pairs fail this quick test: of
	// the runs in one's middle sampleWords, minEcho are in the other's middle echoWords.
	sampleWords = 256
	echoWords   = 4 * sampleWords
	minEcho     = 0.02
)

func openingCode(model *embedding.Model, text string) embedding.Code {
	rows := make([]embedding.Row, 0, 2*openingWords)
	var s words.Scanner
	s.Reset(text)
	for n := 0; n < openingWords && s.Next(); n++ {
		rows = model.AppendRows(rows, s.Key)
	}
	return model.Code(rows)
}

func byMeaning() likeness {
	return likeness{
		key: func(doc *fingerprint, sorting int) uint64 {
			// Each sorting reads 64 bits of the code, from another byte on.
			first := sorting * embedding.Dim / sortings
			word, shift := first/64, first%64
			return doc.code[word]<<shift | doc.code[(word+1)%len(doc.code)]>>(64-shift)
		},
		score: func(a, b *fingerprint) int {
			distance := 0
			for i := range a.code {
				distance += bits.OnesCount64(a.code[i] ^ b.code[i])
			}
			if distance > maxCodeDistance || lengthRatio(a, b) < minRewriteRatio {
				return 0
			}
			return maxCodeDistance + 1 - distance
		},
	}
}

// isRewrite reports whether two documents say the same things in the same order.
func (s *Survey) isRewrite(ctx context.Context, a, b *fingerprint) (bool, error) {
	if lengthRatio(a, b) < minRewriteRatio || !echoes(a.words, b.words) || differInSubject(a, b) {
		return false, nil
	}
	x, err := s.gistOf(ctx, a, b)
	if err != nil || x.known < minKnown {
		return false, err
	}
	y, err := s.gistOf(ctx, b, a)
	if err != nil || y.known < minKnown {
		return false, err
	}
	return embedding.Cosine(&x.vector, &y.vector) >= minCosine && keptInOrder(x, y) >= minKept &&
		(x.figuresAreIn(y) || y.figuresAreIn(x)), nil
}

func echoes(a, b []shingle.Word) bool {
	middle := func(list []shingle.Word, n int) []uint64 {
		start := max(0, (len(list)-n)/2)
		return shingle.Append(nil, list[start:min(len(list), start+n)], gramWords)
	}
	sample, other := middle(a, sampleWords), shingle.NewSet(middle(b, echoWords))
	shared := 0
	for _, run := range sample {
		if other.Has(run) {
			shared++
		}
	}
	return float64(shared) >= minEcho*float64(len(sample))
}
