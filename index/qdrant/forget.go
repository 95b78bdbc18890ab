package qdrant

import (
	"context"
	"fmt"

	pb "github.com/qdrant/go-client/qdrant"

	"provd/document"
	"provd/index"
	"provd/index/digest"
	"provd/index/qdrant/sketch"
	"provd/index/rules"
	"provd/words"
)

const vacuumNote = "Qdrant serves none of it any more, but keeps deleted points in its files until its optimiser rewrites them, and in its snapshots."

// Forget implements index.Database. It blocks and deletes the documents a batch at a
// time, and then merges the counts. If it is interrupted, running it again finishes.
func (db *Database) Forget(ctx context.Context, request index.Request) (index.Receipt, error) {
	if err := request.Check(); err != nil {
		return index.Receipt{}, err
	}
	if request.Lift {
		return db.unblock(ctx, request)
	}
	var erased []document.Meta
	newRules := 0
	for more := true; more; {
		e := erasure{db: db, request: request}
		if err := db.commit(ctx, func(v *view, draft *manifest) error { return e.draw(ctx, v, draft) }); err != nil {
			return index.Receipt{}, incomplete(err)
		}
		erased, newRules, more = append(erased, e.erased...), newRules+e.rules, e.more
	}
	receipt := index.NewReceipt(request, erased)
	receipt.Rules, receipt.Notes = newRules, append(index.ForgetNotes(), vacuumNote)
	if request.DryRun {
		return receipt, nil
	}
	if err := db.finishErasure(ctx, erased); err != nil {
		return index.Receipt{}, incomplete(err)
	}
	return receipt, nil
}

func (db *Database) finishErasure(ctx context.Context, erased []document.Meta) error {
	if err := db.purge(ctx, erased); err != nil {
		return err
	}
	v, err := db.view(ctx)
	if err != nil || !v.Erasing {
		return err
	}
	return db.mergeAll(ctx)
}

func incomplete(err error) error {
	return fmt.Errorf("the erasure is not complete, so run it again: %w", err)
}

// erasure is one commit of a forget.
type erasure struct {
	db      *Database
	request index.Request
	erased  []document.Meta
	rules   int
	// more says that the batch was full.
	more bool
}

func (e *erasure) draw(ctx context.Context, v *view, draft *manifest) error {
	blocks, err := v.blocks()
	if err != nil {
		return err
	}
	before := blocks.Len()
	doomed, err := e.doom(ctx, draft)
	if err != nil {
		return err
	}
	var counter sketch.Counter
	if err := e.block(ctx, doomed, blocks, &counter); err != nil {
		return err
	}
	blocks.AddStanding(e.request.Standing())
	if e.rules = blocks.Len() - before; e.request.DryRun {
		return errUnchanged
	}
	// Once the documents are gone nobody could tell which they were, so this comes first, and again at the end.
	if err := e.db.purge(ctx, e.erased); err != nil {
		return err
	}
	if draft.Blocks = blocks.Encode(); len(draft.Pending.Removed) > 0 {
		draft.Erasing, draft.Epoch = true, v.Epoch+1
	}
	run, err := counter.Write(ctx, e.db.writePages, newRunID(draft.Epoch))
	draft.count(run)
	return err
}

// doom removes a batch of the selected documents from a draft, and returns those that were live.
func (e *erasure) doom(ctx context.Context, draft *manifest) (doomed []*record, err error) {
	var size batchSize
	var keys []string
	e.erased, e.more = nil, false
	for r, err := range e.db.selected(ctx, e.request.Selector) {
		if err != nil {
			return nil, err
		}
		if e.more = size.full() && !e.request.DryRun; e.more {
			break
		}
		if draft.remove(r); r.live {
			doomed, e.erased, keys = append(doomed, r), append(e.erased, r.Meta), append(keys, r.keys...)
			size.add(r.TextBytes)
		}
	}
	// An interrupted ingest may have left other versions, with other metadata.
	for r, err := range e.db.scrollAny(ctx, nil, keys) {
		if err != nil {
			return nil, err
		} else if !r.live {
			draft.remove(r)
		}
	}
	return doomed, nil
}

// block adds a rule for each document, and takes back its n-grams.
func (e *erasure) block(ctx context.Context, doomed []*record, blocks *rules.Rules, counter *sketch.Counter) error {
	return e.db.eachText(ctx, doomed, func(r *record, text string) {
		doc := &document.Document{Meta: r.Meta, Text: text}
		blocks.AddDocument(&r.Meta, index.BlockedBy(doc, digest.Work(doc))...)
		if !e.request.DryRun {
			counter.Remove(sketch.WordIDs(words.Split(text).Keys))
		}
	})
}

// purge removes what the state holds of some documents, and the names of the files that brought no others.
func (db *Database) purge(ctx context.Context, erased []document.Meta) error {
	files, keys := map[string]bool{}, map[string]bool{}
	for i := range erased {
		files[erased[i].File], keys[index.Key(&erased[i])] = true, true
	}
	for path := range files {
		for r, err := range db.scroll(ctx, pb.NewMatchInt(tagsField, fileTag(path))) {
			if err != nil {
				return err
			} else if r.live && !keys[index.Key(&r.Meta)] {
				delete(files, path)
				break
			}
		}
	}
	if err := db.editInputs(ctx, files, func(string, *storedInput) *storedInput { return nil }); err != nil || db.options.Purge == nil || len(erased) == 0 {
		return err
	}
	return db.options.Purge(ctx, db, erased)
}

func (db *Database) unblock(ctx context.Context, request index.Request) (receipt index.Receipt, err error) {
	err = db.commit(ctx, func(v *view, draft *manifest) error {
		blocks, err := v.blocks()
		if err != nil {
			return err
		}
		if receipt = index.LiftBlocks(request, blocks); request.DryRun {
			return errUnchanged
		}
		draft.Blocks = blocks.Encode()
		return nil
	})
	return receipt, err
}
