package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"provd/api/keys"
	"provd/index"
)

type selectionRequest struct {
	Keys       []filled     `json:"keys,omitempty"`
	IDs        []filled     `json:"ids,omitempty"`
	Source     string       `json:"source,omitempty" doc:"Narrows ids to the documents with this source field."`
	URLs       []filled     `json:"urls,omitempty"`
	Domains    []domainName `json:"domains,omitempty" doc:"Includes their subdomains."`
	Publishers []filled     `json:"publishers,omitempty"`
	DryRun     bool         `json:"dry_run,omitempty" doc:"Report what would happen, and change nothing."`
	Lift       bool         `json:"lift,omitempty" doc:"Remove the blocks or restrictions instead."`
}

// TransformSchema says that a request must name something. It does so in an
// extension, which the validator passes over: the database's message is clearer.
func (selectionRequest) TransformSchema(_ huma.Registry, schema *huma.Schema) *huma.Schema {
	var choices []*huma.Schema
	for _, field := range []string{"keys", "ids", "urls", "domains", "publishers"} {
		choices = append(choices, &huma.Schema{
			Required: []string{field}, Properties: map[string]*huma.Schema{field: {Type: huma.TypeArray, MinItems: new(1)}},
		})
	}
	schema.Extensions = map[string]any{"anyOf": choices}
	return schema
}

func (s *Server) addForget() {
	register(s, route{
		pattern: "POST /v1/forget", id: "forget", access: access{role: keys.Admin, untimed: true},
		summary: "Erase documents and keep them from returning",
		about:   "A document is selected if any one value matches. Its usage and its place in audit results are erased too.",
	}, selecting(s.db.Forget))
	register(s, route{
		pattern: "POST /v1/restrict", id: "restrict", access: access{role: keys.Admin, untimed: true},
		summary: "Record an opt-out",
		about:   "The documents take the tier opted-out, and are still matched.",
	}, selecting(s.db.Restrict))
}

// selecting returns the handler of a change, which ends even if its client hangs up.
func selecting(change func(context.Context, index.Request) (index.Receipt, error)) func(context.Context, *struct{ Body selectionRequest }) (*reply[index.Receipt], error) {
	return func(ctx context.Context, in *struct{ Body selectionRequest }) (*reply[index.Receipt], error) {
		r := &in.Body
		receipt, err := change(context.WithoutCancel(ctx), index.Request{DryRun: r.DryRun, Lift: r.Lift, Selector: index.Selector{
			Keys: as[string](r.Keys), IDs: as[string](r.IDs), Source: r.Source, URLs: as[string](r.URLs),
			Domains: as[string](r.Domains), Publishers: as[string](r.Publishers),
		}})
		return &reply[index.Receipt]{receipt}, err
	}
}
