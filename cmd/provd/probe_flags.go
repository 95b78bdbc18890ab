package main

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"provd/audit/probe"
	"provd/audit/probe/endpoint"
	"provd/audit/summary"
)

// The keys have variables of their own, so that no other service's key is sent to a server under test.
const (
	probeKeyVariable     = "PROVD_PROBE_KEY"
	referenceKeyVariable = "PROVD_REFERENCE_KEY"
)

// The limits are well above real use, and keep a slip of the finger from filling the memory.
const (
	maxProbeWords    = 10_000
	maxCanaryRepeats = 10_000
	maxNumbers       = 10
)

func serverFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "endpoint", Usage: "the server's base `URL`, such as http://localhost:8000/v1"},
		&cli.StringSliceFlag{Name: "model", Usage: "the `NAME` of the model to probe; repeat it for several"},
		&cli.StringSliceFlag{Name: "param", Usage: "set a field of each request, as `NAME=JSON`; null removes it"},
	}
}

func runFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Usage: "write every attempt to `FILE`, as JSON Lines"},
		probeReportFlag(),
		&cli.BoolFlag{Name: "resume", Usage: "take over the replies of a run that was stopped"},
		&cli.IntFlag{Name: "budget", Usage: "send at most `N` requests, retries included", Value: 2000},
		&cli.IntFlag{Name: "concurrency", Usage: "have at most `N` requests under way", Value: 4},
		&cli.IntFlag{Name: "retries", Usage: "try a request `N` more times if it may pass", Value: 4},
		&cli.DurationFlag{Name: "timeout", Usage: "give up on a try after this `DURATION`", Value: 5 * time.Minute},
		jsonFlag(),
		&cli.StringFlag{Name: "embedding-model", Usage: "what --model is to other commands: the embedding model's `DIR`", EnvVars: []string{"PROVD_MODEL"}},
	}
}

func drawFlags(what string) []cli.Flag {
	return []cli.Flag{&cli.IntFlag{Name: "samples", Usage: "draw `N` " + what, Value: 100}, seedFlag()}
}

func seedFlag() cli.Flag {
	return &cli.Uint64Flag{Name: "seed", Usage: "make another draw with another `NUMBER`", Value: 1}
}

func chatFlag() cli.Flag {
	return &cli.BoolFlag{Name: "chat", Usage: "ask in a chat message, for a model that follows instructions"}
}

func probeReportFlag() cli.Flag {
	return &cli.StringFlag{Name: "report", Usage: "write a self-contained HTML report to `FILE`"}
}

func selectionFlags() []cli.Flag {
	return append(filterFlags(), &cli.StringSliceFlag{Name: "id", Usage: "only the documents with this `ID`"})
}

func selectionOf(c *cli.Context) (probe.Selection, error) {
	filter, err := filterOf(c)
	return probe.Selection{IDs: c.StringSlice("id"), Filter: filter}, err
}

// checkProbeNumbers checks those of the probes' numbers that were given.
func checkProbeNumbers(c *cli.Context) error {
	for _, limit := range []struct {
		flag      string
		low, high int
	}{
		{"samples", 1, 100_000}, {"words", 5, maxProbeWords}, {"max-tokens", 1, 1_000_000}, {"decoys", 1, 1_000_000},
		{"count", 1, 100}, {"budget", 0, 1_000_000_000}, {"concurrency", 1, 256}, {"retries", 0, 20},
	} {
		if n := c.Int(limit.flag); c.IsSet(limit.flag) && (n < limit.low || n > limit.high) {
			return usagef("--%s is %d: give a number from %d to %d", limit.flag, n, limit.low, limit.high)
		}
	}
	if c.IsSet("timeout") && c.Duration("timeout") <= 0 {
		return usagef("--timeout is %v: give a time such as 90s", c.Duration("timeout"))
	}
	return nil
}

func numberList(c *cli.Context, flag string, high int) (numbers []int, err error) {
	for _, text := range commaList(c, flag) {
		n, err := strconv.Atoi(text)
		if numbers = append(numbers, n); err != nil || n < 1 || n > high || len(numbers) > maxNumbers {
			return nil, usagef("--%s has %.20q: give up to %d numbers from 1 to %d, with commas between", flag, text, maxNumbers, high)
		}
	}
	return numbers, nil
}

// probeSettings lists the options that shape the figures, defaults included.
func probeSettings(c *cli.Context) (settings []string) {
	leftOut := slices.Concat(runFlags(), []cli.Flag{cli.HelpFlag, &cli.StringFlag{Name: "db"}})
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		if slices.ContainsFunc(leftOut, func(other cli.Flag) bool { return other.Names()[0] == name }) {
			continue
		}
		values := []string{fmt.Sprint(c.Value(name))}
		if _, isList := flag.(*cli.StringSliceFlag); isList {
			values = c.StringSlice(name)
		}
		for _, value := range values {
			if server, err := endpoint.ParseServer(value); err == nil && (name == "endpoint" || name == "reference-endpoint") {
				value = server.String()
			}
			if _, isSwitch := flag.(*cli.BoolFlag); isSwitch && c.Bool(name) {
				settings = append(settings, "--"+name)
			} else if !isSwitch && value != "" && (value != "0" || c.IsSet(name)) {
				settings = append(settings, "--"+name+" "+summary.Quoted(value))
			}
		}
	}
	return settings
}
