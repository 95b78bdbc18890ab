// Command provd-bench times provd on any corpus, and makes large corpora to time
// it on. It may import any other package of provd.
//
//	go run ./cmd/provd-bench CORPUS QUERIES
//	go run ./cmd/provd-bench grow --times 10 SEED large.jsonl
//	go run ./cmd/provd-bench short --documents 2000000 SEED short.jsonl
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/urfave/cli/v2"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := newApp().RunContext(ctx, os.Args)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "provd-bench:", err)
		os.Exit(1)
	}
}

func newApp() *cli.App {
	return &cli.App{
		Name:            "provd-bench",
		Usage:           "time ingest, attribute, audit and count",
		ArgsUsage:       "CORPUS QUERIES",
		HideHelpCommand: true,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "provd", Usage: "the `PROGRAM` to run", DefaultText: "built from this checkout"},
			&cli.StringFlag{Name: "db", Usage: "keep the database in `DIR`; if it exists, ingest is not timed"},
			&cli.IntFlag{Name: "queries", Value: 1000, Usage: "attribute and audit the first `N` queries"},
		},
		Action: withTwoPaths(func(c *cli.Context, corpus, queries string) error {
			b := bench{out: c.App.Writer, program: c.String("provd"), database: c.String("db")}
			return b.run(c.Context, corpus, queries, c.Int("queries"))
		}),
		Commands: []*cli.Command{
			{
				Name:      "grow",
				Usage:     "write the seed corpus, and new documents of the same lengths",
				ArgsUsage: "SEED OUT.jsonl",
				Flags:     []cli.Flag{&cli.IntFlag{Name: "times", Value: 10, Usage: "make it `N` times as large"}},
				Action: withTwoPaths(func(c *cli.Context, seed, out string) error {
					return generate(c.Context, seed, out, grown(c.Int("times")))
				}),
			},
			{
				Name:      "short",
				Usage:     "write the seed corpus, and many new short documents",
				ArgsUsage: "SEED OUT.jsonl",
				Flags:     []cli.Flag{&cli.IntFlag{Name: "documents", Value: 2_000_000, Usage: "add `N` documents"}},
				Action: withTwoPaths(func(c *cli.Context, seed, out string) error {
					plan, err := short(c.Context, seed, c.Int("documents"))
					if err != nil {
						return err
					}
					return generate(c.Context, seed, out, plan)
				}),
			},
		},
	}
}

func withTwoPaths(action func(c *cli.Context, first, second string) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if c.NArg() != 2 {
			return errors.New("give any options, then two paths: see --help")
		}
		return action(c, c.Args().Get(0), c.Args().Get(1))
	}
}
