package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"provd/index/kv"
	"provd/index/manifest"
	"provd/index/state"
)

// VerifyReport is what Verify found.
type VerifyReport struct {
	// OK is true if there are no Problems.
	OK        bool `json:"ok"`
	Documents int  `json:"documents"`
	// Segments and Bytes count the segments that are sound.
	Segments int       `json:"segments"`
	Bytes    int64     `json:"bytes"`
	Problems []Problem `json:"problems"`
}

// Problem is a damaged file or store.
type Problem struct {
	// File is its path.
	File  string `json:"file"`
	Error string `json:"error"`
	// Derived says that nothing is lost, since it can be rebuilt.
	Derived bool `json:"derived"`
	// Remedy says what to do.
	Remedy string `json:"remedy"`
}

func (r *VerifyReport) check(path string, derived bool, err error) {
	if err == nil {
		return
	}
	problem := Problem{File: path, Error: strings.TrimPrefix(err.Error(), path+": "), Derived: derived, Remedy: "restore the database from a backup"}
	switch {
	case derived:
		problem.Remedy = "run provd reindex"
	case errors.Is(err, ErrTooNew): // or its version number is what is damaged
		problem.Remedy = "upgrade provd, or if no newer one wrote it, " + problem.Remedy
	case errors.Is(err, fs.ErrPermission):
		problem.Remedy = "run provd verify as a user who may read it"
	}
	r.Problems = append(r.Problems, problem)
}

// Verify checks every checksum. Damage goes in the report: the only error is
// that of the context.
func (db *Local) Verify(ctx context.Context) (report VerifyReport, err error) {
	var checked *manifest.Manifest
	err = withManifest(db.folder, func(m *manifest.Manifest, _ manifest.Stamp) (err error) {
		checked = m
		report, err = db.verifyFiles(ctx, m)
		return err
	})
	if checked == nil {
		report.check(db.folder.Join(manifest.Name), false, err)
		return report, nil
	}
	catalog := db.folder.Sub(catalogFolder)
	report.check(catalog.Path, true, db.checkAtRest(ctx, writerLock, func() error { return kv.Check(catalog) }))
	for _, entry := range checked.Segments {
		index := db.folder.Sub(searchFolder).Sub(entry.Name())
		report.check(index.Path, true, db.checkAtRest(ctx, searchLock, func() error {
			_, err := index.CheckSeal(entry.Checksum)
			return err
		}))
	}
	// Whoever may not write cannot open a server's state. On a full disk its seal has been checked.
	if err := db.state.Verify(ctx); !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EROFS) && !errors.Is(err, syscall.ENOSPC) {
		report.check(db.folder.Join(state.FolderName), false, err)
	}
	report.OK = len(report.Problems) == 0
	return report, ctx.Err()
}

// verifyFiles checks the files that a manifest names. Its error says that one is missing.
func (db *Local) verifyFiles(ctx context.Context, m *manifest.Manifest) (report VerifyReport, missing error) {
	report.Problems = []Problem{}
	check := func(name string, err error) {
		if errors.Is(err, fs.ErrNotExist) {
			missing, err = err, errors.New("the file is missing")
		}
		report.check(db.folder.Join(name), false, err)
	}
	for _, list := range m.Lists() {
		_, err := list.Read(db.folder)
		check(list.Name(), err)
	}
	// All are opened first, so that a writer has little time to remove one.
	var parts []*part
	for _, entry := range m.Segments {
		p, err := openPart(db.folder, entry, nil)
		if check(entry.Name(), err); err == nil {
			defer p.release()
			parts = append(parts, p)
		}
	}
	for _, p := range parts {
		if ctx.Err() != nil {
			break
		}
		err := p.Verify()
		if err == nil && p.ModelID() != "" && p.ModelID() != m.ModelID {
			err = fmt.Errorf("%w: its vectors are from another model", ErrCorrupt)
		}
		if check(p.entry.Name(), err); err == nil {
			report.Documents += int(p.live().GetCardinality())
			report.Segments++
			report.Bytes += p.Size()
		}
	}
	return report, missing
}

// checkAtRest repeats a failed check under a lock, since the store may just
// have been opened or removed by its writer.
func (db *Local) checkAtRest(ctx context.Context, lock string, check func() error) error {
	if check() == nil {
		return nil
	}
	if unlock, err := db.folder.Lock(ctx, lock); err == nil {
		defer unlock()
	}
	return check()
}
