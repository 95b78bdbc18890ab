package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"provd/api/keys"
)

type health struct {
	Status string `json:"status" enum:"ok"`
}

type welcome struct {
	Caller  keys.Key      `json:"caller" doc:"The key in use. Its id is empty for a direct request to a server without keys."`
	Corpus  corpusSummary `json:"corpus"`
	Version string        `json:"version"`
	// The limits let a page refuse a file before it is sent.
	MaxBodyBytes   int64 `json:"max_body_bytes"`
	MaxUploadBytes int64 `json:"max_upload_bytes"`
}

type corpusSummary struct {
	Name        string `json:"name"`
	Documents   int    `json:"documents"`
	Words       int64  `json:"words"`
	Embeddings  bool   `json:"embeddings"`
	Fingerprint string `json:"fingerprint" doc:"Stands for the documents, restrictions and model."`
}

func (s *Server) addStatus() {
	register(s, route{
		pattern: "GET /v1/me", id: "me", access: access{role: keys.Reader},
		summary: "Say who the caller is, and which corpus this is",
	}, s.me)
	register(s, route{
		pattern: "GET /healthz", id: "health", access: access{role: anyone},
		summary: "Say that the process is alive",
	}, func(context.Context, *struct{}) (*reply[health], error) { return &reply[health]{health{"ok"}}, nil })
	register(s, route{
		pattern: "GET /readyz", id: "ready", access: access{role: anyone}, errors: []int{http.StatusServiceUnavailable},
		summary: "Say whether the database can be read",
	}, s.ready)
	register(s, route{
		pattern: "GET /metrics", id: "metrics", access: access{role: keys.Auditor}, content: bytesOf("text/plain"),
		summary: "Report metrics to Prometheus",
	}, func(context.Context, *struct{}) (*huma.StreamResponse, error) {
		return streamed("text/plain", s.metrics.handler.ServeHTTP), nil
	})
}

func (s *Server) me(ctx context.Context, _ *struct{}) (*reply[welcome], error) {
	snapshot, err := s.db.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Release()
	summary := snapshot.Summary()
	return &reply[welcome]{welcome{
		Caller:         *callerOf(ctx),
		Corpus:         corpusSummary{s.options.Corpus, summary.Documents, summary.Words, summary.Embeddings, snapshot.Fingerprint()},
		Version:        s.options.Version,
		MaxBodyBytes:   s.options.Limits.BodyBytes,
		MaxUploadBytes: s.options.Limits.uploadBytesOf(callerOf(ctx)),
	}}, nil
}

func (s *Server) ready(ctx context.Context, _ *struct{}) (*reply[health], error) {
	ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
	defer cancel()
	snapshot, err := s.db.Snapshot(ctx)
	if err != nil {
		s.log.Error("not ready", "error", err)
		return nil, huma.Error503ServiceUnavailable("the database cannot be read: the server's log has the cause")
	}
	snapshot.Release()
	return &reply[health]{health{"ok"}}, nil
}
