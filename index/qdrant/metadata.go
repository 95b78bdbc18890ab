package qdrant

import (
	"context"
	"strings"

	pb "github.com/qdrant/go-client/qdrant"

	"provd/index"
	"provd/index/rules"
	"provd/index/search"
)

// Search implements index.Database.
func (db *Database) Search(ctx context.Context, query index.SearchQuery) (index.SearchResult, error) {
	ranking, err := index.NewRanking(query)
	if err != nil {
		return index.SearchResult{}, err
	}
	v, err := db.view(ctx)
	if err != nil {
		return index.SearchResult{}, err
	}
	text, records := search.Parse(query.Text), db.selected(ctx, query.Narrowest())
	if strings.TrimSpace(query.Text) != "" {
		if len(text.Terms) == 0 {
			return ranking.Result(), nil
		}
		var conditions []*pb.Condition
		for _, term := range text.Terms {
			conditions = append(conditions, pb.NewMatchInt(tagsField, termTag(term)))
		}
		records = db.scroll(ctx, conditions...)
	}
	for entry, err := range v.entries(records) {
		if err != nil {
			return index.SearchResult{}, err
		}
		ranking.Add(entry, text.Score(&entry.Meta))
	}
	return ranking.Result(), nil
}

// Stats implements index.Database. Its lists are shared, and must not be changed.
func (db *Database) Stats(ctx context.Context) (index.Stats, error) {
	v, err := db.view(ctx)
	if err != nil {
		return index.Stats{}, err
	}
	if v.tallied.Load() == nil {
		blocks, err := v.blocks()
		if err != nil {
			return index.Stats{}, err
		}
		stats, err := index.TallyOf(v.Find(ctx, index.Selector{}))
		if err != nil {
			return index.Stats{}, err
		}
		stats.Embeddings, stats.Model = v.hasVectors(), v.Model
		stats.Fingerprint, stats.Forgotten = v.Fingerprint(), blocks.Documents()
		v.tallied.Store(&stats)
	}
	stats := *v.tallied.Load()
	stats.Inputs, err = v.inputs(ctx)
	return stats, err
}

// blocks returns a copy of the view's blocks.
func (v *view) blocks() (*rules.Rules, error) {
	blocks, err := rules.Decode(v.Blocks)
	if err != nil {
		return nil, v.db.damaged(err)
	}
	return blocks, nil
}

// Restrict implements index.Database.
func (db *Database) Restrict(ctx context.Context, request index.Request) (receipt index.Receipt, err error) {
	if err := request.Check(); err != nil {
		return receipt, err
	}
	err = db.commit(ctx, func(v *view, draft *manifest) error {
		restrictions, err := rules.Decode(v.Restrictions)
		if err != nil {
			return err
		}
		if receipt, err = index.EditRestrictions(ctx, &snapshot{view: v}, request, restrictions); err != nil {
			return err
		} else if request.DryRun {
			return errUnchanged
		}
		draft.Restrictions = restrictions.Encode()
		return nil
	})
	return receipt, err
}
