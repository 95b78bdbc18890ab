package api

import (
	"context"

	"provd/api/keys"
	"provd/index"
)

type statsParameters struct {
	Top int `query:"top" minimum:"1" maximum:"1000000" default:"100" doc:"How many licences, publishers and domains to list."`
}

func (s *Server) addStats() {
	register(s, route{
		pattern: "GET /v1/stats", id: "stats", access: access{role: keys.Reader},
		summary: "Describe the corpus by licence, tier, publisher, domain and year",
		about:   "The input files are listed only for auditors and admins.",
	}, func(ctx context.Context, in *statsParameters) (*reply[index.Stats], error) {
		stats, err := s.db.Stats(ctx)
		stats.Breakdown = stats.Top(in.Top)
		if !callerOf(ctx).Role.Includes(keys.Auditor) {
			stats.Inputs = []index.Input{}
		}
		return &reply[index.Stats]{stats}, err
	})
}
