package index

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"provd/index/catalog"
	"provd/index/manifest"
	"provd/index/segment"
)

// quietWait is how long a writer waits for the lock before it says so.
const quietWait = time.Second

// writer makes one change to a database, under the writer's lock. It writes new
// files, names them in a draft of the manifest, and commits that. Whatever it
// leaves half done, no manifest names, and the next writer removes.
type writer struct {
	db *Local
	// view is the last commit, and draft the next.
	view  *view
	draft *manifest.Manifest
	// deleted holds, by segment number, what the draft deletes beyond the view.
	deleted map[uint32]*roaring.Bitmap
	// model gives new segments their vectors.
	model *sharedModel
	// newBuilder starts a segment, whose requests to an embedding server end with the change.
	newBuilder func() *segment.Builder
	// catalog is nil until openCatalog.
	catalog *catalog.Catalog
}

func (db *Local) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case db.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	quiet, cancel := context.WithTimeout(ctx, quietWait)
	defer cancel()
	free, err := db.folder.Lock(quiet, writerLock)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		db.options.notice(fmt.Sprintf("Waiting for another process that is writing to %s.", db.folder.Path))
		free, err = db.folder.Lock(ctx, writerLock)
	}
	if err != nil {
		<-db.turn
		return nil, err
	}
	return func() { free(); <-db.turn }, nil
}

// write runs a change as the database's one writer.
func (db *Local) write(ctx context.Context, change func(*writer) error) (err error) {
	unlock, err := db.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	w := &writer{db: db}
	w.newBuilder = func() *segment.Builder { return segment.NewBuilderContext(ctx, w.model.get()) }
	if err := w.begin(ctx); err != nil {
		return err
	}
	defer func() {
		w.view.Release()
		w.model.release()
		if err != nil && db.scratch != nil { // it may describe what was never committed
			db.scratch = catalog.InMemory()
		}
		// What is committed stands, and the next writer makes up for either failure.
		if err := errors.Join(w.closeCatalog(), db.sweep()); err != nil {
			db.options.notice(fmt.Sprintf("Could not tidy up: %v.", err))
		}
	}()
	// Leftovers may be what fills the disk. A failure is told of at the end.
	_ = db.sweep()
	return change(w)
}

// begin starts a draft from the current manifest.
func (w *writer) begin(ctx context.Context) error {
	v, err := w.db.view(ctx)
	if err != nil {
		return err
	}
	if w.view != nil {
		w.view.Release()
	}
	w.view, w.draft, w.deleted = v, v.manifest.Clone(), map[uint32]*roaring.Bitmap{}
	return nil
}

// deletions returns what the draft deletes from a segment beyond the view.
func (w *writer) deletions(number uint32) *roaring.Bitmap {
	if w.deleted[number] == nil {
		w.deleted[number] = roaring.New()
	}
	return w.deleted[number]
}

// commit makes the draft the database's state, and starts the next.
func (w *writer) commit(ctx context.Context) error {
	for i := range w.draft.Segments {
		entry := &w.draft.Segments[i]
		deleted := w.deleted[entry.Number]
		if deleted == nil || deleted.IsEmpty() {
			continue
		}
		if p := w.view.part(entry.Number); p != nil {
			deleted.Or(p.deleted)
		}
		deleted.RunOptimize()
		var err error
		if entry.Deleted, err = deleted.ToBytes(); err != nil {
			return err
		}
	}
	if !reflect.DeepEqual(w.draft, w.view.manifest) {
		if err := manifest.Write(w.db.folder, w.draft); err != nil {
			return err
		}
	}
	if w.catalog != nil {
		if err := w.catalog.Flush(); err != nil {
			return err
		}
	}
	return w.begin(ctx)
}

// addSegment ends a builder, and lists its file in the draft under a reserved number.
func (w *writer) addSegment(number uint32, builder *segment.Builder) error {
	entry := manifest.Segment{Number: number}
	if err := w.db.folder.Write(entry.Name(), builder); err != nil {
		return err
	}
	written, err := openFile(w.db.folder, entry)
	if err != nil {
		return err
	}
	defer written.release()
	entry.Checksum = written.Checksum()
	w.draft.Segments = append(w.draft.Segments, entry)
	if model := w.model.get(); model != nil {
		w.draft.ModelName, w.draft.ModelID = model.Name(), model.ID()
	}
	if w.catalog != nil {
		w.catalog.SetKnown(number, entry.Checksum)
	}
	return nil
}

func (w *writer) dropSegment(number uint32) {
	w.draft.Segments = slices.DeleteFunc(w.draft.Segments, func(s manifest.Segment) bool { return s.Number == number })
}

// useModel loads the database's model for new segments, if it can be had.
func (w *writer) useModel(ctx context.Context, download bool) (err error) {
	w.model, err = w.db.ownModel(ctx, w.draft, download)
	return err
}
