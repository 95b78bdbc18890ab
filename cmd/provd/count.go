package main

import (
	"github.com/urfave/cli/v2"

	"provd/cmd/provd/view"
	"provd/index"
	"provd/words"
)

func countCommand() *cli.Command {
	return &cli.Command{
		Name:      "count",
		Usage:     "count a phrase of any length, and the documents that hold it",
		ArgsUsage: "PHRASE",
		Description: describe("Whole words are compared, without regard to case, punctuation or layout.",
			`provd count "a trough of mercury"`,
			"provd count --file paragraph.txt --json"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "file", Aliases: []string{"f"}, Usage: "read the phrase from `FILE`"},
			jsonFlag(),
		},
		Action: runCount,
	}
}

func runCount(c *cli.Context) error {
	phrase, err := givenText(c, "phrase")
	if err != nil {
		return err
	}
	keys := words.Split(phrase).Keys
	if len(keys) == 0 {
		return usagef("the phrase has no words: punctuation is not counted")
	}
	return withDatabase(c, index.Options{}, func(db index.Database) error {
		return withSnapshot(c, db, func(snapshot index.Snapshot) error {
			exact, err := index.Exact(snapshot)
			if err != nil {
				return err
			}
			count, err := exact.Count(c.Context, keys)
			if err != nil {
				return err
			}
			return printResult(c, count, view.Count)
		})
	})
}
