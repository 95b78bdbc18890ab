package main

import (
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"provd/attribution"
	"provd/cite"
	"provd/cmd/provd/terminal"
)

func citedFlag() cli.Flag {
	return &cli.StringFlag{Name: "format", Usage: "print the text back with footnotes and credits, as `markdown` or html"}
}

func checkCitedFormat(c *cli.Context) error {
	switch format := c.String("format"); {
	case !c.IsSet("format"):
		return nil
	case format != "markdown" && format != "html":
		return usagef("--format is %q: choose markdown or html", format)
	case c.Bool("json"):
		return usagef("give either --format or --json")
	}
	return nil
}

// printCited leaves the text as it is for a file or pipe, and makes it safe for a terminal.
func printCited(c *cli.Context, text string, sources []attribution.Source) error {
	render := cite.Markdown
	if c.String("format") == "html" {
		render = cite.HTML
	}
	cited := strings.TrimSuffix(render(text, sources), "\n")
	if stdout(c).IsTerminal() {
		cited = string(terminal.Lines(cited, ""))
	}
	_, err := io.WriteString(stdout(c), cited+"\n")
	return err
}
