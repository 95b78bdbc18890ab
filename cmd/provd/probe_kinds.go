package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"provd/audit/probe"
	"provd/audit/probe/endpoint"
	"provd/cmd/provd/view"
	"provd/ingest"
)

func samplingCommand() *cli.Command {
	return &cli.Command{
		Name: "sampling", Usage: "let the model write, and trace what comes out",
		Description: describe("The samples take turns over the prompts. With none, the model writes freely.",
			"provd probe sampling --endpoint http://localhost:8000/v1 --model tuned --chat --repeat poem"),
		Flags: slices.Concat(serverFlags(), drawFlags("outputs"), []cli.Flag{
			&cli.StringSliceFlag{Name: "prompt", Usage: "start from this `TEXT`"},
			&cli.StringSliceFlag{Name: "repeat", Usage: "start from this `WORD`, said over and over"},
			chatFlag(),
			&cli.Float64Flag{Name: "temperature", Usage: "sample at temperature `T`", Value: 1},
			&cli.IntFlag{Name: "max-tokens", Usage: "let an output have `N` tokens", Value: 256},
		}, runFlags()),
		Before: noArguments,
		Action: func(c *cli.Context) error {
			plan := &probe.Sampling{
				Samples: c.Int("samples"), Seed: c.Uint64("seed"), Prompts: c.StringSlice("prompt"), Repeat: commaList(c, "repeat"),
				Chat: c.Bool("chat"), Temperature: c.Float64("temperature"), MaxTokens: c.Int("max-tokens"),
			}
			if !(plan.Temperature > 0 && plan.Temperature <= 2) {
				return usagef("--temperature is %v: give a number above 0, so that the samples differ, and at most 2", plan.Temperature)
			}
			if slices.Contains(plan.Prompts, "") || slices.Contains(plan.Repeat, "") {
				return usagef("a --prompt or --repeat is empty")
			}
			return runProbe(c, plan)
		},
	}
}

func membershipCommand() *cli.Command {
	return &cli.Command{
		Name: "membership", Usage: "score texts by the model's loss, against known non-members", ArgsUsage: "[FILE...]",
		Description: describe("Scores the documents of the files, or else of the corpus. The server must return\n"+
			"the log-probabilities of a prompt (echo), which llama.cpp and chat APIs do not.",
			"provd probe membership --endpoint http://localhost:8000/v1 --model tuned --non-members held-out.jsonl"),
		Flags: slices.Concat(serverFlags(), drawFlags("texts from each set"), []cli.Flag{
			&cli.StringSliceFlag{Name: "non-members", Usage: "compare with `FILE`, like texts that the model has not seen"},
			&cli.IntFlag{Name: "words", Usage: "score the first `N` words of each text", Value: 64},
			&cli.StringFlag{Name: "reference", Usage: "also score against the model of this `NAME`"},
			&cli.StringFlag{Name: "reference-endpoint", Usage: "the reference model's `URL`; its key goes in " + referenceKeyVariable, DefaultText: "--endpoint"},
		}, selectionFlags(), runFlags()),
		Action: runMembership,
	}
}

func runMembership(c *cli.Context) (err error) {
	plan := &probe.Membership{
		Texts: c.Args().Slice(), NonMembers: c.StringSlice("non-members"), Reference: c.String("reference"),
		Samples: c.Int("samples"), Seed: c.Uint64("seed"), Words: c.Int("words"),
	}
	for _, flag := range selectionFlags() {
		if name := flag.Names()[0]; c.IsSet(name) && c.NArg() > 0 {
			return usagef("--%s selects from the corpus, but files are given", name)
		}
	}
	if plan.Selection, err = selectionOf(c); err != nil {
		return err
	}
	var server endpoint.Server
	switch {
	case !c.IsSet("reference-endpoint"):
		server, err = serverOf(c, "endpoint", probeKeyVariable)
	case plan.Reference == "":
		err = usagef("--reference-endpoint needs --reference, the model's name")
	default:
		server, err = serverOf(c, "reference-endpoint", referenceKeyVariable)
	}
	if plan.ReferenceServer = server; err != nil {
		return err
	}
	return runProbe(c, plan)
}

func compareCommand() *cli.Command {
	return &cli.Command{
		Name: "compare", Usage: "set two runs against each other, to check a mitigation", ArgsUsage: "BEFORE AFTER",
		Description: describe("The files are those of --out, from one probe with the same settings.",
			"provd probe compare before.jsonl after.jsonl --report change.html"),
		Flags: []cli.Flag{probeReportFlag(), jsonFlag()},
		Action: func(c *cli.Context) error {
			paths := c.Args().Slice()
			if len(paths) != 2 || slices.Contains(paths, "-") || c.String("report") == "-" {
				return usagef("name two runs' files: the one before, and the one after")
			}
			if err := checkPaths(paths); err != nil {
				return err
			}
			comparison, err := probe.Compare(c.Context, paths[0], paths[1], c.String("report"), ingest.Options{})
			if err != nil {
				return err
			}
			return printResult(c, comparison, view.ProbeComparison)
		},
	}
}
