// Command provd traces model outputs to the documents they derive from. It
// holds flags, terminal output and progress, and no logic; it may import any
// other package of provd.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"
)

// commands lists every command, in the order that help shows them.
func commands() []*cli.Command {
	return []*cli.Command{
		ingestCommand(),
		attributeCommand(),
		auditCommand(),
		probeCommand(),
		countCommand(),
		searchCommand(),
		forgetCommand(),
		restrictCommand(),
		statsCommand(),
		dedupCommand(),
		exportCommand(),
		verifyCommand(),
		compactCommand(),
		backupCommand(),
		reindexCommand(),
		copyCommand(),
		serveCommand(),
		keysCommand(),
		completionCommand(),
	}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks the command to wind down; a second one kills it.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:]))
}
