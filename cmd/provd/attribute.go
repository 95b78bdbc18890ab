package main

import (
	"os"
	"reflect"
	"slices"

	"github.com/urfave/cli/v2"

	"provd/attribution"
	"provd/cmd/provd/view"
	"provd/index"
)

func attributeCommand() *cli.Command {
	return &cli.Command{
		Name:      "attribute",
		Usage:     "trace one text to the documents it derives from",
		ArgsUsage: "[TEXT]",
		Description: describe("The text is the argument, the content of --file, or stdin. Filters only hide\n"+
			"sources: they never pass a source's credit on to a copy.",
			`provd attribute "The lens weighs two tonnes and floats in a trough of mercury"`,
			"provd attribute --file answer.txt --prompt-file question.txt --json",
			"provd attribute --file answer.txt --report evidence.html --said-by 'Some model 4'",
			"provd attribute --corpus my-writing/ < answer.txt",
			"provd attribute --file answer.txt --tier reserved,opted-out --min-confidence 0.9"),
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "file", Aliases: []string{"f"}, Usage: "read the text from `FILE`"},
			&cli.StringFlag{Name: "prompt", Usage: "the `TEXT` that the user supplied, which is never credited to the corpus"},
			&cli.StringFlag{Name: "prompt-file", Usage: "read the prompt from `FILE`"},
			&cli.StringSliceFlag{Name: "corpus", Usage: "index `PATH` for this one answer, and leave the database alone"},
			&cli.BoolFlag{Name: "full", Usage: "show long texts and lists whole"},
			citedFlag(),
			jsonFlag(),
		}, attributionFlags(), mappingFlags(), evidenceFlags()),
		Action: runAttribute,
	}
}

func runAttribute(c *cli.Context) error {
	if err := checkEvidenceFlags(c); err != nil {
		return err
	}
	request, err := attributionRequest(c)
	if err != nil {
		return err
	}
	if err := checkCitedFormat(c); err != nil {
		return err
	}
	answer := func(db index.Database) error {
		return withSnapshot(c, db, func(snapshot index.Snapshot) error {
			result, err := attribution.New(snapshot, snapshot.Model()).Attribute(c.Context, request)
			if err != nil {
				return err
			}
			if err := writeEvidence(c, snapshot, &request, result); err != nil {
				return err
			}
			return printAttribution(c, &request, &result)
		})
	}
	if c.IsSet("corpus") {
		return withCorpus(c, c.StringSlice("corpus"), answer)
	}
	return withDatabase(c, index.Options{}, answer)
}

func attributionRequest(c *cli.Context) (attribution.Request, error) {
	request := attribution.Request{Prompt: c.String("prompt")}
	var err error
	if request.Options, err = attributionOptions(c); err != nil {
		return request, err
	}
	switch promptFile := c.String("prompt-file"); {
	case !c.IsSet("corpus") && (c.IsSet("field") || c.IsSet("date-order")):
		return request, usagef("--field and --date-order describe --corpus, which is missing")
	case textIsOnStdin(c) && (promptFile == "-" || slices.Contains(c.StringSlice("corpus"), "-")):
		return request, usagef("stdin can be read only once: give the text as an argument or with --file")
	case c.IsSet("prompt-file") && c.IsSet("prompt"):
		return request, usagef("give either --prompt or --prompt-file")
	case c.IsSet("prompt-file"):
		if request.Prompt, err = readText(c, promptFile); err != nil {
			return request, err
		}
	}
	// Tracing a file's name instead of its content would give a false "no source".
	if name := c.Args().First(); c.NArg() == 1 && !c.IsSet("file") && isFile(name) {
		return request, usagef("%s is a file: to trace its content, use --file %[1]s", name)
	}
	request.Text, err = givenText(c, "text")
	return request, err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func printAttribution(c *cli.Context, request *attribution.Request, result *attribution.Result) error {
	if c.Bool("json") {
		return stdout(c).JSON(result)
	}
	if c.IsSet("format") {
		return printCited(c, request.Text, result.Sources)
	}
	view.Attribution(stdout(c), &view.Trace{
		Text:     request.Text,
		Result:   *result,
		Filtered: !reflect.ValueOf(request.Filter).IsZero(),
		Full:     c.Bool("full"),
	})
	return nil
}

// withCorpus calls use with a database of some paths that lasts only as long as the call.
func withCorpus(c *cli.Context, paths []string, use func(index.Database) error) error {
	options, err := mappingOptions(c)
	if err != nil {
		return err
	}
	if err := checkPaths(paths); err != nil {
		return err
	}
	scratch, err := index.OpenScratch(c.Context, indexOptions(c, index.Options{}))
	if err != nil {
		return err
	}
	// The text must not be found in itself when it lies in a folder of the corpus.
	options.Exclude = []string{scratch.Folder()}
	if c.IsSet("file") {
		options.Exclude = append(options.Exclude, c.String("file"))
	}
	return useAndClose(scratch, func(db index.Database) error {
		result, err := ingestPaths(c, db, paths, options)
		if err != nil {
			return err
		}
		if result.Accepted() == 0 {
			return noDocuments(paths)
		}
		if err := use(db); err != nil {
			return err
		}
		return rejectedStatus(result.Rejected)
	})
}
