package api

import (
	"context"
	"net/http"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"provd/api/keys"
	"provd/audit"
	"provd/audit/logs"
	"provd/ingest"
	"provd/parallel"
)

const jsonLines = "application/x-ndjson"

func (s *Server) addBatch() {
	register(s, route{
		pattern: "POST /v1/attribute/batch", id: "batch", access: access{role: keys.Reader, untimed: true},
		rawBody: "text/plain", content: bytesOf(jsonLines),
		summary: "Trace many texts, and stream the results",
		about: `The body is JSON Lines, under any media type. Each line is {"id", "text", "prompt"}, or a log record that 'provd audit' reads. Each text gives one line, in order: ` +
			`a result or {"id", "error"}. It counts as a request against the key's rate, to which the stream slows down.`,
	}, func(ctx context.Context, options *TraceOptions) (*huma.StreamResponse, error) {
		// Readers may send this, so it must not be an archive that unpacks to far more than the limit.
		if !utf8.Valid(bodyOf(ctx)) {
			return nil, huma.Error400BadRequest("the body is not UTF-8")
		}
		return streamed(jsonLines, func(w http.ResponseWriter, r *http.Request) { s.batch(r.Context(), w, options) }), nil
	})
}

func (s *Server) batch(ctx context.Context, w http.ResponseWriter, options *TraceOptions) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outputs := logs.FromRecords(ingest.RecordsOfBytes(ctx, "batch.jsonl", bodyOf(ctx), ingest.Options{}), logs.Options{})
	for line, err := range parallel.InOrder(ctx, outputs, (*logs.Output).Size, func(ctx context.Context, output *logs.Output) (any, error) {
		return s.batchLine(ctx, output, options)
	}) {
		if err == nil {
			err = huma.DefaultJSONFormat.Marshal(w, line)
		}
		if err == nil {
			err = http.NewResponseController(w).Flush()
		}
		if err != nil {
			s.log.Warn("batch cut short", "error", err)
			cancel()
			panic(http.ErrAbortHandler) // a stream that merely ended would pass for a whole one
		}
	}
}

// batchLine returns a view.Result or an audit.Failure.
func (s *Server) batchLine(ctx context.Context, output *logs.Output, options *TraceOptions) (any, error) {
	if output.Err != nil {
		return audit.Failure{ID: output.ID, Error: output.Problem()}, nil
	}
	if bucket := s.bucket(callerOf(ctx)); bucket != nil {
		if err := bucket.Wait(ctx); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Limits.Timeout)
	defer cancel()
	result, err := s.attribute(ctx, s.db, &attributeRequest{ID: output.ID, Text: filled(output.Text), Prompt: output.Prompt, TraceOptions: *options})
	if err != nil {
		return audit.Failure{ID: output.ID, Error: s.problem(ctx, err).Error()}, nil
	}
	return result, nil
}
