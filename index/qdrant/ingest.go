package qdrant

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"provd/document"
	"provd/embedding"
	"provd/index"
	"provd/index/digest"
)

// A batch is what one commit adds. Counting its n-grams takes about eight times its size in memory.
const (
	batchBytes     = 48 << 20
	batchDocuments = 20_000
	// servedBatchBytes bounds the work of an embedding server that a failure loses.
	servedBatchBytes = 8 << 20
)

type batchSize struct{ documents, bytes int }

func (s *batchSize) add(textBytes int) { s.documents, s.bytes = s.documents+1, s.bytes+textBytes }

func (s *batchSize) full() bool { return s.documents >= batchDocuments || s.bytes >= batchBytes }

// incoming is a document of a batch, with its hashes.
type incoming struct {
	document.Document
	identity, work, sum digest.Sum
}

// ingest is one under way.
type ingest struct {
	db    *Database
	model *embedding.Model
	// blocks is the checksum of those it began under, and blocked counts by file the records that were kept out.
	blocks  string
	blocked map[string]int
	receipt index.IngestReceipt
}

// Ingest implements index.Database. It commits batch by batch, so running an
// interrupted ingest again stores only what is missing.
func (db *Database) Ingest(ctx context.Context, docs iter.Seq2[document.Document, error], options index.IngestOptions) (index.IngestReceipt, error) {
	v, err := db.settled(ctx)
	if err != nil {
		return index.IngestReceipt{}, err
	}
	in := &ingest{db: db, blocks: checksum(v.Blocks), blocked: map[string]int{}}
	if in.model, err = db.model(ctx, v.manifest, true); err != nil {
		return index.IngestReceipt{}, err
	}
	err = in.read(ctx, docs, options)
	v = db.latest.Load()
	in.receipt.Documents, in.receipt.Embeddings = v.Documents, v.hasVectors()
	if err == nil && v.Bare > 0 && in.receipt.Added+in.receipt.Updated > 0 && !db.options.NoModel {
		db.notice("%s", index.BareNotice)
	}
	return in.receipt, err
}

func (in *ingest) read(ctx context.Context, docs iter.Seq2[document.Document, error], options index.IngestOptions) error {
	var batch []*incoming
	var size batchSize
	var streamErr error
	for doc, err := range docs {
		if err == nil {
			err = index.Prepare(&doc)
		}
		if streamErr = cmp.Or(err, ctx.Err()); streamErr != nil {
			break
		}
		work := digest.Work(&doc)
		batch = append(batch, &incoming{doc, digest.Identity(&doc.Meta), work, digest.Record(&doc.Meta, work)})
		if size.add(len(doc.Text)); size.full() || in.model.Server() != nil && size.bytes >= servedBatchBytes {
			if err := in.commit(ctx, batch); err != nil {
				return err
			}
			batch, size = nil, batchSize{}
		}
	}
	err := cmp.Or(ctx.Err(), in.commit(ctx, batch))
	if err == nil && options.Inputs != nil {
		err = in.account(ctx, options.Inputs())
	}
	if ctx.Err() != nil {
		return err
	}
	return errors.Join(streamErr, err)
}

func (in *ingest) commit(ctx context.Context, docs []*incoming) error {
	if len(docs) == 0 {
		return nil
	}
	b := &batch{ingest: in, docs: docs, staged: map[digest.Sum]*staged{}}
	if err := in.db.commit(ctx, func(v *view, draft *manifest) error { return b.draw(ctx, v, draft) }); err != nil {
		return err
	}
	b.plan.report(in)
	if err := b.tidy(ctx); err != nil {
		return err
	}
	// The documents are safe whatever becomes of the merge.
	if err := in.db.mergeCrowded(ctx); err != nil && ctx.Err() == nil {
		in.db.notice("Could not merge the n-gram counts: %v.", err)
	}
	return nil
}
