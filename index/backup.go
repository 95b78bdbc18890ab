package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"provd/index/disk"
	"provd/index/manifest"
	"provd/index/state"
)

// BackupReceipt says what Backup wrote.
type BackupReceipt struct {
	Folder    string `json:"folder"`
	Documents int    `json:"documents"`
	Segments  int    `json:"segments"`
	Bytes     int64  `json:"bytes"`
}

// Backup copies one commit of the database, and its State, to a new or empty
// folder, and verifies the copy. It holds up no writer. The copy is a database,
// and builds its own catalog and search indexes when it needs them.
func (db *Local) Backup(ctx context.Context, dir string) (BackupReceipt, error) {
	target := db.folder
	target.Path = dir
	if names, err := target.List(); err != nil {
		return BackupReceipt{}, err
	} else if len(names) > 0 || dir == "" {
		return BackupReceipt{}, fmt.Errorf("%q is not an empty folder: a backup never overwrites", dir)
	}
	if within(dir, db.folder.Path) {
		return BackupReceipt{}, fmt.Errorf("%s is inside the database, where it would be lost with it: name another folder", dir)
	}
	if err := target.Make(); err != nil {
		return BackupReceipt{}, err
	}
	receipt, err := db.backup(ctx, target)
	if err != nil {
		// The manifest goes first, so that what may be left is not taken for a backup.
		names, _ := target.List()
		for _, name := range append([]string{manifest.Name}, names...) {
			_ = target.Remove(name)
		}
	}
	return receipt, err
}

func (db *Local) backup(ctx context.Context, target disk.Folder) (BackupReceipt, error) {
	var m *manifest.Manifest
	err := withManifest(db.folder, func(current *manifest.Manifest, _ manifest.Stamp) error {
		m = current
		return copyFiles(ctx, db.folder, target, m.Files())
	})
	if err != nil {
		return BackupReceipt{}, err
	}
	report, _ := (&Local{folder: target}).verifyFiles(ctx, m)
	if len(report.Problems) > 0 {
		problem := report.Problems[0]
		return BackupReceipt{}, fmt.Errorf("the copy of %s fails its check, so run provd verify: %s", filepath.Base(problem.File), problem.Error)
	}
	items, err := db.state.Scan(ctx, "")
	if err != nil {
		return BackupReceipt{}, err
	}
	changes := make([]Change, len(items))
	for i, item := range items {
		changes[i] = Change{Key: item.Key, Value: item.Value}
	}
	if err := errors.Join(state.New(target).Apply(ctx, changes...), ctx.Err()); err != nil {
		return BackupReceipt{}, err
	}
	if err := manifest.Write(target, m); err != nil {
		return BackupReceipt{}, err
	}
	return BackupReceipt{Folder: target.Path, Documents: report.Documents, Segments: report.Segments, Bytes: target.Size()}, nil
}

// copyFiles opens all the files before it copies any, so that a writer may remove them meanwhile.
func copyFiles(ctx context.Context, from, to disk.Folder, names []string) error {
	var files []*os.File
	for _, name := range names {
		file, err := os.Open(from.Join(name))
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		files = append(files, file)
	}
	for i, file := range files {
		if err := errors.Join(to.Write(names[i], file), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// within reports whether a path, which need not exist, is in or below a folder.
func within(path, folder string) bool {
	want, err := os.Stat(folder)
	if err != nil {
		return false
	}
	for path, _ = filepath.Abs(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, want) {
			return true
		}
	}
	return false
}
