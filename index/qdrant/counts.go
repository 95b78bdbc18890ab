package qdrant

import (
	"context"
	"math/rand/v2"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"

	"provd/corpus"
	"provd/index/qdrant/cluster"
	"provd/index/qdrant/sketch"
)

// The payload of a page of counts.
const (
	runField  = "run"
	pageField = "page"
)

// A run's id is its epoch above so many random bits. Qdrant compares ranges as
// floats, which are exact at the first id of an epoch; the gap keeps the last clear of it.
const (
	runRandomBits = 40
	epochShift    = runRandomBits + 1
)

func newRunID(epoch uint64) uint64 { return epoch<<epochShift | rand.Uint64N(1<<runRandomBits) }

func parsePage(_ cluster.ID, payload cluster.Payload) (*sketch.Page, int, error) {
	data, err := cluster.BytesOf(payload[pageField])
	if err != nil {
		return nil, 0, err
	}
	page, err := sketch.Parse(data)
	if err != nil {
		return nil, 0, err
	}
	return page, 1 + page.Size(), nil
}

// pageReader returns a sketch.Read that parses pages in one way or another.
func (db *Database) pageReader(parse parser[sketch.Page]) sketch.Read {
	return func(ctx context.Context, ids []sketch.PageID) ([]*sketch.Page, error) {
		points := make([]cluster.ID, len(ids))
		for i, id := range ids {
			points[i] = cluster.ID{High: id.Run, Low: id.Number}
		}
		pages, err := fetch(ctx, db, db.counts, points, parse, pageField)
		if slices.Contains(pages, nil) {
			return nil, db.gone()
		}
		return pages, err
	}
}

func (db *Database) writePages(ctx context.Context, first sketch.PageID, pages [][]byte) error {
	points := make([]*pb.PointStruct, len(pages))
	for i, page := range pages {
		points[i] = &pb.PointStruct{
			Id: cluster.ID{High: first.Run, Low: first.Number + uint64(i)}.Point(), Vectors: cluster.NoVectors(),
			Payload: cluster.Payload{runField: pb.NewValueInt(int64(first.Run)), pageField: cluster.Bytes(page)},
		}
	}
	return db.counts.Put(ctx, points)
}

func (db *Database) dropRuns(ctx context.Context, runs ...sketch.Run) error {
	for _, run := range runs {
		if run.Keys == 0 {
			continue
		}
		if err := db.counts.DeleteWhere(ctx, &pb.Filter{Must: []*pb.Condition{pb.NewMatchInt(runField, int64(run.ID))}}); err != nil {
			return err
		}
	}
	return nil
}

// count enters a run, which has no pages if it has no keys.
func (m *manifest) count(run sketch.Run) {
	if run.Keys > 0 {
		m.Runs = append(m.Runs, run)
	}
}

// frequencies reads the view's runs or, once a merge has replaced one, the latest.
func (v *view) frequencies(ctx context.Context, ids []uint32) ([]corpus.Frequency, error) {
	for {
		if next := v.successor.Load(); next != nil {
			v = next
			continue
		}
		frequencies, err := sketch.Frequencies(ctx, v.db.pageReader(parsePage), v.Runs, ids)
		if !isGone(err) {
			return frequencies, err
		}
		latest, viewErr := v.db.view(ctx)
		if viewErr != nil || latest.cell.Serial <= v.cell.Serial {
			return nil, err
		}
		v.successor.Store(latest)
	}
}

// merge replaces some runs of a view by their sum. It reports false if another writer has made that needless or wrong.
func (db *Database) merge(ctx context.Context, v *view, group []sketch.Run) (done bool, err error) {
	once := func(id cluster.ID, payload cluster.Payload) (*sketch.Page, int, error) {
		page, _, err := parsePage(id, payload)
		return page, 0, err
	}
	merged, err := sketch.Merge(ctx, db.pageReader(once), db.writePages, group, newRunID(v.Epoch))
	if isGone(err) {
		if now, viewErr := db.view(ctx); viewErr == nil && !slices.Equal(now.Runs, v.Runs) {
			return false, nil
		}
	}
	if err != nil {
		return false, err
	}
	err = db.commit(ctx, func(now *view, draft *manifest) error {
		draft.Runs = slices.DeleteFunc(draft.Runs, func(run sketch.Run) bool { return slices.Contains(group, run) })
		if done = now.Epoch == v.Epoch && len(draft.Runs) == len(now.Runs)-len(group); !done {
			return errUnchanged
		}
		draft.count(merged)
		return nil
	})
	if err != nil {
		return false, err
	} else if !done {
		return false, db.dropRuns(ctx, merged)
	}
	return true, db.dropRuns(ctx, group...)
}

// mergeCrowded keeps the runs few.
func (db *Database) mergeCrowded(ctx context.Context) error {
	for {
		v, err := db.view(ctx)
		if err != nil {
			return err
		}
		group := sketch.Crowded(v.Runs)
		if group == nil {
			return nil
		}
		if done, err := db.merge(ctx, v, group); !done || err != nil {
			return err
		}
	}
}
