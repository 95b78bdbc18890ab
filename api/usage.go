package api

import (
	"context"

	"provd/api/keys"
	"provd/api/ledger"
	"provd/index"
)

type usageParameters struct {
	Key       string `query:"key" doc:"One document, by its key. Of this and the next four, a document must meet all that are given."`
	ID        string `query:"id"`
	URL       string `query:"url"`
	Domain    string `query:"domain" doc:"Includes its subdomains."`
	Publisher string `query:"publisher"`
	Since     date   `query:"since" doc:"Inclusive, in UTC."`
	Until     date   `query:"until" doc:"Inclusive, in UTC."`
	By        string `query:"by" enum:"day,month" default:"day" doc:"The length of a period."`
	Limit     int    `query:"limit" minimum:"1" maximum:"100000" default:"100" doc:"How many documents to list."`
	Offset    int    `query:"offset" minimum:"0" maximum:"1000000000"`
}

func (s *Server) addUsage() {
	register(s, route{
		pattern: "GET /v1/usage", id: "usage", access: access{role: keys.Creator},
		summary: "Report attributed words over time, by publisher and document",
		about:   "A creator sees only their own documents.",
	}, s.usage)
}

func (s *Server) usage(ctx context.Context, in *usageParameters) (*reply[ledger.Report], error) {
	query := ledger.Query{Since: string(in.Since), Until: string(in.Until), Monthly: in.By == "month", Offset: in.Offset, Limit: in.Limit}
	// They are in order of how few documents they are likely to select.
	for _, selector := range []index.Selector{
		{Keys: given(in.Key)}, {URLs: given(in.URL)}, {IDs: given(in.ID)},
		{Domains: given(in.Domain)}, {Publishers: given(in.Publisher)}, callerOf(ctx).Work(),
	} {
		if !selector.Empty() {
			query.Selectors = append(query.Selectors, selector)
		}
	}
	report, err := s.ledger.Report(ctx, query)
	return &reply[ledger.Report]{report}, err
}
