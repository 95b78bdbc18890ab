package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"

	"provd/document"
	"provd/index/catalog"
	"provd/index/digest"
	"provd/index/disk"
)

// openCatalog opens the catalog and enters the segments that it lacks, as it
// does after a crash or in a backup. One that cannot be opened is made anew.
func (w *writer) openCatalog(ctx context.Context) (err error) {
	if w.catalog = w.db.scratch; w.catalog == nil {
		folder := w.db.folder.Sub(catalogFolder)
		if w.catalog, err = catalog.Open(folder); err != nil && !errors.Is(err, syscall.ENOSPC) {
			w.db.options.notice(fmt.Sprintf("Rebuilding the catalog: %v.", err))
			if err = w.removeCatalog(); err == nil {
				w.catalog, err = catalog.Open(folder)
			}
		}
		if err != nil {
			return err
		}
	}
	for _, p := range w.view.parts {
		if w.catalog.Knows(p.entry.Number, p.entry.Checksum) {
			continue
		}
		err := p.documents(ctx, func(n uint32, doc *document.Document) error {
			record := recordOf(doc)
			w.catalog.SetRecord(digest.Identity(&doc.Meta), record)
			w.catalog.SetPlace(record, catalog.Place{Segment: p.entry.Number, Document: n})
			return nil
		})
		if err != nil {
			return err
		}
		w.catalog.SetKnown(p.entry.Number, p.entry.Checksum)
		if err := w.catalog.Flush(); err != nil {
			return err
		}
	}
	return w.catalog.Err()
}

// removeCatalog first moves the folder aside, since half a catalog could claim
// to know a segment whose entries are gone.
func (w *writer) removeCatalog() error {
	const aside = catalogFolder + disk.TempSuffix
	folder := w.db.folder
	err := folder.Remove(aside)
	if err == nil && folder.Exists(catalogFolder) {
		err = folder.Do("rename", catalogFolder, func(path string) error { return os.Rename(path, folder.Join(aside)) })
	}
	return cmp.Or(err, folder.Remove(aside))
}

func (w *writer) closeCatalog() error {
	if w.catalog == nil {
		return nil
	}
	return w.catalog.Close()
}

func recordOf(doc *document.Document) digest.Sum { return digest.Record(&doc.Meta, digest.Work(doc)) }
