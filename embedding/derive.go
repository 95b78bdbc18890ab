package embedding

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// The derivation gives the same bytes on every CPU. It uses only integers and
// the operations that IEEE 754 rounds exactly, in a fixed order, and a product
// that feeds a sum is wrapped in float64(), which forbids fusing the two.

const (
	// halfWeightRank is the rank of a token that counts half as much as a rare
	// one: smooth inverse frequency with a = 0.001 under Zipf's law. Higher
	// favours summaries, lower favours close retellings.
	halfWeightRank = 100
	// pieceWeight discounts a piece that continues a word, or else a rare word
	// would count once for each piece.
	pieceWeight = 0.6
	// droppedComponents is how many principal components are left out. The first
	// few tell how common a token is more than what it means.
	droppedComponents = 4
	// maxInputDim admits BERT-large; the time grows with its cube.
	maxInputDim = 1024
)

// derive makes static vectors from a transformer's input embeddings. It centres
// and whitens them as they occur in weighted running text, so that unrelated
// passages have a cosine near 0 and each sign bit is even odds.
func derive(tokens vocabulary, inputs matrix) ([][Dim]float64, error) {
	dim := inputs.columns
	if dim < Dim+droppedComponents || dim > maxInputDim || dim%dotStep != 0 {
		return nil, fmt.Errorf("the embeddings have %d dimensions; want a multiple of %d above %d, up to %d",
			dim, dotStep, Dim, maxInputDim)
	}
	weights, frequencies := tokenWeights(tokens)
	centre(inputs, weights, frequencies)

	spread := make([]float64, len(tokens))
	for i := range spread {
		spread[i] = weights[i] * math.Sqrt(frequencies[i])
	}
	components := principalComponents(covariance(inputs, spread))[droppedComponents:][:Dim]
	axes, deviations := make([]int16, Dim*dim), make([]float64, Dim)
	for i, component := range components {
		deviations[i] = math.Sqrt(toUnit(axes[i*dim:][:dim], component))
		if deviations[i] == 0 {
			return nil, errors.New("the embeddings span too few dimensions")
		}
	}

	cpu := fastest()
	vectors := make([][Dim]float64, len(tokens))
	input, unit := make([]float64, dim), make([]int16, dim)
	for token, weight := range weights {
		if weight == 0 {
			continue
		}
		toUnit(unit, widen(input, inputs.row(token)))
		vector := vectors[token][:]
		for i := range vector {
			vector[i] = float64(cpu.dot(unit, axes[i*dim:][:dim])) / deviations[i]
		}
		rescale(vector, weight)
	}
	return vectors, nil
}

// tokenWeights returns how much each token counts, and its relative frequency.
// Punctuation counts for nothing, and nor do other scripts than Latin: an
// English vocabulary spells their words letter by letter, which would make any
// two texts in such a script look alike.
func tokenWeights(tokens vocabulary) (weights, frequencies []float64) {
	weights, frequencies = make([]float64, len(tokens)), make([]float64, len(tokens))
	for i, rank := range tokens.ranks() {
		text, continues := strings.CutPrefix(tokens[i], continuationPrefix)
		if rank == 0 || !isLatin(text) {
			continue
		}
		const mandelbrotShift = 2 // the commonest words are rarer than 1/rank says
		rarity := float64(rank + mandelbrotShift)
		frequencies[i], weights[i] = 1/rarity, rarity/(rarity+halfWeightRank)
		if continues {
			weights[i] *= pieceWeight
		}
	}
	return weights, frequencies
}

// centre scales each row to unit length, then subtracts their weighted mean.
func centre(m matrix, weights, frequencies []float64) {
	mean, row := make([]float64, m.columns), make([]float64, m.columns)
	total := math.SmallestNonzeroFloat64
	for token := range m.rows {
		share := float64(weights[token] * frequencies[token])
		total += share
		rescale(widen(row, m.row(token)), 1)
		for i, x := range row {
			mean[i] += float64(share * x)
		}
	}
	for token := range m.rows {
		rescale(widen(row, m.row(token)), 1)
		for i, x := range row {
			m.row(token)[i] = float32(x - mean[i]/total)
		}
	}
}
