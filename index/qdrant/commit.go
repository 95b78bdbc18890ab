package qdrant

import (
	"context"
	"errors"

	pb "github.com/qdrant/go-client/qdrant"

	"provd/corpus"
	"provd/index/qdrant/cluster"
)

// errUnchanged is how a change says that there is nothing to commit.
var errUnchanged = errors.New("nothing to commit")

// commit makes one change. Change is given the latest view and a draft of the next
// manifest, and is called again if another writer commits first. So what it reads
// of the live documents holds when its draft takes effect.
func (db *Database) commit(ctx context.Context, change func(v *view, draft *manifest) error) error {
	for attempt := 1; ; attempt++ {
		v, err := db.settled(ctx)
		if err != nil {
			return err
		}
		draft := v.draft()
		switch err = change(v, draft); {
		case err == nil:
			var done bool
			if done, err = db.swap(ctx, v.cell, draft); done {
				_, err = db.settled(ctx)
				return err
			}
		case errors.Is(err, errUnchanged), isGone(err):
			// What it read, or failed to, stands only if nothing has changed since.
			now, viewErr := db.view(ctx)
			if viewErr == nil && now.cell.Token() == v.cell.Token() {
				return ignore(err, errUnchanged)
			}
			err = viewErr
		}
		if err != nil {
			return err
		}
		if err := cluster.Pause(ctx, min(attempt, 3)); err != nil {
			return err
		}
	}
}

func ignore(err, harmless error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}

// settled returns the latest view, once nothing is pending.
func (db *Database) settled(ctx context.Context) (*view, error) {
	for {
		v, err := db.view(ctx)
		if err != nil || v.Pending.empty() {
			return v, err
		}
		if err := db.carryOut(ctx, &v.Pending, v.cell.Serial); err != nil {
			return nil, err
		}
		if _, err := db.swap(ctx, v.cell, v.draft()); err != nil {
			return nil, err
		}
	}
}

// carryOut may be run by several processes, and late: no ref is ever used again,
// and a point is amended only by a later commit than its own.
func (db *Database) carryOut(ctx context.Context, p *pending, serial int64) error {
	older := pb.NewRange(serialField, &pb.Range{Lt: new(float64(serial))})
	for ref, keys := range p.Keys {
		fields := cluster.Payload{serialField: pb.NewValueInt(serial), keysField: listOf(keys, pb.NewValueString)}
		if err := db.documents.Amend(ctx, recordIDs(ref), older, fields); err != nil {
			return err
		}
	}
	if err := db.documents.Amend(ctx, recordIDs(p.Added...), older, cluster.Payload{serialField: pb.NewValueInt(serial)}); err != nil {
		return err
	}
	return db.erase(ctx, p.Removed)
}

// erase deletes documents of known lengths. The records go last, since they are how the text is found.
func (db *Database) erase(ctx context.Context, lengths map[corpus.Ref]int) error {
	var passages, records []cluster.ID
	for ref, length := range lengths {
		records = append(records, recordIDs(ref)...)
		for n := range passageCount(length) {
			passages = append(passages, passageID(ref, n))
		}
	}
	if err := db.passages.Delete(ctx, passages); err != nil {
		return err
	}
	return db.documents.Delete(ctx, records)
}
