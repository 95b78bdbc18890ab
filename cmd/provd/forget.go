package main

import (
	"github.com/urfave/cli/v2"

	"provd/cmd/provd/view"
	"provd/index"
)

func forgetCommand() *cli.Command {
	return &cli.Command{
		Name:  "forget",
		Usage: "erase documents, and keep them out of later ingests",
		Description: describe("Their text and metadata are removed from every file of the database, so copies\n"+
			"of them can no longer be detected: for an opt-out, use restrict. A document is\n"+
			"erased if any one of the selectors names it.",
			"provd forget --domain example.org --dry-run",
			"provd forget --id news/42 --id news/43",
			"provd forget --list takedowns.txt",
			"provd forget --lift --id news/42"),
		Flags:  selectorFlags("lift the block instead, so that the documents can be ingested again"),
		Before: noArguments,
		Action: selectorAction(index.Database.Forget, view.Forget),
	}
}
