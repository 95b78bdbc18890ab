package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"provd/api"
	"provd/cmd/provd/terminal"
	"provd/document"
	"provd/index"
)

// selectorFlags are those that forget and restrict share.
func selectorFlags(liftUsage string) []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "id", Usage: "the documents with this `ID`"},
		&cli.StringFlag{Name: "source", Usage: "look for the ids only among records with this source `NAME`"},
		&cli.StringSliceFlag{Name: "url", Usage: "the documents at this `URL`"},
		&cli.StringSliceFlag{Name: "domain", Usage: "the documents of this `DOMAIN` and its subdomains"},
		&cli.StringSliceFlag{Name: "publisher", Usage: "the documents of the publisher of this `NAME`"},
		&cli.StringFlag{Name: "list", Usage: "read URLs from `FILE`, one a line"},
		&cli.StringFlag{Name: "as", Usage: "the `KIND` of value that --list holds: id, url, domain or publisher"},
		&cli.BoolFlag{Name: "lift", Usage: liftUsage},
		&cli.BoolFlag{Name: "dry-run", Usage: "show what would happen, and change nothing"},
		jsonFlag(),
	}
}

// selectorAction applies a change to the documents that selectorFlags name.
func selectorAction(
	change func(index.Database, context.Context, index.Request) (index.Receipt, error),
	show func(*terminal.Printer, index.Receipt),
) cli.ActionFunc {
	return func(c *cli.Context) error {
		selector, err := selectorOf(c)
		if err != nil {
			return err
		}
		return withDatabase(c, index.Options{Purge: api.Purge}, func(db index.Database) error {
			receipt, err := change(db, c.Context, index.Request{Selector: selector, DryRun: c.Bool("dry-run"), Lift: c.Bool("lift")})
			if err != nil {
				return err
			}
			return printResult(c, receipt, show)
		})
	}
}

func selectorOf(c *cli.Context) (index.Selector, error) {
	selector := index.Selector{
		IDs: c.StringSlice("id"), Source: c.String("source"), URLs: c.StringSlice("url"),
		Domains: commaList(c, "domain"), Publishers: c.StringSlice("publisher"),
	}
	if c.IsSet("list") {
		if err := addList(c, &selector); err != nil {
			return selector, err
		}
	}
	switch {
	case c.IsSet("as") && !c.IsSet("list"):
		return selector, usagef("--as describes --list, which is missing")
	case selector.Empty():
		return selector, usagef("name the documents with --id, --url, --domain, --publisher or --list")
	case selector.Source != "" && len(selector.IDs) == 0:
		return selector, usagef("--source narrows ids, and none is given")
	}
	return selector, selector.Check()
}

// addList adds the values in the --list file. Blank lines and "# comments" are passed over.
func addList(c *cli.Context, selector *index.Selector) error {
	kind, path := cmp.Or(c.String("as"), "url"), c.String("list")
	values := map[string]*[]string{
		"id": &selector.IDs, "url": &selector.URLs, "domain": &selector.Domains, "publisher": &selector.Publishers,
	}[kind]
	if values == nil {
		return usagef("--as is %q: give id, url, domain or publisher", kind)
	}
	text, err := readText(c, path)
	if err != nil {
		return err
	}
	before := len(*values)
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line+" ", "# ") {
			continue
		}
		value := unquoted(line)
		if !c.IsSet("as") && !strings.Contains(value, "://") {
			return usagef("%s:%d: %.60q is not a URL: say what the list holds with --as id, url, domain or publisher", path, i+1, value)
		}
		if kind == "domain" {
			if err := document.CheckDomain(value); err != nil {
				return usagef("%s:%d: %w", path, i+1, err)
			}
		}
		*values = append(*values, value)
	}
	if len(*values) == before {
		return fmt.Errorf("%s: the list is empty", path)
	}
	return nil
}

// unquoted undoes the quotes that a spreadsheet puts around a value, such as one with a comma.
func unquoted(line string) string {
	if line[0] != '"' {
		return line
	}
	if cells, err := csv.NewReader(strings.NewReader(line)).Read(); err == nil && len(cells) == 1 {
		return cells[0]
	}
	return line
}
