package api

import (
	"context"

	"provd/api/evidence"
	"provd/api/keys"
	"provd/api/view"
)

type holdersRequest struct {
	Text filled `json:"text" doc:"The work to look for."`
}

func (s *Server) addHolders() {
	register(s, route{
		pattern: "POST /v1/holders", id: "holders", access: access{role: keys.Reader},
		summary: "List the documents that have a text, or part of it, word for word",
		about:   "Up to 50, largest share first. It makes no claim of origin, and adds nothing to the usage ledger.",
	}, s.holders)
}

func (s *Server) holders(ctx context.Context, in *struct{ Body holdersRequest }) (*reply[[]evidence.Holder], error) {
	release, err := hold(ctx, s.cores)
	if err != nil {
		return nil, err
	}
	defer release()
	snapshot, err := s.db.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Release()
	holders, err := evidence.Holders(ctx, snapshot, string(in.Body.Text))
	for i := range holders {
		holders[i].Meta = view.Meta(callerOf(ctx), holders[i].Meta)
	}
	return &reply[[]evidence.Holder]{holders}, err
}
