package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// samples is how many times a phase reports memory.
	samples = 10
	// writePause lets each round of writes be seen by queries before it is forgotten.
	writePause = 500 * time.Millisecond
	// A round adds one in roundStride of the next queries, roundDocuments in all.
	roundDocuments = 50
	roundStride    = 8
)

// target is a running server, with the counts of the current phase.
type target struct {
	url         string
	queries     [][]byte
	connections int
	client      *http.Client

	sent, traced, rounds, serverErrors, otherErrors atomic.Int64
}

type outcome struct {
	rate float64
	// cost is the server's CPU time for each output.
	cost time.Duration
	err  error
}

func newTarget(url string, queries [][]byte, connections int) *target {
	transport := &http.Transport{MaxIdleConnsPerHost: connections + 2}
	return &target{url: url, queries: queries, connections: connections, client: &http.Client{Transport: transport}}
}

// phase sends queries for a time, and prints what it sees.
func (t *target) phase(ctx context.Context, length time.Duration, writes bool) outcome {
	for _, count := range []*atomic.Int64{&t.traced, &t.rounds, &t.serverErrors, &t.otherErrors} {
		count.Store(0)
	}
	start, before := time.Now(), t.metrics()
	ctx, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	var readers, writer sync.WaitGroup
	for range t.connections {
		readers.Go(func() { t.read(ctx) })
	}
	if writes {
		writer.Go(func() {
			for ctx.Err() == nil {
				t.round(ctx)
			}
		})
	}
	fmt.Printf("%8s %10s %8s %8s %11s %7s %5s\n", "time", "outputs", "rss MB", "heap MB", "goroutines", "rounds", "5xx")
	for i := 1; i <= samples && ctx.Err() == nil; i++ {
		pause(ctx, time.Until(start.Add(length*time.Duration(i)/samples)))
		now := t.metrics()
		fmt.Printf("%8v %10d %8.0f %8.0f %11.0f %7d %5d\n", time.Since(start).Round(time.Second), t.traced.Load(),
			now["process_resident_memory_bytes"]/1e6, now["go_memstats_heap_inuse_bytes"]/1e6, now["go_goroutines"],
			t.rounds.Load(), t.serverErrors.Load())
	}
	readers.Wait()
	const cpu = "process_cpu_seconds_total"
	traced := float64(t.traced.Load())
	result := outcome{rate: traced / time.Since(start).Seconds(), cost: time.Duration((t.metrics()[cpu] - before[cpu]) / traced * 1e9)}
	writer.Wait()
	fmt.Printf("%.0f outputs/s, %v of CPU each; 5xx: %d; other failures: %d\n",
		result.rate, result.cost.Round(time.Microsecond), t.serverErrors.Load(), t.otherErrors.Load())
	if failed := t.serverErrors.Load() + t.otherErrors.Load(); failed > 0 {
		result.err = fmt.Errorf("%d requests failed", failed)
	}
	return result
}

func (t *target) nextQuery() []byte { return t.queries[t.sent.Add(1)%int64(len(t.queries))] }

func (t *target) read(ctx context.Context) {
	for ctx.Err() == nil {
		if t.post("/v1/attribute", t.nextQuery()) {
			t.traced.Add(1)
		}
	}
}

// round adds documents and forgets them. They are texts about to be asked
// about, so that queries hit documents as these come and go.
func (t *target) round(ctx context.Context) {
	domain := fmt.Sprintf("%d.load.example", time.Now().UnixNano())
	var documents []map[string]any
	for i := range int64(roundDocuments) {
		var query struct{ Text string }
		if json.Unmarshal(t.queries[(t.sent.Load()+i*roundStride)%int64(len(t.queries))], &query) == nil {
			documents = append(documents, map[string]any{"text": query.Text, "url": fmt.Sprintf("https://%s/%d", domain, i)})
		}
	}
	body, _ := json.Marshal(map[string]any{"documents": documents}) // strings always encode
	t.post("/v1/documents", body)
	pause(ctx, writePause)
	t.post("/v1/forget", fmt.Appendf(nil, `{"domains": [%q]}`, domain))
	t.rounds.Add(1)
}

// post reports whether a request succeeded, and counts it if not.
func (t *target) post(path string, body []byte) bool {
	response, err := t.client.Post(t.url+path, "application/json", bytes.NewReader(body))
	if err == nil {
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, response.Body)
	}
	switch {
	case err == nil && response.StatusCode == http.StatusOK:
		return true
	case err == nil && response.StatusCode >= http.StatusInternalServerError:
		t.serverErrors.Add(1)
	default:
		t.otherErrors.Add(1)
	}
	return false
}

// metrics returns the server's metrics by name.
func (t *target) metrics() map[string]float64 {
	values := map[string]float64{}
	response, err := t.client.Get(t.url + "/metrics")
	if err != nil {
		t.otherErrors.Add(1)
		return values
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.otherErrors.Add(1)
	}
	for line := range strings.Lines(string(page)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		values[name], _ = strconv.ParseFloat(value, 64)
	}
	return values
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}
