package main

import (
	"context"
	"os"
	"runtime"

	"github.com/urfave/cli/v2"

	"provd/cmd/provd/terminal"
)

// heapBallast is never touched, and makes the collector run a fifth as often, which saves about a
// tenth of the time of tracing many texts. A higher GOGC would too, but would multiply a large heap.
const heapBallast = 32 << 20

// run carries out one command line and returns the exit status.
func run(ctx context.Context, args []string) int {
	defer runtime.KeepAlive(make([]byte, heapBallast))
	out, errOut := terminal.NewPrinter(os.Stdout), terminal.NewPrinter(os.Stderr)
	app := newApp()
	app.Reader, app.Writer, app.ErrWriter = os.Stdin, out, errOut

	line, err := parseLine(app, args)
	if err == nil {
		err = app.RunContext(ctx, line.normalised())
	}
	if out.Err() != nil {
		err = out.Err()
	}
	return finish(ctx, errOut, line.command(), err)
}

func newApp() *cli.App {
	app := &cli.App{
		Name:      "provd",
		Usage:     "trace model outputs to the documents they derive from",
		UsageText: "provd COMMAND [ARGUMENTS] [OPTIONS]",
		Description: describe("Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but some records were\n"+
			"rejected, 4 a --fail-on condition was met.",
			"provd ingest corpus/",
			"provd attribute --file output.txt",
			"provd attribute --help"),
		Version:                   currentVersion(),
		Commands:                  commands(),
		Flags:                     globalFlags(),
		Action:                    missingCommand,
		CustomAppHelpTemplate:     helpTemplate,
		HideHelpCommand:           true,
		DisableSliceFlagSeparator: true,
		OnUsageError:              asUsageError,
		ExitErrHandler:            func(*cli.Context, error) {}, // finish reports errors; the default would end the process
	}
	hideFalseDefaults(app.Flags)
	prepare(app.Commands)
	return app
}

// prepare gives every command the behaviour that all share.
func prepare(commands []*cli.Command) {
	for _, command := range commands {
		for _, flag := range globalFlags() {
			if !takesValue(command.Flags, flag.Names()[0]) { // probe has a --model of its own
				command.Flags = append(command.Flags, flag)
			}
		}
		hideFalseDefaults(command.Flags)
		command.HideHelpCommand = true
		command.CustomHelpTemplate = helpTemplate
		command.OnUsageError = asUsageError
		if command.Action == nil {
			command.Action = missingCommand
		}
		prepare(command.Subcommands)
	}
}

func missingCommand(c *cli.Context) error {
	if c.NArg() == 0 {
		c.App.Writer = c.App.ErrWriter
		printHelp(c)
		return statusOnly(exitUsage)
	}
	return usagef("unknown command %q", c.Args().First())
}
