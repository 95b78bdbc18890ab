// Command load measures a server under load. On a copy of a database it times
// "provd audit", starts "provd serve" on loopback, and sends it the same outputs
// from many connections: first alone, then during ingest and forget. It fails if
// any request does. It imports nothing else of provd.
package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"time"
)

type settings struct {
	provd, db, queries string
	connections        int
	reading, writing   time.Duration
}

func main() {
	var s settings
	flag.StringVar(&s.provd, "provd", "provd", "the `binary` to measure")
	flag.StringVar(&s.db, "db", "provd.db", "the database's `folder`, which is copied and left as it is")
	flag.StringVar(&s.queries, "queries", "examples/log.jsonl", "a JSON Lines `file` of {\"text\", \"prompt\"}")
	flag.IntVar(&s.connections, "connections", 64, "requests in progress at once")
	flag.DurationVar(&s.reading, "reading", 30*time.Second, "how long to run without writes")
	flag.DurationVar(&s.writing, "writing", 10*time.Minute, "how long to run during ingest and forget")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, s)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, s settings) (err error) {
	data, err := os.ReadFile(s.queries)
	if err != nil {
		return err
	}
	queries := bytes.Split(bytes.TrimSpace(data), []byte("\n"))
	folder, err := os.MkdirTemp("", "provd-load-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	db := filepath.Join(folder, "db")
	if _, err := s.command(ctx, "backup", db, "--db", s.db); err != nil {
		return err
	}

	start := time.Now()
	auditCPU, err := s.command(ctx, "audit", s.queries, "--out", filepath.Join(folder, "results.jsonl"), "--db", db)
	if err != nil {
		return err
	}
	auditRate, auditCost := float64(len(queries))/time.Since(start).Seconds(), auditCPU/time.Duration(len(queries))
	fmt.Printf("audit: %.0f outputs/s, %v of CPU each\n", auditRate, auditCost.Round(time.Microsecond))

	url, stop, err := s.serve(ctx, db)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stop()) }()
	target := newTarget(url, queries, s.connections)
	target.round(ctx) // the first write to a backup rebuilds its catalog

	fmt.Printf("\n%d connections, no writes\n", s.connections)
	alone := target.phase(ctx, s.reading, false)
	fmt.Printf("%.0f%% of audit's throughput (%.0f%% by CPU time, which leaves out this client)\n",
		100*alone.rate/auditRate, 100*float64(auditCost)/float64(alone.cost))
	fmt.Printf("\n%d connections, during ingest and forget\n", s.connections)
	return errors.Join(alone.err, target.phase(ctx, s.writing, true).err)
}

// command runs provd, and returns the CPU time it took.
func (s *settings) command(ctx context.Context, args ...string) (time.Duration, error) {
	command := exec.CommandContext(ctx, s.provd, args...)
	if output, err := command.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("provd %s: %w\n%s", args[0], err, output)
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime(), nil
}

// serve starts a server on a free port of loopback.
func (s *settings) serve(ctx context.Context, db string) (url string, stop func() error, err error) {
	server := exec.CommandContext(context.WithoutCancel(ctx), s.provd, "serve", "--addr", "127.0.0.1:0", "--db", db)
	messages, w := io.Pipe()
	server.Stderr = w
	if err := server.Start(); err != nil {
		return "", nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- errors.Join(server.Wait(), w.Close()) }()
	stop = func() error {
		if server.Process.Signal(os.Interrupt) != nil {
			_ = server.Process.Kill() // Windows has no such signal
		}
		return <-ended
	}

	address := regexp.MustCompile(`http://127\.0\.0\.1:[0-9]+`)
	for reader := bufio.NewReader(messages); url == ""; {
		line, err := reader.ReadString('\n')
		if err != nil {
			return "", nil, errors.Join(errors.New("provd serve ended"), stop())
		}
		fmt.Fprint(os.Stderr, line)
		if url = address.FindString(line); url != "" {
			go func() { _, _ = io.Copy(os.Stderr, reader) }()
		}
	}
	return url, stop, nil
}
