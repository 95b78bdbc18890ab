package main

import (
	"context"
	"io"

	"github.com/urfave/cli/v2"

	"provd/cmd/provd/terminal"
)

// stdout is for results. A failed write fails the command when it ends.
func stdout(c *cli.Context) *terminal.Printer { return printerOf(c.App.Writer) }

// stderr is for progress, notes and rejected records.
func stderr(c *cli.Context) *terminal.Printer { return printerOf(c.App.ErrWriter) }

func printerOf(w io.Writer) *terminal.Printer {
	if printer, ok := w.(*terminal.Printer); ok {
		return printer
	}
	return terminal.NewPrinter(w)
}

// stdin returns standard input as a reader that a signal can interrupt. Call it once.
func stdin(c *cli.Context) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(c.Context, func() { writer.CloseWithError(c.Err()) })
	go func() {
		_, err := io.Copy(writer, c.App.Reader)
		writer.CloseWithError(err)
	}()
	return reader
}

// printResult prints a result as JSON under --json, and otherwise calls show.
func printResult[T any](c *cli.Context, result T, show func(*terminal.Printer, T)) error {
	if c.Bool("json") {
		return stdout(c).JSON(result)
	}
	show(stdout(c), result)
	return nil
}
