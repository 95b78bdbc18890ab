package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"provd/cmd/provd/terminal"
	"provd/cmd/provd/view"
	"provd/curate/dedup"
	"provd/index"
)

func dedupCommand() *cli.Command {
	return &cli.Command{
		Name:  "dedup",
		Usage: "find duplicate documents and repeated passages",
		Description: describe(`Each cluster has its origin, and a copy with a freer licence than its origin is
flagged. With --json every list is whole. The database is not changed: to leave
duplicates out, use provd export --drop-duplicates.`,
			"provd dedup",
			"provd dedup --up-to near --json > duplicates.json"),
		Flags: []cli.Flag{
			upToFlag(dedup.Semantic),
			&cli.IntFlag{Name: "top", Usage: "show `N` clusters, flagged copies and passages", Value: 10},
			jsonFlag(),
		},
		Before: noArguments,
		Action: runDedup,
	}
}

func upToFlag(fallback dedup.Kind) cli.Flag {
	return &cli.StringFlag{Name: "up-to", Usage: "the loosest `KIND` of duplicate: exact, reformatted, near or semantic", Value: string(fallback)}
}

func loosestKind(c *cli.Context) (dedup.Kind, error) {
	kind := dedup.Kind(c.String("up-to"))
	if !slices.Contains(dedup.Kinds(), kind) {
		return "", usagef("--up-to is %q: give one of %s", kind, dedup.Kinds())
	}
	return kind, nil
}

func runDedup(c *cli.Context) error {
	loosest, err := loosestKind(c)
	if err != nil {
		return err
	}
	top := c.Int("top")
	if top < 1 {
		return usagef("--top must be at least 1")
	}
	return withDatabase(c, index.Options{}, func(db index.Database) error {
		return withSnapshot(c, db, func(snapshot index.Snapshot) error {
			bar := stderr(c).Progress("Comparing", terminal.InBytes)
			report, err := dedup.Find(c.Context, snapshot, dedup.Options{Loosest: loosest, Progress: bar.Update})
			bar.Done()
			if err != nil {
				return err
			}
			if loosest == dedup.Semantic && !report.Embeddings {
				stderr(c).Printf("Without embeddings, semantic duplicates were not looked for: 'provd reindex' adds them.\n")
			}
			return printResult(c, report, func(p *terminal.Printer, report dedup.Report) { view.Duplicates(p, &report, top) })
		})
	})
}
