package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"provd/api/evidence"
	"provd/api/keys"
	"provd/api/view"
	"provd/attribution"
	"provd/index"
	"provd/outfile"
)

// evidenceFlags ask attribute for an evidence file, and say what its maker knows of the text.
func evidenceFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "report", Usage: "also write the evidence as a printable HTML `FILE`"},
		&cli.StringFlag{Name: "said-by", Usage: "state in the report which `MODEL` wrote the text"},
		&cli.StringFlag{Name: "said-on", Usage: "state in the report `WHEN` it did"},
		&cli.StringFlag{Name: "note", Usage: "add this `TEXT` to the report"},
	}
}

func statementOf(c *cli.Context) evidence.Statement {
	return evidence.Statement{Model: c.String("said-by"), When: c.String("said-on"), Note: c.String("note")}
}

func checkEvidenceFlags(c *cli.Context) error {
	switch path := c.String("report"); {
	case !c.IsSet("report") && statementOf(c) != evidence.Statement{}:
		return usagef("--said-by, --said-on and --note are for --report, which is missing")
	case c.IsSet("report") && (path == "" || path == "-"):
		return usagef("--report needs a file, such as evidence.html")
	}
	inputs := append([]string{c.String("file"), c.String("prompt-file")}, c.StringSlice("corpus")...)
	if err := cmp.Or(outfile.HTML().Check(c.String("report")), outfile.CheckDistinct([]string{c.String("report")}, inputs)); err != nil {
		return usagef("%w", err)
	}
	return nil
}

// writeEvidence writes the file that --report names, if any.
func writeEvidence(c *cli.Context, snapshot index.Snapshot, request *attribution.Request, result attribution.Result) error {
	if !c.IsSet("report") {
		return nil
	}
	shown, err := view.Of(c.Context, &keys.Key{Role: keys.Auditor}, result, request.Text, view.TextsOf(snapshot), view.Options{Excerpts: true})
	if err != nil {
		return err
	}
	name := corpusName(c)
	if c.IsSet("corpus") {
		name = ""
	}
	file := evidence.File{
		Account:   evidence.Explain(request.Text, &shown, evidence.CorpusOf(name, snapshot)),
		Statement: statementOf(c), Prompt: request.Prompt, Version: currentVersion(), Flags: decidingFlags(c),
	}
	if slices.ContainsFunc(attributionFlags(), func(flag cli.Flag) bool { return c.IsSet(flag.Names()[0]) }) {
		file.Searched += " Only the sources that pass the filters of the command below are shown."
	}
	out, err := outfile.Create(c.String("report"))
	if err != nil {
		return err
	}
	defer out.Discard()
	if err := file.Write(out); err != nil {
		return err
	}
	return out.Commit()
}

// decidingFlags returns the given flags on which a result depends. It leaves out
// --db, which may hold credentials: the fingerprint names the corpus.
func decidingFlags(c *cli.Context) (arguments []string) {
	for _, flag := range slices.Concat([]cli.Flag{&cli.StringSliceFlag{Name: "corpus"}}, mappingFlags(), attributionFlags()) {
		name := flag.Names()[0]
		if _, repeats := flag.(*cli.StringSliceFlag); repeats {
			for _, value := range c.StringSlice(name) {
				arguments = append(arguments, "--"+name, value)
			}
		} else if c.IsSet(name) {
			arguments = append(arguments, "--"+name, fmt.Sprint(c.Value(name)))
		}
	}
	if c.Bool("no-model") {
		arguments = append(arguments, "--no-model")
	}
	return arguments
}
