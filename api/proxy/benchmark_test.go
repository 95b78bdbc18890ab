package proxy_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"provd/api"
	"provd/api/proxy"
	"provd/attribution"
	"provd/index"
	"provd/index/indextest"
)

// BenchmarkFirstToken compares the wait for a stream's first token through a
// server's proxy, under the default policy, with that from the upstream itself.
func BenchmarkFirstToken(b *testing.B) {
	location, outputs := indextest.Measured(b)
	arrived := make(chan struct{}, 1)
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		streaming(chunks(contentChoice, "Well, ", 6)...)(w, r)
		<-arrived
		streaming(finished(chunks(contentChoice, string(text), 1000))...)(w, r)
	}))
	defer upstream.Close()
	proxied := httptest.NewServer(serverBefore(b, location, upstream.URL+"/v1"))
	defer proxied.Close()

	var direct, through []time.Duration
	for i := 0; b.Loop(); i++ {
		body := `{"stream":true,"messages":[{"role":"user","content":` + quoted(outputs[i%len(outputs)]) + `}]}`
		direct = append(direct, firstToken(b, upstream.URL, body, arrived))
		through = append(through, firstToken(b, proxied.URL, body, arrived))
	}
	slices.Sort(direct)
	slices.Sort(through)
	b.ReportMetric(0, "ns/op")
	for unit, percentile := range map[string]int{"median-µs-added": 50, "p99-µs-added": 99} {
		at := len(direct) * percentile / 100
		b.ReportMetric(float64((through[at] - direct[at]).Microseconds()), unit)
	}
}

// serverBefore returns a server whose proxy adds nothing to the database's ledger.
func serverBefore(b *testing.B, location, upstream string) *api.Server {
	server, err := api.Open(func(options index.Options) (index.Database, error) { return index.Open(b.Context(), location, options) }, api.Options{})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = server.Close() })
	base, _ := proxy.ParseUpstream(upstream)
	handler, err := proxy.New(b.Context(), proxy.Config{
		Upstream: base, Snapshot: server.Database().Snapshot,
		View: func(result attribution.Result) any { return result }, Record: func(context.Context, attribution.Result) {},
	})
	if err != nil {
		b.Fatal(err)
	}
	server.MountProxy(handler)
	return server
}

func firstToken(b *testing.B, url, body string, arrived chan<- struct{}) time.Duration {
	start := time.Now()
	response, err := http.Post(url+"/v1/chat/completions", "application/json", strings.NewReader(body))
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	line, _ := bufio.NewReader(response.Body).ReadString('\n')
	took := time.Since(start)
	if arrived <- struct{}{}; !strings.Contains(line, "Well") {
		b.Fatalf("the database must have no keys and no opt-outs; the answer starts %q", line)
	}
	_, _ = io.Copy(io.Discard, response.Body)
	return took
}
