package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"provd/cmd/provd/terminal"
	"provd/index"
	"provd/index/qdrant"
)

// openDatabase opens the database that --db names, of whichever kind.
func openDatabase(c *cli.Context, options index.Options) (index.Database, error) {
	location := databaseLocation(c)
	if qdrant.IsAddress(location) {
		return qdrant.Open(c.Context, location, indexOptions(c, options))
	}
	if scheme, _, isURL := strings.Cut(location, "://"); isURL {
		return nil, usagef("--db cannot be a %s:// URL: give a folder or qdrant://HOST:PORT/COLLECTION", scheme)
	}
	return index.Open(c.Context, location, indexOptions(c, options))
}

// indexOptions adds what the global flags say, and sends notices to stderr.
func indexOptions(c *cli.Context, options index.Options) index.Options {
	bar := stderr(c).Progress("Downloading the embedding model", terminal.InBytes)
	options.Model.Dir, options.Model.Download = embeddingModel(c), true
	options.Model.Progress = func(done, total int64) {
		if bar.Update(done, total); done == total {
			bar.Done()
		}
	}
	options.NoModel = c.Bool("no-model")
	options.Notice = func(notice string) { stderr(c).Printf("%s\n", notice) }
	return options
}

// withDatabase calls use with the open database.
func withDatabase(c *cli.Context, options index.Options, use func(index.Database) error) error {
	db, err := openDatabase(c, options)
	if err != nil {
		return err
	}
	return useAndClose(db, use)
}

// useAndClose lets a failure to close outweigh a status such as exitRejected.
func useAndClose(db index.Database, use func(index.Database) error) error {
	err := use(db)
	if closeErr := db.Close(); closeErr != nil {
		return statusf(exitFailed, "%w", errors.Join(err, closeErr))
	}
	return err
}

// withAble is withDatabase for a command that needs more than every database can do.
func withAble[D any](c *cli.Context, use func(D) error) error {
	return withDatabase(c, index.Options{}, func(db index.Database) error {
		able, ok := db.(D)
		if !ok {
			return fmt.Errorf("%s works on a local database: a cluster is looked after with its own tools", c.Command.Name)
		}
		return use(able)
	})
}

// withSnapshot calls use with the corpus as it is now.
func withSnapshot(c *cli.Context, db index.Database, use func(index.Snapshot) error) error {
	snapshot, err := db.Snapshot(c.Context)
	if err != nil {
		return err
	}
	defer snapshot.Release()
	if snapshot.Summary().Documents == 0 {
		stderr(c).Printf("The database is empty, so nothing can match: add documents with provd ingest.\n")
	}
	return use(snapshot)
}
