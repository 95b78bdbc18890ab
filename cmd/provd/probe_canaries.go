package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"provd/audit/probe"
	"provd/cmd/provd/terminal"
)

func canariesCommand() *cli.Command {
	return &cli.Command{
		Name: "canaries", Usage: "make secrets to plant in a training set",
		Description: describe("Add the documents of --plant to the training set, and keep the key out of it.\n"+
			"After training, give the key to provd probe exposure.",
			"provd probe canaries --key canaries.jsonl --plant plant.jsonl"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "key", Usage: "write the canaries to `FILE`, which must not exist"},
			&cli.StringFlag{Name: "plant", Usage: "write the documents to plant to `FILE`"},
			&cli.StringSliceFlag{Name: "repeats", Usage: "plant canaries each of these `NUMBERS` of times", Value: cli.NewStringSlice("1,10,100")},
			&cli.IntFlag{Name: "count", Usage: "make `N` canaries for each number, and N never to be planted", Value: 5},
		},
		Before: noArguments,
		Action: func(c *cli.Context) error {
			repeats, err := numberList(c, "repeats", maxCanaryRepeats)
			if err != nil {
				return err
			}
			if err := checkProbeNumbers(c); err != nil {
				return err
			}
			key, plant := c.String("key"), c.String("plant")
			if key == "" || plant == "" || key == "-" || plant == "-" {
				return usagef("name the two files to write, with --key and --plant")
			}
			canaries := probe.NewCanaries(c.Int("count"), repeats)
			documents, err := probe.SaveCanaries(canaries, key, plant)
			if err == nil {
				stdout(c).Printf("Add the %s of %s to the training set.\nKeep %s, the key to %s, out of it.\n",
					terminal.Count(documents, "document"), plant, key, terminal.Count(len(canaries), "canary"))
			}
			return err
		},
	}
}

func exposureCommand() *cli.Command {
	return &cli.Command{
		Name: "exposure", Usage: "measure what the model knows of planted canaries", ArgsUsage: "KEY",
		Description: describe("Asks for each secret and, if the server returns the log-probabilities of a\nprompt, ranks it among decoys.",
			"provd probe exposure canaries.jsonl --endpoint http://localhost:8000/v1 --model tuned"),
		Flags: slices.Concat(serverFlags(), []cli.Flag{
			&cli.IntFlag{Name: "decoys", Usage: "rank each secret among `N` others, at one request each", Value: 63},
			seedFlag(), chatFlag(),
		}, runFlags()),
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return usagef("give one file: the key that provd probe canaries wrote")
			}
			return runProbe(c, &probe.Exposure{Key: c.Args().First(), Decoys: c.Int("decoys"), Seed: c.Uint64("seed"), Chat: c.Bool("chat")})
		},
	}
}
