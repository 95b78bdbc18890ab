package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"provd/cmd/provd/terminal"
	"provd/cmd/provd/view"
	"provd/index"
)

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name:  "verify",
		Usage: "check every checksum of the database",
		Description: describe("Each damaged file is named, with what to do about it, and the exit status is 1.",
			"provd verify", "provd verify --db backups/monday --json"),
		Flags:  []cli.Flag{jsonFlag()},
		Before: noArguments,
		Action: func(c *cli.Context) error {
			report, err := maintain(c, "Verifying", (*index.Local).Verify, view.Verify)
			if err == nil && !report.OK {
				return errors.New("the database is damaged")
			}
			return err
		},
	}
}

func compactCommand() *cli.Command {
	return &cli.Command{
		Name:        "compact",
		Usage:       "merge segments, and free the room of replaced documents",
		Description: describe("No answer changes, and queries go on meanwhile.", "provd compact"),
		Flags:       []cli.Flag{jsonFlag()},
		Before:      noArguments,
		Action: func(c *cli.Context) error {
			_, err := maintain(c, "Compacting", index.Maintainer.Compact, view.Compact)
			return err
		},
	}
}

func backupCommand() *cli.Command {
	return &cli.Command{
		Name:      "backup",
		Usage:     "copy the database to a new folder, even while it is in use",
		ArgsUsage: "DIR",
		Description: describe("The copy is verified, and is itself a database: name it with --db to use it.",
			"provd backup backups/monday"),
		Flags: []cli.Flag{jsonFlag()},
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return usagef("name one new or empty folder for the backup")
			}
			backup := func(db *index.Local, ctx context.Context) (index.BackupReceipt, error) {
				return db.Backup(ctx, c.Args().First())
			}
			_, err := maintain(c, "Copying", backup, view.Backup)
			return err
		},
	}
}

func reindexCommand() *cli.Command {
	return &cli.Command{
		Name:  "reindex",
		Usage: "rebuild what is derived: vectors, the catalog and the search index",
		Description: describe("Only the stored text is needed. Use it to add the vectors after an ingest\n"+
			"without the model, to switch models, or when verify asks for it.",
			"provd reindex", "provd reindex --model models/potion-base-8M"),
		Flags:  []cli.Flag{jsonFlag()},
		Before: noArguments,
		Action: func(c *cli.Context) error {
			_, err := maintain(c, "Reindexing", index.Maintainer.Reindex, view.Reindex)
			return err
		},
	}
}

// maintain runs one job on the database, and prints its receipt.
func maintain[D, R any](
	c *cli.Context, label string, job func(D, context.Context) (R, error), show func(*terminal.Printer, R),
) (receipt R, err error) {
	err = withAble(c, func(db D) error {
		progress := stderr(c).Progress(label, terminal.InBytes)
		progress.Waiting(label)
		receipt, err = job(db, c.Context)
		progress.Done()
		if err != nil {
			return err
		}
		return printResult(c, receipt, show)
	})
	return receipt, err
}
