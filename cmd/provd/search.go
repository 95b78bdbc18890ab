package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"provd/cmd/provd/terminal"
	"provd/cmd/provd/view"
	"provd/document"
	"provd/index"
)

func searchCommand() *cli.Command {
	return &cli.Command{
		Name:      "search",
		Usage:     "find documents by title, author, publisher, domain or licence",
		ArgsUsage: "[QUERY]",
		Description: describe("Each word of the query must be in a document's metadata; a word such as\n"+
			"author:desk looks in that field alone. To look in the text, use count or attribute.",
			"provd search lighthouse",
			"provd search --domain example.org --tier reserved"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "id", Usage: "only documents with this `ID`"},
			&cli.StringFlag{Name: "url", Usage: "only documents at this `URL`"},
			&cli.StringFlag{Name: "domain", Usage: "only this `DOMAIN` and its subdomains"},
			&cli.StringFlag{Name: "publisher", Usage: "only the publisher of this `NAME`"},
			&cli.StringFlag{Name: "author", Usage: "only the author of this `NAME`"},
			&cli.StringFlag{Name: "license", Aliases: []string{"licence"}, Usage: "only this `LICENCE`, such as CC-BY-4.0"},
			&cli.StringFlag{Name: "tier", Usage: "only this licence `TIER`, such as attribution or reserved"},
			&cli.StringFlag{Name: "year", Usage: "only what was published in this `YEAR`"},
			&cli.IntFlag{Name: "limit", Usage: "show at most `N` documents", Value: index.DefaultSearchLimit},
			&cli.IntFlag{Name: "offset", Usage: "pass over the first `N` documents"},
			jsonFlag(),
		},
		Action: runSearch,
	}
}

func runSearch(c *cli.Context) error {
	query := index.SearchQuery{
		Text: strings.Join(c.Args().Slice(), " "),
		ID:   c.String("id"), URL: c.String("url"), Domain: c.String("domain"), Publisher: c.String("publisher"),
		Author: c.String("author"), License: c.String("license"), Year: c.String("year"),
		Tier:  document.Tier(strings.ToLower(c.String("tier"))),
		Limit: c.Int("limit"), Offset: c.Int("offset"),
	}
	return withDatabase(c, index.Options{}, func(db index.Database) error {
		result, err := db.Search(c.Context, query)
		if err != nil {
			return err
		}
		return printResult(c, result, func(p *terminal.Printer, result index.SearchResult) { view.Search(p, result, query.Offset) })
	})
}
