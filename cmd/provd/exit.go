package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"provd/attribution"
	"provd/cmd/provd/terminal"
	"provd/index"
)

// Exit statuses.
const (
	exitDone     = 0
	exitFailed   = 1
	exitUsage    = 2
	exitRejected = 3 // done, but some records were rejected
	exitFailOn   = 4 // a --fail-on condition was met
)

// statusError ends a command with a status of its own. Any other error is exitFailed.
type statusError struct {
	status int
	// cause is nil if the command has already said all there is to say.
	cause error
}

func (e *statusError) Error() string {
	if e.cause == nil {
		return fmt.Sprintf("exit status %d", e.status)
	}
	return e.cause.Error()
}

func (e *statusError) Unwrap() error { return e.cause }

// statusf ends a command with a status and a message.
func statusf(status int, format string, args ...any) error {
	return &statusError{status: status, cause: fmt.Errorf(format, args...)}
}

// statusOnly ends a command with a status and no message.
func statusOnly(status int) error { return &statusError{status: status} }

// usagef reports wrong usage. Use it for missing flags too: the flag library's
// Required prints to stdout and exits with the wrong status.
func usagef(format string, args ...any) error { return statusf(exitUsage, format, args...) }

func asUsageError(_ *cli.Context, err error, _ bool) error {
	if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
		return usagef("unknown option --%s", name)
	}
	return usagef("%s", strings.Replace(err.Error(), " for flag -", " for --", 1))
}

// finish reports how a command ended and returns its exit status.
func finish(ctx context.Context, errOut *terminal.Printer, command string, err error) int {
	if err == nil {
		return exitDone
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		errOut.Printf("provd: interrupted\n")
		return exitFailed
	}
	failure, ok := errors.AsType[*statusError](err)
	if !ok {
		failure = &statusError{status: exitFailed, cause: err}
		if errors.Is(err, index.ErrInvalid) || errors.Is(err, attribution.ErrEmptyText) {
			failure.status = exitUsage
		}
	}
	if failure.cause != nil {
		errOut.Printf("provd: %s\n", terminal.Lines(err.Error(), "       "))
		if failure.status == exitUsage {
			errOut.Printf("See '%s --help'.\n", command)
		}
	}
	return failure.status
}
