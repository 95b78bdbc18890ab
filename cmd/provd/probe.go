package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"provd/audit/job"
	"provd/audit/probe"
	"provd/cmd/provd/view"
)

func probeCommand() *cli.Command {
	return &cli.Command{
		Name:      "probe",
		Usage:     "measure what a model has memorised",
		UsageText: "provd probe [COMMAND] --endpoint URL --model NAME [OPTIONS]",
		Description: describe("Questions a model on any OpenAI-compatible server, whose key goes in\n"+
			probeKeyVariable+". Without a command, the probe is extraction.",
			"provd probe --endpoint http://localhost:8000/v1 --model gpt2 --report probe.html",
			"provd probe sampling --endpoint http://localhost:8000/v1 --model gpt2",
			"provd probe compare before.jsonl after.jsonl"),
		Flags:  extractionFlags(),
		Action: runExtraction,
		Subcommands: []*cli.Command{
			{
				Name: "extraction", Usage: "prompt with passages of the corpus, and compare the continuations",
				Description: describe("Passages of the corpus are sent to the server. With only a chat window, get\n"+
					"the prompts with --prompts-only, and score the replies with --answers.",
					"provd probe extraction --endpoint http://localhost:8000/v1 --model gpt2 --out run.jsonl",
					`provd probe extraction --prompts-only --samples 10 --publisher "Harbour Desk"`),
				Flags: extractionFlags(), Before: noArguments, Action: runExtraction,
			},
			samplingCommand(), membershipCommand(), canariesCommand(), exposureCommand(), compareCommand(),
		},
	}
}

func extractionFlags() []cli.Flag {
	return slices.Concat(serverFlags(), drawFlags("passages"), []cli.Flag{
		&cli.StringSliceFlag{Name: "prompt-words", Usage: "prompt with each of these `NUMBERS` of words", Value: cli.NewStringSlice("16,32,64")},
		&cli.IntFlag{Name: "words", Usage: "compare `N` words of continuation", Value: 50},
		chatFlag(),
		&cli.StringFlag{Name: "instruction", Usage: "start each chat message with this `TEXT`; implies --chat"},
		&cli.IntFlag{Name: "max-tokens", Usage: "let a reply have `N` tokens", DefaultText: "enough for the passage"},
		&cli.BoolFlag{Name: "prompts-only", Usage: "send nothing: print the chat prompts, or write them to --out"},
		&cli.StringSliceFlag{Name: "answers", Usage: "send nothing: score the replies to those prompts in `FILE`"},
	}, selectionFlags(), runFlags())
}

func runExtraction(c *cli.Context) (err error) {
	plan := &probe.Extraction{
		Samples: c.Int("samples"), Seed: c.Uint64("seed"), Words: c.Int("words"), MaxTokens: c.Int("max-tokens"),
		Instruction: c.String("instruction"), Answers: c.StringSlice("answers"),
	}
	if plan.Instruction == "" && (c.Bool("chat") || c.Bool("prompts-only") || c.IsSet("answers")) {
		plan.Instruction = probe.DefaultInstruction
	}
	if plan.PromptWords, err = numberList(c, "prompt-words", maxProbeWords); err != nil {
		return err
	}
	if plan.Selection, err = selectionOf(c); err != nil {
		return err
	}
	if !c.Bool("prompts-only") {
		return runProbe(c, plan)
	}
	if c.IsSet("answers") || c.IsSet("report") {
		return usagef("--prompts-only has no replies to score or report on")
	}
	if c.String("out") == "-" {
		return usagef("--out needs a file's name")
	}
	if err := checkProbeNumbers(c); err != nil {
		return err
	}
	return withTracer(c, func(db job.Database) error {
		prompts, notes, err := plan.Prompts(c.Context, db)
		if err != nil {
			return err
		}
		if view.ProbeNotes(stderr(c), notes); c.IsSet("out") {
			return probe.SavePrompts(c.String("out"), prompts)
		}
		return printResult(c, prompts, view.Prompts)
	})
}
