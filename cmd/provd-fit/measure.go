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
		if heldOut[q.Set] == nil {
			heldOut[q.Set] = g.fit(q.Set)
		}
	}
	for _, trial := range []struct {
		name    string
		without corpus.Signal
		// models is nil for those that never saw the query's data set.
		models *confidence.Models
	}{
		{"held-out", 0, nil},
		{"without-exact-spans", corpus.ExactSpans, models},
		{"without-rare-words", corpus.RareWords, models},
		{"without-embeddings", corpus.Embeddings, models},
		{"without-order", 0, g.fit("", confidence.OrderRate, confidence.StepRate)},
		{"without-rivals", 0, g.fit("", confidence.OwnCover, confidence.LogOwn, confidence.LogLead, confidence.RivalRate, confidence.Crowd)},
	} {
		var lines []byte
		for result, err := range parallel.InOrder(ctx, parallel.Each(queries), (*query).size,
			func(ctx context.Context, q *query) (attribution.Result, error) {
				method := attribution.Method{Signals: corpus.AllSignals &^ trial.without, Models: trial.models}
				if method.Models == nil {
					method.Models = heldOut[q.Set]
				}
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
