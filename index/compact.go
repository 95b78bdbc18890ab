package index

import (
	"context"
	"fmt"

	"provd/embedding"
)

// CompactReceipt says what Compact did. Bytes are those of the segments.
type CompactReceipt struct {
	Documents      int   `json:"documents"`
	SegmentsBefore int   `json:"segments_before"`
	SegmentsAfter  int   `json:"segments_after"`
	BytesBefore    int64 `json:"bytes_before"`
	BytesAfter     int64 `json:"bytes_after"`
}

// Compact merges the segments into as few as it can, and drops the replaced
// versions of documents. No answer changes.
func (db *Local) Compact(ctx context.Context) (receipt CompactReceipt, err error) {
	err = db.write(ctx, func(w *writer) error {
		receipt.SegmentsBefore, receipt.BytesBefore = len(w.view.parts), w.view.segmentBytes()
		if w.draft.ModelID != "" {
			if err := w.useModel(ctx, true); err != nil {
				return err
			} else if w.model == nil {
				return fmt.Errorf("compacting would lose the vectors of %s: %w", w.draft.ModelName, embedding.ErrUnavailable)
			}
		}
		if err := w.openCatalog(ctx); err != nil {
			return err
		}
		if err := w.merge(ctx, w.planCompaction); err != nil {
			return err
		}
		receipt.Documents = w.view.Summary().Documents
		receipt.SegmentsAfter, receipt.BytesAfter = len(w.view.parts), w.view.segmentBytes()
		return nil
	})
	return receipt, err
}

func (v *view) segmentBytes() (size int64) {
	for _, p := range v.parts {
		size += p.Size()
	}
	return size
}
