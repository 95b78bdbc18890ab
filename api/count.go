package api

import (
	"context"
	"net/http"

	"provd/api/keys"
	"provd/corpus"
	"provd/index"
	"provd/words"
)

type countRequest struct {
	Phrase filled `json:"phrase" doc:"Any number of words. Case, punctuation and spacing make no difference."`
}

func (s *Server) addCount() {
	register(s, route{
		pattern: "POST /v1/count", id: "count", access: access{role: keys.Auditor}, errors: []int{http.StatusNotImplemented},
		summary: "Count a phrase's occurrences and documents",
		about:   "Counts spell out a document word by word, so this is for those who may read them all. It needs a local database.",
	}, s.count)
}

func (s *Server) count(ctx context.Context, in *struct{ Body countRequest }) (*reply[corpus.Count], error) {
	snapshot, err := s.db.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Release()
	exact, err := index.Exact(snapshot)
	if err != nil {
		return nil, err
	}
	phrase := words.Split(string(in.Body.Phrase)).Keys
	if len(phrase) == 0 {
		return &reply[corpus.Count]{}, nil
	}
	count, err := exact.Count(ctx, phrase)
	return &reply[corpus.Count]{count}, err
}
