package embedding

import (
	"fmt"
	"math"
)

// The files of a model, on the hub and in a folder.
const (
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
)

// The tensors that tell a transformer from a Model2Vec model.
const (
	transformerTensor = "embeddings.word_embeddings.weight"
	staticTensor      = "embeddings"
)

// convert makes a table file from the contents of a model's two files.
func convert(name string, tokenizer, weights []byte) ([]byte, error) {
	tokens, err := parseVocabulary(tokenizer)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", tokenizerFile, err)
	}
	vectors, err := tokenVectors(tokens, weights)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", weightsFile, err)
	}
	return encodeTable(name, tokens, quantise(vectors)), nil
}

// tokenVectors returns each token's vector, its weight included.
func tokenVectors(tokens vocabulary, weights []byte) ([][Dim]float64, error) {
	file, err := parseTensors(weights)
	switch {
	case err != nil:
		return nil, err
	case file.has(staticTensor):
		return model2VecVectors(file, len(tokens))
	case file.has(transformerTensor):
		inputs, err := file.matrix(transformerTensor, len(tokens))
		if err != nil {
			return nil, err
		}
		return derive(tokens, inputs)
	}
	return nil, fmt.Errorf("found neither the tensor %s of Model2Vec nor %s of BERT", staticTensor, transformerTensor)
}

// model2VecVectors applies the optional mapping and weights. Model2Vec orders
// its dimensions by variance, so those past Dim are the ones to drop.
func model2VecVectors(file tensorFile, tokens int) ([][Dim]float64, error) {
	var mapping, weights matrix
	var err error
	rows := tokens
	if file.has("mapping") {
		rows = -1
		if mapping, err = file.matrix("mapping", tokens); err != nil {
			return nil, err
		}
	}
	if file.has("weights") {
		if weights, err = file.matrix("weights", tokens); err != nil {
			return nil, err
		}
	}
	embeddings, err := file.matrix(staticTensor, rows)
	if err != nil {
		return nil, err
	}
	vectors := make([][Dim]float64, tokens)
	for token := range vectors {
		row, weight := float64(token), 1.0
		if mapping.values != nil {
			row = float64(mapping.values[token])
		}
		if weights.values != nil {
			weight = float64(weights.values[token])
		}
		if row < 0 || row >= float64(embeddings.rows) {
			return nil, fmt.Errorf("tensor mapping sends token %d to row %v of %d", token, row, embeddings.rows)
		}
		for i, x := range embeddings.row(int(row))[:min(Dim, embeddings.columns)] {
			vectors[token][i] = float64(x) * weight
		}
	}
	return vectors, nil
}

// quantise uses one scale for all rows, so that they add up without multiplying.
func quantise(vectors [][Dim]float64) [][Dim]int8 {
	largest := math.SmallestNonzeroFloat64
	for i := range vectors {
		for _, x := range &vectors[i] {
			largest = max(largest, math.Abs(x))
		}
	}
	rows := make([][Dim]int8, len(vectors))
	for i := range vectors {
		for j, x := range &vectors[i] {
			rows[i][j] = int8(math.RoundToEven(x / largest * math.MaxInt8))
		}
	}
	return rows
}
