package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"provd/cmd/provd/view"
	"provd/document"
	"provd/index"
	"provd/ingest"
)

// previewRecords is how many records of each file a dry run shows: enough to
// tell a rule from an accident.
const previewRecords = 3

func ingestCommand() *cli.Command {
	return &cli.Command{
		Name:      "ingest",
		Usage:     "add or update documents from files, folders, stdin (-) or s3://",
		ArgsUsage: "PATH...",
		Description: describe("Formats and the fields of well-known corpora are recognised. What is already\n"+
			"stored is passed over, so run the same command again to update or to resume.\n"+
			"A bad record is reported, the rest is stored, and the exit status is 3.",
			"provd ingest corpus/",
			"provd ingest news.csv --field text=body --license CC-BY-4.0 --dry-run",
			"provd ingest wire-copy.jsonl --background"),
		Flags: append(mappingFlags(),
			&cli.StringFlag{Name: "license", Aliases: []string{"licence"}, Usage: "the `LICENCE` of documents that state none"},
			&cli.StringFlag{Name: "publisher", Usage: "the publisher's `NAME` for documents that state none"},
			&cli.BoolFlag{Name: "background", Usage: "match this text but never credit it, as for wire copy or public records"},
			&cli.StringFlag{Name: "shard", Usage: "read only part `I/N` of the files, such as 2/8, to share an ingest among machines"},
			&cli.BoolFlag{Name: "dry-run", Usage: "show how the first records would be read, and store nothing"},
			jsonFlag(),
		),
		Action: runIngest,
	}
}

// mappingFlags say how to read a corpus; mappingOptions reads them.
func mappingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "field", Usage: "take a document's field from another, as `FIELD=NAME`, such as text=body"},
		&cli.StringFlag{Name: "date-order", Usage: "read dates such as 01/02/2024 in this `ORDER`: dmy or mdy"},
	}
}

func mappingOptions(c *cli.Context) (ingest.Options, error) {
	options := ingest.Options{DateOrder: document.DateOrder(c.String("date-order"))}
	if order := options.DateOrder; order != "" && order != document.DayFirst && order != document.MonthFirst {
		return options, usagef("--date-order is %q: give dmy or mdy", order)
	}
	var err error
	if options.Fields, err = ingest.ParseFields(c.StringSlice("field")); err != nil {
		return options, usagef("%w", err)
	}
	return options, nil
}

func runIngest(c *cli.Context) error {
	paths := c.Args().Slice()
	if len(paths) == 0 {
		return usagef("name the files or folders to ingest, or - for stdin")
	}
	options, err := mappingOptions(c)
	if err != nil {
		return err
	}
	options.License, options.Publisher, options.Background = c.String("license"), c.String("publisher"), c.Bool("background")
	if options.Shard, err = parseShard(c.String("shard")); err != nil {
		return err
	}
	if c.Bool("dry-run") {
		return previewIngest(c, paths, options)
	}
	if err := checkPaths(paths); err != nil {
		return err
	}
	return withDatabase(c, index.Options{Create: true}, func(db index.Database) error {
		result, err := ingestPaths(c, db, paths, options)
		if err != nil {
			return err
		}
		if result.Accepted()+result.Rejected == 0 && options.Shard.Count == 0 {
			return noDocuments(paths)
		}
		return errors.Join(printResult(c, result, view.Ingest), rejectedStatus(result.Rejected))
	})
}

func parseShard(value string) (ingest.Shard, error) {
	if value == "" {
		return ingest.Shard{}, nil
	}
	before, after, _ := strings.Cut(value, "/")
	part, partErr := strconv.Atoi(before)
	parts, partsErr := strconv.Atoi(after)
	if partErr != nil || partsErr != nil || part < 1 || part > parts {
		return ingest.Shard{}, usagef("--shard is %q: give a part from 1/N to N/N, such as 2/8", value)
	}
	return ingest.Shard{Index: part - 1, Count: parts}, nil
}

func previewIngest(c *cli.Context, paths []string, options ingest.Options) error {
	problems := connectReader(c, paths, &options)
	samples := []ingest.Sample{}
	for sample, err := range ingest.Preview(c.Context, paths, options, previewRecords) {
		if err == nil {
			samples = append(samples, sample)
		} else if !problems.reject(err) {
			return err
		}
	}
	if len(samples)+problems.rejected == 0 {
		return noDocuments(paths)
	}
	return errors.Join(printResult(c, samples, view.Preview), rejectedStatus(problems.rejected))
}

func noDocuments(paths []string) error {
	return fmt.Errorf("no documents found in %s: the corpus is empty", strings.Join(paths, ", "))
}
