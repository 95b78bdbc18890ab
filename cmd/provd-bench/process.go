package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// cost is what one process used.
type cost struct {
	wall, cpu time.Duration
	// resident includes the mapped pages of the database, and heap does not.
	resident, heap int64
}

func (c cost) String() string {
	return fmt.Sprintf("%.2f s wall, %.2f s CPU, peak RSS %s, peak heap %s", c.wall.Seconds(), c.cpu.Seconds(), size(c.resident), size(c.heap))
}

func size(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/1e6) }

// command runs provd on the database.
func (b *bench) command(ctx context.Context, stdin []byte, args ...string) (cost, error) {
	var stderr strings.Builder
	process := exec.CommandContext(ctx, b.program, append([]string{"--db", b.database}, args...)...)
	process.Stdin, process.Stderr = bytes.NewReader(stdin), &stderr
	process.Env = append(os.Environ(), "GODEBUG=gctrace=1")
	started := time.Now()
	err := process.Run()
	wall := time.Since(started)
	heap, messages := peakHeap(stderr.String())
	const exitRejected = 3 // real corpora have a few bad records
	if err != nil && process.ProcessState.ExitCode() != exitRejected {
		return cost{}, fmt.Errorf("provd %s: %w\n%s", args[0], err, messages)
	}
	state := process.ProcessState
	return cost{wall: wall, cpu: state.UserTime() + state.SystemTime(), resident: peakResident(state), heap: heap}, nil
}

// peakHeap finds the largest heap at the end of a collection in the runtime's
// trace, and returns the lines that are no part of the trace.
func peakHeap(stderr string) (peak int64, messages string) {
	var rest strings.Builder
	for line := range strings.Lines(stderr) {
		_, sizes, _ := strings.Cut(line, " ms cpu, ")
		var atStart, atEnd int64
		if _, err := fmt.Sscanf(sizes, "%d->%d", &atStart, &atEnd); err != nil {
			rest.WriteString(line)
		}
		peak = max(peak, atEnd<<20)
	}
	return peak, rest.String()
}
