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
	// the runs in one's middle sampleWords, minEcho and at least minEchoRuns
	// are in the other's middle echoWords.
	sampleWords = 256
	echoWords   = 4 * sampleWords
	minEcho     = 0.02
	minEchoRuns = 3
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

func byMeaning() finder {
	type signature struct {
		code  embedding.Code
		words int
	}
	return likeness[signature]{
		signature: func(doc *fingerprint) signature { return signature{doc.code, len(doc.words)} },
		key: func(s *signature, sorting int) uint32 {
			// Each sorting reads the code from another byte on.
			first := sorting * embedding.Dim / sortings
			word, shift := first/64, first%64
			return uint32((s.code[word]<<shift | s.code[(word+1)%len(s.code)]>>(64-shift)) >> 32)
		},
		score: func(a, b *signature) int {
			x, y := &a.code, &b.code
			distance := bits.OnesCount64(x[0]^y[0]) + bits.OnesCount64(x[1]^y[1]) + bits.OnesCount64(x[2]^y[2]) + bits.OnesCount64(x[3]^y[3])
			if distance > maxCodeDistance || lengthRatio(a.words, b.words) < minRewriteRatio {
				return 0
			}
			return maxCodeDistance + 1 - distance
		},
	}
}

// isRewrite reports whether two documents say the same things in the same order.
func (s *Survey) isRewrite(ctx context.Context, a, b *fingerprint) (bool, error) {
	if lengthRatio(len(a.words), len(b.words)) < minRewriteRatio || !echoes(a.words, b.words) || differInSubject(a, b) {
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
	return shared >= minEchoRuns && float64(shared) >= minEcho*float64(len(sample))
}
