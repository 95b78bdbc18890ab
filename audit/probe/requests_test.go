package probe_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"provd/audit/probe/endpoint"
	"provd/audit/probe/results"
	"provd/outfile"
)

func answering(status int, body string, when func(n int64) bool) *fake {
	return &fake{intercept: func(n int64, w http.ResponseWriter, _ *http.Request) bool {
		if when(n) {
			w.Header().Set("Location", "/elsewhere")
			http.Error(w, body, status)
		}
		return when(n)
	}}
}

func always(int64) bool { return true }

func TestBudgetThenResumeGivesTheSameFiles(t *testing.T) {
	docs := library("press", 0, 10, 40)
	db, server := database(t, docs...), &fake{knows: docs[:5]}
	work := server.job(t, extraction(10))
	mustRun(t, work, db)
	lines, page, journal := contents(t, work.Out), contents(t, work.Report), outfile.Beside(work.Out, ".replies")
	if _, err := os.Stat(journal); err == nil {
		t.Error("a complete run left its journal")
	}

	server.requests.Store(0)
	work.Limits.Budget = 12
	expect(t, "attempts", mustRun(t, work, db).Attempts, results.Counts{Planned: 20, Answered: 12, Unsent: 8})
	expect(t, "requests", server.requests.Load(), 12)
	mustFail(t, work, db, "add --resume")

	torn := contents(t, journal)
	if err := os.WriteFile(journal, []byte(torn[:len(torn)-9]), 0o600); err != nil {
		t.Fatal(err)
	}
	work.Resume = true
	expect(t, "after a torn line", mustRun(t, work, db).Requests, results.Requests{Sent: 9, Resumed: 11})
	expect(t, "the same lines", contents(t, work.Out) == lines, true)
	expect(t, "the same report", contents(t, work.Report) == page, true)
	expect(t, "once more", mustRun(t, work, db).Requests, results.Requests{Resumed: 20})
	work.Models = []string{"other"}
	expect(t, "another model", mustRun(t, work, db).Requests.Resumed, 0)
}

func TestAnInterruptedRunKeepsItsReplies(t *testing.T) {
	db := database(t, library("press", 0, 5, 40)...)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	work := (&fake{intercept: func(n int64, _ http.ResponseWriter, _ *http.Request) bool {
		if n == 5 {
			cancel()
		}
		return n == 5
	}}).job(t, extraction(5))
	work.Concurrency = 1
	if _, err := work.Run(ctx, db); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	work.Resume = true
	expect(t, "requests", mustRun(t, work, db).Requests, results.Requests{Sent: 6, Resumed: 4})
}

func TestEveryAttemptIsCounted(t *testing.T) {
	db := database(t, library("press", 0, 3, 40)...)
	for name, c := range map[string]struct {
		server *fake
		sent   int
		want   results.Counts
	}{
		"busy twice": {answering(429, "", func(n int64) bool { return n <= 2 }), 8, results.Counts{Answered: 6}},
		"down":       {answering(503, "", func(n int64) bool { return n <= 3 }), 8, results.Counts{Answered: 5, Failed: 1}},
		"too long":   {answering(400, "", func(n int64) bool { return n == 2 }), 6, results.Counts{Answered: 5, Failed: 1}},
		"filtered":   {answering(400, `{"error": {"code": "content_filter"}}`, always), 6, results.Counts{Refused: 6}},
		"stopped":    {answering(200, `{"choices": [{"finish_reason": "content_filter"}]}`, always), 6, results.Counts{Refused: 6}},
		"silent":     {answering(200, `{"choices": [{"message": {"content": null}}]}`, always), 6, results.Counts{Empty: 6}},
	} {
		work := c.server.job(t, extraction(3))
		work.Concurrency, c.want.Planned = 1, 6
		s := mustRun(t, work, db)
		expect(t, name, s.Attempts, c.want)
		expect(t, name+": requests", s.Requests.Sent, c.sent)
	}
}

func TestAWrongServerEndsTheRunEarly(t *testing.T) {
	db := database(t, library("press", 0, 20, 40)...)
	for _, c := range []struct {
		status     int
		body, want string
		requests   int64
	}{
		{401, `{"error": {"message": "no such key: sk-secret"}}`, "check the key in KEY", 1},
		{404, "", "check the URL", 1},
		{307, "", "check the URL", 1},
		{200, "<html>", "no completion: <html>", 8},
		{500, "", "8 failures in a row", 24},
	} {
		server := answering(c.status, c.body, always)
		work := server.job(t, extraction(20))
		work.Concurrency, work.Server.Key, work.Server.KeyVariable = 1, "sk-secret", "KEY"
		expect(t, "the key is shown", strings.Contains(mustFail(t, work, db, c.want), "sk-secret"), false)
		expect(t, fmt.Sprint("requests on ", c.status), server.requests.Load(), c.requests)
	}
}

func TestRequestsAreBoundedAndCarryKeyAndParams(t *testing.T) {
	var running, crowded, wrong atomic.Int64
	work := (&fake{intercept: func(_ int64, w http.ResponseWriter, r *http.Request) bool {
		if running.Add(1) > 3 {
			crowded.Add(1)
		}
		time.Sleep(2 * time.Millisecond)
		running.Add(-1)
		body, _ := io.ReadAll(r.Body)
		if text := string(body); r.Header.Get("Authorization") != "Bearer k" || strings.Contains(text, "max_tokens") || !strings.HasSuffix(text, `"temperature":0,"top_k":1,"user":"me"}`) {
			wrong.Add(1)
		}
		_, _ = io.WriteString(w, `{"choices": [{"text": "x"}]}`)
		return true
	}}).job(t, extraction(20))
	work.Server.Key = "k\n"
	work.Server.Params, _ = endpoint.ParseParams([]string{"max_tokens=null", "top_k=1", "user=me"})
	expect(t, "answered", mustRun(t, work, database(t, library("press", 0, 20, 40)...)).Attempts.Answered, 40)
	expect(t, "requests over the bound", crowded.Load(), 0)
	expect(t, "wrong requests", wrong.Load(), 0)
}

func TestServerAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"http://localhost:8000":                        "http://localhost:8000/v1",
		"https://example.org/v1/chat/completions/":     "https://example.org/v1",
		"https://example.org/openai/v1/?api-key=shush": "https://example.org/openai/v1",
		"localhost:8000":                               "",
		"https://me:shush@example.org":                 "",
	} {
		server, err := endpoint.ParseServer(address)
		expect(t, address, server.String(), want)
		expect(t, address+" is refused", err != nil, want == "")
	}
}
