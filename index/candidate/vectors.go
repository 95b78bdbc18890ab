package candidate

import (
	"context"

	"provd/embedding"
	"provd/words"
)

// Vectors returns what a store holds for each of the words.Passages of each text.
func Vectors(ctx context.Context, model *embedding.Model, texts ...*words.Text) ([][]embedding.Vector, error) {
	var passages []string
	var rows []embedding.Row
	vectors := make([][]embedding.Vector, len(texts))
	for i, text := range texts {
		for from, to := range words.Passages(len(text.Keys)) {
			var vector embedding.Vector
			if model.Server() != nil {
				passages = append(passages, text.Slice(from, to))
			} else {
				rows = rows[:0]
				for _, key := range text.Keys[from:to] {
					rows = model.AppendRows(rows, key)
				}
				model.Embed(&vector, rows)
			}
			vectors[i] = append(vectors[i], vector)
		}
	}
	if model.Server() == nil {
		return vectors, nil
	}
	served, err := model.Server().Embed(ctx, passages)
	if err != nil {
		return nil, err
	}
	for _, list := range vectors {
		for i := range list {
			list[i], served = embedding.Project(served[0]), served[1:]
		}
	}
	return vectors, nil
}
