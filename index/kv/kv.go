// Package kv opens Badger as provd needs it: small, quick to open and close,
// synced, checksummed, and able to start after a kill at any moment. Of provd
// it may import disk.
package kv

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"

	"provd/index/disk"
)

// stamp is what the seal of a Badger folder says that it is.
const stamp = "badger 1"

// Badger writes through mapped files, and dies of a signal on a full disk, so
// there must be room before it starts.
const (
	// baseRoom is for the files that it makes however little is written.
	baseRoom = 4 << 20
	// compactionRoom is for the tables that one compaction rewrites.
	compactionRoom = 128 << 20
)

// Store is an open Badger database. The caller must hold a lock that keeps
// other processes away from its folder.
type Store struct {
	*badger.DB
	folder disk.Folder
}

// Check returns disk.ErrBrokenSeal if a store that was closed cleanly has been damaged since.
func Check(folder disk.Folder) error {
	_, err := folder.CheckSeal(stamp)
	return err
}

// Open opens or creates a store. One transaction holds a seventh of memTableBytes.
func Open(folder disk.Folder, memTableBytes int64) (*Store, error) {
	if err := Check(folder); err != nil {
		return nil, err
	}
	if err := folder.Make(); err != nil {
		return nil, err
	}
	if err := folder.Need(baseRoom); err != nil {
		return nil, err
	}
	if err := folder.Unseal(); err != nil {
		return nil, err
	}
	if err := removeEmptyLogs(folder); err != nil {
		return nil, err
	}
	store := &Store{folder: folder}
	err := folder.Do("open", "", func(path string) (err error) {
		store.DB, err = badger.Open(badger.DefaultOptions(path).
			WithLogger(nil).WithMetricsEnabled(false).
			WithSyncWrites(!folder.Volatile).WithDetectConflicts(false).
			WithChecksumVerificationMode(options.OnBlockRead).WithVerifyValueChecksum(true).
			// Hashes do not compress, and tables that are not compressed need no cache.
			WithCompression(options.None).WithBlockCacheSize(0).
			WithMemTableSize(memTableBytes).WithNumMemtables(2).WithNumCompactors(2).
			WithBaseTableSize(8 << 20).WithBaseLevelSize(64 << 20).
			WithValueThreshold(256 << 10).WithValueLogFileSize(4 << 20))
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder.Path, err)
	}
	return store, nil
}

// removeEmptyLogs removes what a kill leaves while Badger creates or deletes a
// log, since Badger refuses to start with it.
func removeEmptyLogs(folder disk.Folder) error {
	names, err := folder.List()
	for _, name := range names {
		if kind := filepath.Ext(name); kind != ".mem" && kind != ".vlog" {
			continue
		}
		if info, statErr := os.Stat(folder.Join(name)); statErr == nil && info.Size() == 0 {
			err = errors.Join(err, folder.Remove(name))
		}
	}
	return err
}

// NeedRoom must be called before so many bytes of keys and values are written.
func (s *Store) NeedRoom(bytes int64) error {
	var tables int64
	for _, level := range s.Levels() {
		tables += level.Size
	}
	// They go to a log and then a table, each with overhead, and may be compacted at once.
	return s.folder.Need(baseRoom + 3*bytes + min(tables+bytes, compactionRoom))
}

// Value returns a copy of a key's value, or nil.
func Value(txn *badger.Txn, key []byte) ([]byte, error) {
	item, err := txn.Get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return item.ValueCopy(nil)
}

// Close closes and seals the store.
func (s *Store) Close() error {
	// Each session leaves a table at level 0, and one that lasts milliseconds
	// ends before Badger's compactors wake. At fifteen tables, writes would stall.
	var err error
	if s.Levels()[0].NumTables > s.Opts().NumLevelZeroTables {
		err = s.Flatten(1)
	}
	if err = errors.Join(err, s.DB.Close()); err != nil {
		return fmt.Errorf("%s: %w", s.folder.Path, err)
	}
	// This megabyte only guides a collection of the value log that is never run.
	// Badger makes it anew.
	return errors.Join(s.folder.Remove("DISCARD"), s.folder.Seal(stamp))
}
