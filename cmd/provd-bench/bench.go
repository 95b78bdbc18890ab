package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"provd/attribution"
	"provd/audit/logs"
	"provd/embedding"
	"provd/ingest"
)

// bench times whole commands as processes, and single calls through the library.
type bench struct {
	out               io.Writer
	program, database string
	// folder holds what the run makes, and is removed after it.
	folder  string
	queries []attribution.Request
}

func (b *bench) run(ctx context.Context, corpus, queries string, limit int) (err error) {
	if b.folder, err = os.MkdirTemp("", "provd-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.folder)) }()
	if err := b.readQueries(ctx, queries, limit); err != nil {
		return err
	}
	if err := b.prepare(ctx); err != nil {
		return err
	}
	b.report("machine", "%s/%s, %d cores, %s", runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), runtime.Version())
	if _, err := os.Stat(b.database); err != nil {
		if err := b.timeIngest(ctx, corpus); err != nil {
			return err
		}
	}
	// The library comes last, because Linux counts this process's peak memory in each child's.
	for _, measure := range []func(context.Context) error{b.timeAudit, b.timeColdStart, b.timeLibrary} {
		if err := measure(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) readQueries(ctx context.Context, path string, limit int) error {
	for output, err := range logs.Read(ctx, []string{path}, logs.Options{}, ingest.Options{}) {
		if err != nil {
			return err
		}
		if len(b.queries) >= limit {
			break
		}
		if output.Err != nil {
			return errors.New(output.Problem())
		}
		b.queries = append(b.queries, attribution.Request{ID: output.ID, Text: output.Text, Prompt: output.Prompt})
	}
	if len(b.queries) == 0 {
		return fmt.Errorf("%s: no queries to time", path)
	}
	return nil
}

// prepare builds the program and fetches the model, so that no timing includes either.
func (b *bench) prepare(ctx context.Context) error {
	if b.database == "" {
		b.database = filepath.Join(b.folder, "provd.db")
	}
	if b.program == "" {
		b.program = filepath.Join(b.folder, "provd.exe") // the name that every system can run
		if output, err := exec.CommandContext(ctx, "go", "build", "-o", b.program, "provd/cmd/provd").CombinedOutput(); err != nil {
			return fmt.Errorf("build provd: %w: run this in the checkout, or pass --provd\n%s", err, output)
		}
	}
	model, err := embedding.Load(ctx, embedding.Options{Dir: os.Getenv("PROVD_MODEL"), Download: true})
	if errors.Is(err, embedding.ErrUnavailable) {
		b.report("note", "%v", err)
		return nil
	} else if err != nil {
		return err
	}
	return model.Close()
}

func (b *bench) timeIngest(ctx context.Context, corpus string) error {
	cost, err := b.command(ctx, nil, "ingest", corpus)
	if err == nil {
		b.report("ingest", "%s", cost)
	}
	return err
}

func (b *bench) timeAudit(ctx context.Context) error {
	var lines bytes.Buffer
	for _, query := range b.queries {
		if err := json.NewEncoder(&lines).Encode(map[string]string{"id": query.ID, "text": query.Text, "prompt": query.Prompt}); err != nil {
			return err
		}
	}
	cost, err := b.command(ctx, lines.Bytes(), "audit", "-", "--out", filepath.Join(b.folder, "results.jsonl"))
	if err == nil {
		b.report("audit", "%d outputs, %.0f a second: %s", len(b.queries), float64(len(b.queries))/cost.wall.Seconds(), cost)
	}
	return err
}

// timeColdStart starts a process for each query. The page cache stays warm.
func (b *bench) timeColdStart(ctx context.Context) error {
	const runs = 21
	var times []time.Duration
	for _, query := range b.queries[:min(runs, len(b.queries))] {
		cost, err := b.command(ctx, []byte(query.Text), "attribute")
		if err != nil {
			return err
		}
		times = append(times, cost.wall)
	}
	b.report("cold attribute", "%s", spread(times))
	return nil
}

func (b *bench) report(measure, format string, args ...any) {
	fmt.Fprintf(b.out, "%-16s%s\n", measure, fmt.Sprintf(format, args...))
}

// spread describes at least one timing.
func spread(times []time.Duration) string {
	slices.Sort(times)
	percentile := func(percent int) time.Duration { return threeDigits(times[(len(times)*percent+99)/100-1]) }
	return fmt.Sprintf("median %v, 99th percentile %v, slowest %v, of %d", percentile(50), percentile(99), percentile(100), len(times))
}

func threeDigits(d time.Duration) time.Duration {
	unit := time.Nanosecond
	for d >= 1000*unit {
		unit *= 10
	}
	return d.Round(unit)
}
