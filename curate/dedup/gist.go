package dedup

import (
	"cmp"
	"context"
	"math"

	"provd/corpus"
	"provd/curate/shingle"
	"provd/embedding"
	"provd/words"
)

const (
	// quotedWords is the length of a run that two texts share only by copying.
	quotedWords = 12
	// gistWords bounds the reading of a long document: it is compared by this
	// share of its start, as is the other one.
	gistWords = 4096
	// rareRank is the rank given to names, numbers and other words that the model lacks.
	rareRank = 30_000
	// stopRank is the rank up to which words say next to nothing.
	stopRank = 100
)

// A gist is what a document says, apart from what it quotes of the one it is compared with.
type gist struct {
	// terms are its words, each where it is first used.
	terms []term
	// places holds each word's index in terms, or quoted.
	places map[shingle.Word]int
	weight float64
	vector embedding.Vector
	// known is the share of its words that the model has whole.
	known float64
}

// quoted is the place of a word that is first used in quotation. Such words do
// not count, or shared boilerplate would pass for a rewrite.
const quoted = -1

type term struct {
	word   shingle.Word
	weight float64
	figure bool
}

func (s *Survey) gistOf(ctx context.Context, doc, other *fingerprint) (*gist, error) {
	share := min(1, gistWords/float64(max(len(doc.words), len(other.words))))
	list := doc.words[:int(share*float64(len(doc.words)))]
	excerpts, err := s.snapshot.Excerpts(ctx, []corpus.Range{{Doc: doc.Ref, To: len(list)}})
	if err != nil {
		return nil, err
	}
	runs := shingle.Append(nil, list, quotedWords)
	quotable := shingle.NewSet(shingle.Append(nil, other.words[:min(len(other.words), 2*gistWords)], quotedWords))
	g := &gist{places: make(map[shingle.Word]int, len(list)/2)}
	var rows []embedding.Row
	var scanner words.Scanner
	scanner.Reset(excerpts[0].Text)
	for i, quotedUntil := 0, 0; i < len(list) && scanner.Next(); i++ {
		rows = s.model.AppendRows(rows, scanner.Key)
		rank := s.model.Rank(scanner.Key)
		if rank > 0 {
			g.known += 1 / float64(len(list))
		}
		if i < len(runs) && quotable.Has(runs[i]) {
			quotedUntil = i + quotedWords
		}
		switch _, used := g.places[list[i]]; {
		case used:
		case i < quotedUntil:
			g.places[list[i]] = quoted
		default:
			weight := math.Log1p(float64(cmp.Or(rank, rareRank)) / stopRank)
			g.places[list[i]], g.weight = len(g.terms), g.weight+weight
			g.terms = append(g.terms, term{list[i], weight, '0' <= scanner.Key[0] && scanner.Key[0] <= '9'})
		}
	}
	s.model.Embed(&g.vector, rows)
	return g, nil
}

// keptInOrder returns the share of both gists' weight that is in their heaviest common subsequence.
func keptInOrder(a, b *gist) float64 {
	// best is a Fenwick tree of the heaviest chain that ends before each term of b.
	best := make([]float64, len(b.terms)+1)
	heaviestBefore := func(place int) (heaviest float64) {
		for ; place > 0; place &= place - 1 {
			heaviest = max(heaviest, best[place])
		}
		return heaviest
	}
	for _, t := range a.terms {
		if place, shared := b.places[t.word]; shared && place != quoted {
			chain := heaviestBefore(place) + t.weight
			for at := place + 1; at < len(best); at += at & -at {
				best[at] = max(best[at], chain)
			}
		}
	}
	return 2 * heaviestBefore(len(b.terms)) / max(a.weight+b.weight, 1)
}

// figuresAreIn reports whether the other gist has most of this one's numbers, or they are too few to tell.
func (g *gist) figuresAreIn(other *gist) bool {
	var figures, kept float64
	for _, t := range g.terms {
		if t.figure {
			figures++
			if _, ok := other.places[t.word]; ok {
				kept++
			}
		}
	}
	return figures < minFigures || kept >= minFiguresKept*figures
}
