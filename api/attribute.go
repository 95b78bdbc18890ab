package api

import (
	"context"

	"provd/api/keys"
	"provd/api/view"
	"provd/attribution"
	"provd/cite"
	"provd/document"
	"provd/index"
)

type attributeRequest struct {
	// A line of a log may be sent as it is.
	_ struct{} `additionalProperties:"true"`

	ID     string `json:"id,omitempty" doc:"Copied to the result."`
	Text   filled `json:"text" doc:"The output to trace."`
	Prompt string `json:"prompt,omitempty" doc:"What the user supplied. It is never credited to the corpus."`
	TraceOptions
}

// TraceOptions are fields of a request for one text, and parameters of a batch.
type TraceOptions struct {
	MinConfidence float64      `json:"min_confidence,omitempty" query:"min_confidence" minimum:"0" maximum:"1" doc:"The confidence from which a document is claimed; 0.75 if 0."`
	Tiers         []tierName   `json:"tiers,omitempty" query:"tiers,explode" maxItems:"100" doc:"Keep only sources of these licence tiers."`
	Publishers    []filled     `json:"publishers,omitempty" query:"publishers,explode" maxItems:"1000" doc:"Keep only sources of these publishers."`
	Domains       []domainName `json:"domains,omitempty" query:"domains,explode" maxItems:"1000" doc:"Keep only sources under these domains."`
	Since         date         `json:"since,omitempty" query:"since" doc:"Keep only sources published on or after this date."`
	Until         date         `json:"until,omitempty" query:"until" doc:"Keep only sources published on or before this date."`

	Offsets  view.Unit `json:"offsets,omitempty" query:"offsets" enum:"codepoints,utf16,bytes" doc:"What the offsets of matches count; code points by default."`
	Excerpts bool      `json:"excerpts,omitempty" query:"excerpts" doc:"Add the source passages that the key may see."`
	Unmask   bool      `json:"unmask,omitempty" query:"unmask" doc:"Leave personal data in the passages of documents that the key may read."`
	Format   string    `json:"format,omitempty" query:"format" enum:"json,markdown,html" doc:"With markdown or html, add the text with footnotes as cited."`
	Unbilled bool      `json:"unbilled,omitempty" query:"unbilled" doc:"Keep this text out of the usage ledger, as for a check or a retry."`
}

func (r *attributeRequest) request() attribution.Request {
	return attribution.Request{ID: r.ID, Text: string(r.Text), Prompt: r.Prompt, Options: attribution.Options{
		MinConfidence: r.MinConfidence,
		Filter: attribution.Filter{
			Tiers: as[document.Tier](r.Tiers), Publishers: as[string](r.Publishers), Domains: as[string](r.Domains),
			Since: string(r.Since), Until: string(r.Until),
		},
	}}
}

func (s *Server) addAttribute() {
	register(s, route{
		pattern: "POST /v1/attribute", id: "attribute", access: access{role: keys.Reader},
		summary: "Trace one text to its sources",
		about:   "The result is that of 'provd attribute --json'. Readers and creators are not shown a source's file and line.",
	}, func(ctx context.Context, in *struct{ Body attributeRequest }) (*reply[view.Result], error) {
		result, err := s.attribute(ctx, s.db, &in.Body)
		return &reply[view.Result]{result}, err
	})
}

// attribute traces a text in a database and shapes the result for the caller.
func (s *Server) attribute(ctx context.Context, db index.Database, request *attributeRequest) (view.Result, error) {
	snapshot, err := db.Snapshot(ctx)
	if err != nil {
		return view.Result{}, err
	}
	defer snapshot.Release()
	return s.attributeIn(ctx, snapshot, request)
}

func (s *Server) attributeIn(ctx context.Context, snapshot index.Snapshot, request *attributeRequest) (view.Result, error) {
	release, err := hold(ctx, s.cores)
	if err != nil {
		return view.Result{}, err
	}
	defer release()
	result, err := attribution.New(snapshot, snapshot.Model()).Attribute(ctx, request.request())
	if err != nil {
		return view.Result{}, err
	}
	text := string(request.Text)
	shown, err := view.Of(ctx, callerOf(ctx), result, text, view.TextsOf(snapshot),
		view.Options{Offsets: request.Offsets, Excerpts: request.Excerpts, Unmask: request.Unmask})
	if err != nil {
		return view.Result{}, err
	}
	switch request.Format {
	case "markdown":
		shown.Cited = cite.Markdown(text, result.Sources)
	case "html":
		shown.Cited = cite.HTML(text, result.Sources)
	}
	s.metrics.verdicts.WithLabelValues(string(result.Verdict)).Inc()
	if !request.Unbilled {
		s.Record(ctx, result)
	}
	return shown, nil
}

// Record adds a result to the usage ledger, given the context of the request it
// answers. A creator's own requests are left out, or they could raise their pay.
func (s *Server) Record(ctx context.Context, result attribution.Result) {
	if callerOf(ctx).Role != keys.Creator {
		s.ledger.Record(&result)
	}
}
