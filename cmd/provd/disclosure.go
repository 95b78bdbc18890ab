package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"provd/cmd/provd/terminal"
	"provd/curate/disclosure"
	"provd/index"
	"provd/outfile"
)

func disclosureFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "report", Usage: "write a summary for disclosure to `FILE`: as JSON if it ends in .json, else as HTML"}
}

// runDisclosure is stats --report.
func runDisclosure(c *cli.Context) error {
	paths := c.StringSlice("report")
	for _, path := range paths {
		if path == "" || strings.HasPrefix(path, "-") {
			return usagef("--report needs a file's name, as in --report summary.html")
		}
		if err := outfile.HTML().Check(path); err != nil {
			return usagef("%w", err)
		}
	}
	return withDatabase(c, index.Options{}, func(db index.Database) error {
		summary, err := disclosure.Summarize(c.Context, db)
		if err != nil {
			return err
		}
		for _, path := range paths {
			if err := summary.Save(path); err != nil {
				return err
			}
		}
		return printResult(c, summary, func(p *terminal.Printer, summary *disclosure.Summary) {
			p.Printf("Summarised %s from %s in %s\n", terminal.Count(summary.Documents, "document"),
				terminal.Count(summary.Domains, "domain"), strings.Join(paths, " and "))
		})
	})
}
