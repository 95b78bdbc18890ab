package index

import (
	"context"
	"errors"
	"slices"

	"provd/index/disk"
	"provd/index/manifest"
)

// sweep removes the files that the manifest does not name. The caller holds the
// writer's lock. Search indexes are left while another process builds one.
func (db *Local) sweep() error {
	err := db.removeUnlisted(db.folder)
	if db.folder.Exists(searchFolder) {
		unlock, lockErr := db.folder.TryLock(searchLock)
		if unlock == nil {
			return errors.Join(err, lockErr)
		}
		defer unlock()
		err = errors.Join(err, db.removeUnlisted(db.folder.Sub(searchFolder)))
	}
	return err
}

// sweepAll is sweep for an erasure, which must leave nothing.
func (db *Local) sweepAll(ctx context.Context) error {
	unlock, err := db.folder.Lock(ctx, searchLock)
	if err != nil {
		return err
	}
	defer unlock()
	return disk.Patiently(func() error {
		return errors.Join(db.removeUnlisted(db.folder), db.removeUnlisted(db.folder.Sub(searchFolder)))
	})
}

// removeUnlisted cleans the database's folder, or its search folder, where each
// index has the name of its segment.
func (db *Local) removeUnlisted(folder disk.Folder) error {
	m, _, err := manifest.Read(db.folder)
	if err != nil {
		return err
	}
	names, err := folder.List()
	listed := m.Files()
	names = slices.DeleteFunc(names, func(name string) bool { return !manifest.Numbered(name) || slices.Contains(listed, name) })
	if err != nil || len(names) == 0 {
		return err
	}
	// The manifest that lets these files go must outlast a power cut, and its
	// writer may have died before it made sure.
	if err := db.folder.Sync(); err != nil {
		return err
	}
	for _, name := range names {
		err = errors.Join(err, folder.Remove(name))
	}
	return errors.Join(err, folder.Sync())
}
