package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"provd/api/keys"
	"provd/api/web"
	"provd/document"
	"provd/examples"
	"provd/index"
	"provd/license"
)

type exampleSet struct {
	Outputs   []examples.Output `json:"outputs"`
	Documents []json.RawMessage `json:"documents" doc:"Records for POST /v1/documents."`
	Ingested  bool              `json:"ingested" doc:"Whether the corpus holds any of them."`
}

type tierTerms struct {
	Tier   document.Tier `json:"tier"`
	Allows string        `json:"allows"`
}

// addPage adds the web page, whose files tell nothing of the corpus, and the lists that it shows.
func (s *Server) addPage() {
	page := web.Handler()
	s.handle("GET /{$}", access{role: anyone}, page)
	s.handle("GET /assets/{file}", access{role: anyone}, page)
	register(s, route{
		pattern: "GET /v1/examples", id: "examples", access: access{role: keys.Reader},
		summary: "Give a small corpus and some outputs to try provd on",
	}, s.examples)
	register(s, route{
		pattern: "GET /v1/tiers", id: "tiers", access: access{role: keys.Reader},
		summary: "Say what each licence tier allows, freest first",
	}, func(context.Context, *struct{}) (*reply[[]tierTerms], error) {
		var tiers []tierTerms
		for _, tier := range document.Tiers() {
			tiers = append(tiers, tierTerms{tier, license.Allows(tier)})
		}
		return &reply[[]tierTerms]{tiers}, nil
	})
}

func (s *Server) examples(ctx context.Context, _ *struct{}) (*reply[exampleSet], error) {
	set, selector := exampleSet{Outputs: examples.Outputs()}, index.Selector{}
	for record := range bytes.Lines(examples.Corpus()) {
		var meta document.Meta
		if err := json.Unmarshal(record, &meta); err != nil {
			return nil, err
		}
		set.Documents, selector.URLs = append(set.Documents, record), append(selector.URLs, meta.URL)
	}
	snapshot, err := s.db.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Release()
	if _, err = index.Get(ctx, snapshot, selector); err != nil && !errors.Is(err, index.ErrNotFound) {
		return nil, err
	}
	set.Ingested = err == nil
	return &reply[exampleSet]{set}, nil
}
