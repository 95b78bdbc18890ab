package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"path/filepath"

	"provd/attribution"
	"provd/attribution/confidence"
	"provd/corpus"
	"provd/parallel"
)

// measure writes one file of results for each way of handicapping attribution.
func (g *gatherer) measure(ctx context.Context, l *library, queries []query, models *confidence.Models, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	heldOut := map[string]*confidence.Models{}
	for _, q := range queries {
		for _, group := range []string{q.Set, q.fold} {
			if heldOut[group] == nil {
				heldOut[group] = g.fit(group)
			}
		}
	}
	always := func(models *confidence.Models) func(*query) *confidence.Models {
		return func(*query) *confidence.Models { return models }
	}
	for _, trial := range []struct {
		name    string
		without corpus.Signal
		models  func(*query) *confidence.Models
	}{
		{"other-documents", 0, func(q *query) *confidence.Models { return heldOut[q.fold] }},
		{"other-data-sets", 0, func(q *query) *confidence.Models { return heldOut[q.Set] }},
		{"without-exact-spans", corpus.ExactSpans, always(models)},
		{"without-rare-words", corpus.RareWords, always(models)},
		{"without-embeddings", corpus.Embeddings, always(models)},
		{"without-order", 0, always(g.fit("", confidence.OrderRate, confidence.StepRate))},
		{"without-rivals", 0, always(g.fit("", confidence.RivalFigures()...))},
	} {
		var lines []byte
		for result, err := range parallel.InOrder(ctx, parallel.Each(queries), (*query).size,
			func(ctx context.Context, q *query) (attribution.Result, error) {
				method := attribution.Method{Signals: corpus.AllSignals &^ trial.without, Models: trial.models(q)}
				return l.attribute(ctx, q, method, trial.without != corpus.Embeddings)
			}) {
			if err != nil {
				return err
			}
			line, err := json.Marshal(result)
			if err != nil {
				return err
			}
			lines = append(append(lines, line...), '\n')
		}
		path := filepath.Join(dir, trial.name+".jsonl")
		if err := os.WriteFile(path, lines, 0o644); err != nil {
			return err
		}
		log.Printf("wrote %s", path)
	}
	return nil
}
