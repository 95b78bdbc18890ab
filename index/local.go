package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"provd/document"
	"provd/index/catalog"
	"provd/index/disk"
	"provd/index/manifest"
	"provd/index/segment"
	"provd/index/state"
)

// Names within a database's folder.
const (
	writerLock    = "writer.lock"
	searchLock    = "search.lock"
	catalogFolder = "catalog"
	searchFolder  = "search"
)

// Errors of a local database's files. They come wrapped, with the file's name.
var (
	ErrCorrupt = segment.ErrCorrupt
	ErrTooNew  = segment.ErrTooNew
)

// Local is a database in a folder. Reading takes no lock and creates no file.
// Each change takes the writer's lock for as long as it lasts, so any number of
// processes may have the database open.
type Local struct {
	folder  disk.Folder
	options Options
	state   *state.State
	models  Models
	// A throwaway database keeps its catalog in scratch, which is the writer's.
	throwaway bool
	scratch   *catalog.Catalog
	// turn queues this process's writers, which would otherwise poll for the lock.
	turn chan struct{}

	mu      sync.Mutex
	current *view
	closed  bool
}

var _ Database = (*Local)(nil)

// Open opens the database in a folder. Unless it is to serve, it reads nothing
// yet, so that Verify can be asked about a damaged one.
func Open(ctx context.Context, dir string, options Options) (*Local, error) {
	return open(ctx, disk.Folder{Path: dir, Volatile: options.NoSync}, options)
}

// OpenScratch makes a throwaway database in a temporary folder, which Close
// removes. It syncs nothing and keeps its catalog in memory.
func OpenScratch(ctx context.Context, options Options) (*Local, error) {
	dir, err := os.MkdirTemp("", "provd-scratch-")
	if err != nil {
		return nil, err
	}
	options.Create, options.Serve = true, false
	db, err := open(ctx, disk.Folder{Path: dir, Volatile: true}, options)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	db.throwaway, db.scratch = true, catalog.InMemory()
	return db, nil
}

func open(ctx context.Context, folder disk.Folder, options Options) (*Local, error) {
	db := &Local{folder: folder, options: options, state: state.New(folder), turn: make(chan struct{}, 1)}
	if info, err := os.Stat(folder.Path); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s: %w: it is a file, and a database is a folder", folder.Path, ErrNoDatabase)
	}
	_, err := os.Stat(folder.Join(manifest.Name))
	if errors.Is(err, fs.ErrNotExist) {
		err = db.create(ctx)
	}
	if err == nil && options.Serve {
		err = db.serve(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// create writes the first manifest, if that is asked for and endangers no file.
func (db *Local) create(ctx context.Context) error {
	names, err := db.folder.List()
	if err != nil || db.folder.Exists(manifest.Name) { // another process may just have made it
		return err
	}
	if slices.ContainsFunc(names, manifest.Numbered) {
		return fmt.Errorf("%s: %w: it is missing; restore the folder from a backup", db.folder.Join(manifest.Name), ErrCorrupt)
	}
	if !db.options.Create {
		return fmt.Errorf("%w at %s: make one with provd ingest, or name another with --db", ErrNoDatabase, db.folder.Path)
	}
	for _, name := range names {
		if name != writerLock && name != manifest.Name+disk.TempSuffix && name != "lost+found" && !strings.HasPrefix(name, ".") {
			return fmt.Errorf("%w at %s, which holds other files, such as %q: name a new or empty folder", ErrNoDatabase, db.folder.Path, name)
		}
	}
	if err := db.folder.Make(); err != nil {
		return err
	}
	unlock, err := db.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if db.folder.Exists(manifest.Name) {
		return nil
	}
	return manifest.Write(db.folder, &manifest.Manifest{})
}

func (db *Local) serve(ctx context.Context) error {
	if err := db.refresh(ctx); err != nil {
		return err
	}
	return db.state.Serve(ctx, db.purgeHere)
}

// purgeHere lets go of erased segments, and calls this process's Options.Purge.
func (db *Local) purgeHere(ctx context.Context, erased []document.Meta) error {
	if err := db.refresh(ctx); err != nil || db.options.Purge == nil {
		return err
	}
	return db.options.Purge(ctx, db, erased)
}

// State implements Database.
func (db *Local) State() State { return db.state }

// Folder implements Database.
func (db *Local) Folder() string { return db.folder.Path }

// Close implements Database.
func (db *Local) Close() error {
	db.mu.Lock()
	current, closed := db.current, db.closed
	db.current, db.closed = nil, true
	db.mu.Unlock()
	if closed {
		return nil
	}
	err := db.state.Close()
	if current != nil {
		current.Release()
	}
	db.models.Close()
	if db.throwaway {
		err = errors.Join(err, db.folder.Remove(""))
	}
	return err
}
