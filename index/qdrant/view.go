package qdrant

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"

	"provd/corpus"
	"provd/document"
	"provd/embedding"
	"provd/index"
	"provd/index/qdrant/cluster"
	"provd/index/rules"
)

// view is one manifest, ready for reading. Documents are not versioned with it:
// a view sees those that are live when it asks.
type view struct {
	*manifest
	db           *Database
	cell         cluster.Cell
	added        map[corpus.Ref]bool
	restrictions *rules.Rules
	tallied      atomic.Pointer[index.Stats]
	// successor is a later view, if a run of this one is gone.
	successor atomic.Pointer[view]

	modelMu     sync.Mutex
	model       *embedding.Model
	modelLoaded bool
}

// view returns the latest view, for one small request if nothing has changed.
func (db *Database) view(ctx context.Context) (*view, error) {
	known := db.latest.Load()
	if known != nil {
		if cells, err := db.cells.Peek(ctx, manifestKey); err == nil && cells[0].Token() == known.cell.Token() {
			return known, nil
		} else if err != nil && !cluster.IsMissing(err) {
			return nil, err
		}
	}
	cells, err := db.cells.Read(ctx, manifestKey)
	if cluster.IsMissing(err) || err == nil && cells[0].Value == nil {
		return nil, fmt.Errorf("%w at %s: make one with provd ingest, or name another with --db", index.ErrNoDatabase, db.name)
	} else if err != nil {
		return nil, err
	}
	v := &view{db: db, cell: cells[0], added: map[corpus.Ref]bool{}}
	if v.manifest, err = db.parseManifest(v.cell.Value); err != nil {
		return nil, err
	}
	if v.restrictions, err = rules.Decode(v.Restrictions); err != nil {
		return nil, db.damaged(err)
	}
	for _, ref := range v.Pending.Added {
		v.added[ref] = true
	}
	if known != nil && known.Epoch != v.Epoch {
		db.cache.Clear() // it may hold forgotten text
	}
	db.latest.Store(v)
	return v, nil
}

func (v *view) sees(r *record) bool {
	if r == nil {
		return false
	}
	_, removed := v.Pending.Removed[r.Ref]
	return !removed && (r.live || v.added[r.Ref])
}

// entry returns a record with the restrictions applied.
func (v *view) entry(r *record) index.Entry {
	entry := r.Entry
	if v.restrictions.Covers(&entry.Meta) {
		entry.Tier = document.OptedOut
	}
	return entry
}

// entries yields those of some records that the view sees.
func (v *view) entries(records iter.Seq2[*record, error]) iter.Seq2[index.Entry, error] {
	return func(yield func(index.Entry, error) bool) {
		for r, err := range records {
			if err != nil {
				yield(index.Entry{}, err)
			} else if v.sees(r) && !yield(v.entry(r), nil) {
				return
			}
		}
	}
}

// records returns the record of each ref, or nil if the view does not see it.
func (v *view) records(ctx context.Context, refs []corpus.Ref) ([]*record, error) {
	records, err := fetch(ctx, v.db, v.db.documents, recordIDs(refs...), parseRecord, entryField, serialField)
	for i, r := range records {
		if !v.sees(r) {
			records[i] = nil
		}
	}
	return records, err
}

// errGone means that a point is missing which the reader had reason to expect.
var errGone = errors.New("part of the corpus is missing, or was replaced while it was read: try again")

func (db *Database) gone() error { return fmt.Errorf("%s: %w", db.name, errGone) }

func isGone(err error) bool { return errors.Is(err, errGone) }

// allRecords is records for refs that must exist.
func (v *view) allRecords(ctx context.Context, refs []corpus.Ref) ([]*record, error) {
	records, err := v.records(ctx, refs)
	for _, r := range records {
		if r == nil {
			return nil, v.db.gone()
		}
	}
	return records, err
}
