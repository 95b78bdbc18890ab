package api

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"provd/api/jobs"
	"provd/api/ledger"
	"provd/document"
	"provd/index"
)

// Purge is the index.Options.Purge of a process that runs no server. It erases
// documents from the ledger and the job files that an earlier server left.
func Purge(ctx context.Context, db index.Database, erased []document.Meta) error {
	queue, err := openJobs(db)
	if err != nil {
		return err
	}
	if queue != nil {
		defer queue.Close()
	}
	return purge(ctx, ledger.New(db, time.Now), queue, erased)
}

func purge(ctx context.Context, usage *ledger.Ledger, queue *jobs.Queue, erased []document.Meta) error {
	err := usage.Purge(ctx, erased)
	if queue != nil {
		err = errors.Join(err, queue.Purge(erased))
	}
	return err
}

func openJobs(db index.Database) (*jobs.Queue, error) {
	if db.Folder() == "" {
		return nil, nil // forget on one node of a cluster could not reach the files of another
	}
	return jobs.Open(db, filepath.Join(db.Folder(), index.JobsFolder))
}
