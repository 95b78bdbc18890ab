package index

import (
	"context"
	"fmt"
	"path/filepath"

	"provd/document"
	"provd/index/digest"
	"provd/index/rules"
)

// BlockedBy returns the hashes by which a block knows a document that comes from
// another file. work is its digest.Work. A file that is one document has its path
// as its id, so it is also known by its name alone, which survives a move.
func BlockedBy(doc *document.Document, work digest.Sum) []digest.Sum {
	if doc.ID != doc.File {
		return []digest.Sum{work}
	}
	named := *doc
	named.ID = filepath.Base(doc.ID)
	return []digest.Sum{work, digest.Work(&named)}
}

// setBlocks puts new blocks in the draft. Every input must then be read again
// to learn what becomes of its records.
func (w *writer) setBlocks(blocks *rules.Rules, keepsFile func(path string) bool) error {
	w.draft.Forgotten = blocks.Documents()
	if err := w.draft.SetList(w.db.folder, &w.draft.Blocks, blocks.Encode()); err != nil || w.draft.Blocks == w.view.manifest.Blocks {
		return err
	}
	return w.editInputs(func(inputs map[string]Input) {
		for path := range inputs {
			if mustReread(inputs, path); !keepsFile(path) {
				delete(inputs, path)
			}
		}
	})
}

func (w *writer) unblock(ctx context.Context, request Request, blocks *rules.Rules) (Receipt, error) {
	receipt := LiftBlocks(request, blocks)
	if request.DryRun {
		return receipt, nil
	}
	if err := w.setBlocks(blocks, func(string) bool { return true }); err != nil {
		return Receipt{}, err
	}
	return receipt, w.commit(ctx)
}

// LiftBlocks removes the blocks that a request names, and returns its receipt.
func LiftBlocks(request Request, blocks *rules.Rules) Receipt {
	before := blocks.Len()
	stillBlocked := blocks.Lift(request.Labels())
	receipt := NewReceipt(request, nil)
	if receipt.Rules = before - blocks.Len(); receipt.Rules > 0 {
		receipt.Notes = append(receipt.Notes, "Erased documents come back only when they are ingested again.")
	}
	if stillBlocked > 0 {
		receipt.Notes = append(receipt.Notes, fmt.Sprintf("A block on their URL, domain or publisher still keeps out %d of these documents: lift that too.", stillBlocked))
	}
	return receipt
}
