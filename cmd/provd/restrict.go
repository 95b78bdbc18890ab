package main

import (
	"github.com/urfave/cli/v2"

	"provd/cmd/provd/view"
	"provd/index"
)

func restrictCommand() *cli.Command {
	return &cli.Command{
		Name:  "restrict",
		Usage: "record an opt-out, but keep matching so that copies are still caught",
		Description: describe("The documents take the tier opted-out and are never exported. So do later ones\n"+
			"at the same URL, domain or publisher.",
			`provd restrict --publisher "The Harbour Gazette"`,
			"provd restrict --list opt-outs.txt --as domain",
			"provd restrict --lift --domain example.org"),
		Flags:  selectorFlags("lift the restriction instead"),
		Before: noArguments,
		Action: selectorAction(index.Database.Restrict, view.Restrict),
	}
}
