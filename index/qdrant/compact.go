package qdrant

import (
	"context"

	pb "github.com/qdrant/go-client/qdrant"

	"provd/index"
)

// Compact merges the counts into one run, and deletes what interrupted writers
// have left. The receipt's segments are runs, and its bytes are not known.
func (db *Database) Compact(ctx context.Context) (receipt index.CompactReceipt, err error) {
	// A writer that is still at work finds its documents gone, and stages them again.
	err = db.commit(ctx, func(v *view, draft *manifest) error {
		receipt.SegmentsBefore = len(v.Runs)
		for r, err := range db.scroll(ctx, pb.NewMatchInt(serialField, 0)) {
			if err != nil {
				return err
			}
			draft.remove(r)
		}
		return nil
	})
	if err == nil {
		err = db.mergeAll(ctx)
	}
	if err != nil {
		return receipt, err
	}
	v := db.latest.Load()
	receipt.Documents, receipt.SegmentsAfter = v.Documents, len(v.Runs)
	return receipt, nil
}

// mergeAll leaves no page that was written before it began, but for those of a
// lone run. What one run counts and another takes back is then gone.
func (db *Database) mergeAll(ctx context.Context) error {
	var epoch uint64
	if err := db.commit(ctx, func(_ *view, draft *manifest) error {
		draft.Epoch++
		epoch = draft.Epoch
		return nil
	}); err != nil {
		return err
	}
	for done := false; !done; {
		v, err := db.view(ctx)
		if done = err == nil && len(v.Runs) <= 1; err == nil && !done {
			done, err = db.merge(ctx, v, v.Runs)
		}
		if err != nil {
			return err
		}
	}
	return db.commit(ctx, func(v *view, draft *manifest) error {
		// A run of an earlier epoch that is not listed never will be.
		stray := &pb.Filter{Must: []*pb.Condition{pb.NewRange(runField, &pb.Range{Lt: new(float64(epoch << epochShift))})}}
		for _, run := range v.Runs {
			stray.MustNot = append(stray.MustNot, pb.NewMatchInt(runField, int64(run.ID)))
		}
		draft.Erasing = v.Erasing && v.Epoch != epoch // a later forget may not have merged yet
		return db.counts.DeleteWhere(ctx, stray)
	})
}
