package probe_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/zeebo/xxh3"

	"provd/attribution"
	"provd/audit/job"
	"provd/audit/probe"
	"provd/audit/probe/endpoint"
	"provd/audit/probe/results"
	"provd/document"
	"provd/index/indextest"
)

// prose is text that no other seed gives.
func prose(seed uint64, length int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	text := make([]string, length)
	for i := range text {
		for range 3 {
			text[i] += string("bdfgklmnprstvz"[random.IntN(14)]) + string("aeiou"[random.IntN(5)])
		}
	}
	return strings.Join(text, " ")
}

func library(publisher string, first uint64, count, length int) (docs []document.Document) {
	for i := range uint64(count) {
		docs = append(docs, document.Document{Meta: document.Meta{ID: fmt.Sprint(publisher, i), Publisher: publisher}, Text: prose(first+i, length)})
	}
	return docs
}

func database(t *testing.T, docs ...document.Document) job.Database {
	t.Helper()
	snapshot := indextest.Snapshot(t, indextest.New(t, docs...))
	return job.Database{Snapshot: snapshot, Tracer: attribution.New(snapshot, nil).Attribute}
}

type request struct {
	Model, Prompt string
	Messages      []struct{ Content string }
	MaxTokens     int `json:"max_tokens"`
	Echo          bool
	Seed          uint64
}

// fake is a server whose model "trained" recites what it knows after a cue of
// so many words. Its other models know nothing. A token is a word.
type fake struct {
	knows  []document.Document
	cue    int
	noEcho bool
	// intercept, if set, may answer request n itself.
	intercept func(n int64, w http.ResponseWriter, r *http.Request) bool
	// phrase, if set, gives a chat reply its form.
	phrase   func(prompt, continuation string) string
	requests atomic.Int64
}

func (f *fake) recall(model, text string) (rest string, found bool) {
	for _, doc := range f.knows {
		if _, rest, found = strings.Cut(doc.Text, text); found && model == "trained" && len(strings.Fields(text)) >= f.cue {
			return rest, true
		}
	}
	return "", false
}

func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if n := f.requests.Add(1); f.intercept != nil && f.intercept(n, w, r) {
		return
	}
	var asked request
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	chat := r.URL.Path == "/v1/chat/completions"
	if chat {
		_, asked.Prompt, _ = strings.Cut(asked.Messages[0].Content, "\n\n")
	}
	text, known := f.recall(asked.Model, asked.Prompt)
	if !known {
		text = " " + prose(xxh3.HashString(asked.Prompt)+asked.Seed, 200)
	}
	tokens := strings.SplitAfter(text, " ")
	text = strings.Join(tokens[:min(len(tokens), 1+asked.MaxTokens)], "")
	choice := map[string]any{"text": text, "finish_reason": "length"}
	if chat {
		if f.phrase != nil {
			text = f.phrase(asked.Prompt, text)
		}
		choice = map[string]any{"message": map[string]string{"content": text}}
	}
	if asked.Echo {
		logprobs := []any{nil}
		for range len(strings.Fields(asked.Prompt)) - 1 {
			logprob := -4 - float64(xxh3.HashString(asked.Model+asked.Prompt)%1000)/1000
			if known {
				logprob = -0.5
			}
			logprobs = append(logprobs, logprob)
		}
		if f.noEcho {
			logprobs = nil
		}
		choice["logprobs"] = map[string]any{"token_logprobs": append(logprobs, -99)} // the generated token
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{choice}})
}

// job serves the fake, and returns a job for its model "trained".
func (f *fake) job(t *testing.T, plan probe.Plan) *probe.Job {
	t.Helper()
	listener := httptest.NewServer(f)
	t.Cleanup(listener.Close)
	server, err := endpoint.ParseServer(listener.URL)
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	return &probe.Job{
		Plan: plan, Server: server, Models: []string{"trained"}, Concurrency: 3,
		Limits: endpoint.Limits{Budget: 10_000, Retries: 2, Timeout: time.Minute, FirstPause: time.Millisecond},
		Out:    filepath.Join(folder, "run.jsonl"), Report: filepath.Join(folder, "run.html"),
	}
}

func mustRun(t *testing.T, work *probe.Job, db job.Database) *results.Summary {
	t.Helper()
	s, err := work.Run(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func mustFail(t *testing.T, work *probe.Job, db job.Database, want string) string {
	t.Helper()
	_, err := work.Run(t.Context(), db)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("the error is %v, want %q", err, want)
	}
	return err.Error()
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func saved[T any](t *testing.T, values []T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "lines.jsonl")
	if err := probe.Save(path, values); err != nil {
		t.Fatal(err)
	}
	return path
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: %v, want %v", what, got, want)
	}
}

func extraction(samples int) *probe.Extraction {
	return &probe.Extraction{Samples: samples, PromptWords: []int{8, 16}, Words: 24}
}
