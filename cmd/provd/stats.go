package main

import (
	"github.com/urfave/cli/v2"

	"provd/cmd/provd/terminal"
	"provd/cmd/provd/view"
	"provd/index"
)

func statsCommand() *cli.Command {
	return &cli.Command{
		Name:  "stats",
		Usage: "describe the corpus by licence, tier, publisher and domain",
		Description: describe("With --json every list is whole, and each input file is given with its SHA-256.",
			"provd stats",
			"provd stats --json",
			"provd stats --report summary.html --report summary.json"),
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "top", Usage: "show the `N` largest licences, publishers and domains", Value: 10},
			disclosureFlag(),
			jsonFlag(),
		},
		Before: noArguments,
		Action: runStats,
	}
}

func runStats(c *cli.Context) error {
	if c.IsSet("report") {
		return runDisclosure(c)
	}
	top := c.Int("top")
	if top < 1 {
		return usagef("--top must be at least 1")
	}
	return withDatabase(c, index.Options{}, func(db index.Database) error {
		stats, err := db.Stats(c.Context)
		if err != nil {
			return err
		}
		return printResult(c, stats, func(p *terminal.Printer, stats index.Stats) { view.Stats(p, stats, top) })
	})
}
