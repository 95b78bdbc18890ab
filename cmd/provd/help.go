package main

import (
	"strings"

	"github.com/urfave/cli/v2"
)

// helpTemplate serves the program, a group of commands and a command alike.
const helpTemplate = `{{.HelpName}}: {{.Usage}}

Usage: {{if .UsageText}}{{.UsageText}}{{else}}{{.HelpName}}{{if .VisibleCommands}} COMMAND{{end}}{{with .ArgsUsage}} {{.}}{{end}} [OPTIONS]{{end}}
{{with .VisibleCommands}}
Commands:{{range .}}
  {{.Name}}{{"\t"}}{{.Usage}}{{end}}
{{end}}
{{.Description}}

Options:{{range .VisibleFlags}}
  {{.}}{{end}}
`

// describe makes a command's Description: a text, wrapped by hand, and at least
// one example, each a whole command line.
func describe(text, example string, more ...string) string {
	examples := strings.Join(append([]string{example}, more...), "\n  ")
	return strings.TrimSpace(text + "\n\nExamples:\n  " + examples)
}

// hideFalseDefaults keeps "(default: false)" out of the help of every switch.
func hideFalseDefaults(flags []cli.Flag) {
	for _, flag := range flags {
		if toggle, ok := flag.(*cli.BoolFlag); ok && !toggle.Value {
			toggle.DisableDefaultText = true
		}
	}
}

func printHelp(c *cli.Context) {
	if c.Command.Name == c.App.Name {
		cli.HelpPrinter(c.App.Writer, helpTemplate, c.App)
		return
	}
	cli.HelpPrinter(c.App.Writer, helpTemplate, c.Command)
}
