package index

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"unicode/utf8"

	"provd/document"
	"provd/index/segment"
)

// BareNotice is what an ingest tells when it leaves documents without vectors.
const BareNotice = "Everything is stored, but not every document has embeddings: provd reindex adds them once the model is at hand."

// Ingest implements Database. It commits segment by segment, so running an
// interrupted ingest again stores only what is missing.
func (db *Local) Ingest(ctx context.Context, docs iter.Seq2[document.Document, error], options IngestOptions) (receipt IngestReceipt, err error) {
	err = db.write(ctx, func(w *writer) error {
		b, err := newBatch(ctx, w)
		if err != nil {
			return err
		}
		defer b.discard()
		err = b.ingest(ctx, docs, options)
		if err == nil {
			// The documents are safe whatever becomes of the merge.
			if err := w.merge(ctx, w.planMerges); err != nil {
				db.options.notice(fmt.Sprintf("Could not merge segments: %v.", err))
			}
		}
		receipt = b.committed
		receipt.Documents, receipt.Embeddings = w.view.Summary().Documents, w.view.hasVectors()
		if err == nil && !receipt.Embeddings && receipt.Added+receipt.Updated > 0 && !db.options.NoModel && db.scratch == nil {
			db.options.notice(BareNotice)
		}
		return err
	})
	return receipt, err
}

func (b *batch) ingest(ctx context.Context, docs iter.Seq2[document.Document, error], options IngestOptions) error {
	var streamErr error
	for doc, err := range docs {
		if err == nil {
			err = Prepare(&doc)
		}
		if streamErr = cmp.Or(err, ctx.Err()); streamErr != nil {
			break
		}
		if err := b.add(&doc); err != nil {
			return err
		}
		if b.full() {
			if err := b.commit(ctx, nil); err != nil {
				return err
			}
		}
	}
	if ctx.Err() != nil { // whoever interrupts does not want to wait for a segment
		return ctx.Err()
	}
	var inputs []Input
	if options.Inputs != nil {
		inputs = options.Inputs()
	}
	return errors.Join(streamErr, b.commit(ctx, inputs))
}

// Prepare fills in what a stored document must have, an id and a tier, and
// returns ErrInvalid for one that cannot be stored.
func Prepare(doc *document.Document) error {
	if doc.ID == "" {
		sum := sha256.Sum256([]byte(doc.Text))
		doc.ID = hex.EncodeToString(sum[:16])
	}
	doc.Tier = cmp.Or(doc.Tier, document.Unknown)
	switch {
	case doc.Text == "":
		return fmt.Errorf("%w: document %q has no text", ErrInvalid, doc.ID)
	case len(doc.Text) > segment.MaxTextBytes:
		return fmt.Errorf("%w: the text of document %q is longer than %d MiB", ErrInvalid, doc.ID, segment.MaxTextBytes>>20)
	case !utf8.ValidString(doc.Text):
		return fmt.Errorf("%w: the text of document %q is not UTF-8", ErrInvalid, doc.ID)
	}
	return nil
}
