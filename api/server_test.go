package api_test

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"provd/api"
	"provd/api/keys"
	"provd/document"
	"provd/index"
	"provd/index/indextest"
)

const (
	tides = "The harbour board resolved on Tuesday to dredge the eastern channel before the herring fleet returns, " +
		"after three trawlers grounded on the shifting bar within a single fortnight. Pilots blamed the winter gales " +
		"for moving the sandbank two cables northward, and asked that the leading lights be realigned at once. " +
		"Tenders close at Michaelmas, and the spoil will shore up the crumbling sea wall at Quillhaven."
	orchard = "Grafting a quince onto hawthorn stock succeeds only when the scion is cut in deep dormancy and kept damp " +
		"until the sap rises. Write to pomona@orchard.example.net for budwood, and bind every union with raffia " +
		"sealed under warm beeswax, loosening it at midsummer so that the swelling bark is never strangled."
)

func documents() []document.Document {
	return []document.Document{
		{Text: "🌊 Café notes. " + tides, Meta: document.Meta{
			ID: "news/1", URL: "https://harbour.example.org/dredging-zq7", Title: "Dredging Xylograph", Publisher: "Harbour Desk",
			License: "CC-BY-4.0", Tier: document.Attribution, File: "/srv/corpus/news.jsonl", Line: 1,
		}},
		{Text: orchard, Meta: document.Meta{
			ID: "quince", URL: "https://orchard.example.net/quince", Title: "Quince on hawthorn", Publisher: "Orchard Press",
			License: "All rights reserved", Tier: document.Reserved, File: "/srv/corpus/news.jsonl", Line: 2,
		}},
	}
}

// fixture is a server on a database of its own, called without a network.
type fixture struct {
	*api.Server
	t       *testing.T
	folder  string
	options api.Options
	log     lockedBuffer
}

func start(t *testing.T, limits api.Limits) *fixture {
	t.Helper()
	f := &fixture{t: t, folder: filepath.Join(t.TempDir(), "db")}
	f.options = api.Options{Limits: limits, Corpus: "tests", Scratch: index.Options{NoModel: true}, Version: "1", LogRequests: true, Log: slog.New(slog.NewTextHandler(&f.log, nil))}
	f.open()
	t.Cleanup(f.stop)
	indextest.Ingest(t, f.Database(), documents()...)
	return f
}

func (f *fixture) open() {
	f.Server = must(api.Open(func(options index.Options) (index.Database, error) {
		options.NoModel = true
		return index.Open(f.t.Context(), f.folder, options)
	}, f.options))
}

func (f *fixture) stop() {
	if f.Server != nil {
		if err := f.Close(); err != nil {
			f.t.Error(err)
		}
	}
	f.Server = nil
}

// key makes a key, a creator's for Orchard Press, and returns its token.
func (f *fixture) key(role keys.Role) string {
	key := keys.Key{Role: role}
	if role == keys.Creator {
		key.Publisher = "orchard  press"
	}
	return f.add(key)
}

func (f *fixture) add(key keys.Key) string {
	_, token, err := keys.NewRing(f.Database().State()).Add(f.t.Context(), key)
	if err != nil {
		f.t.Fatal(err)
	}
	return token
}

// request is a direct one from loopback. A body that is no string is sent as JSON.
func request(token, pattern string, body any) *http.Request {
	text, ok := body.(string)
	if !ok && body != nil {
		text = string(must(json.Marshal(body)))
	}
	method, path, _ := strings.Cut(pattern, " ")
	r := httptest.NewRequest(method, path, strings.NewReader(text))
	r.Host, r.RemoteAddr = "127.0.0.1:7700", "127.0.0.1:50000"
	if token != "" {
		r.Header.Set(api.KeyHeader, token)
	}
	return r
}

// expect makes a request and requires a status, and that an error is a problem.
func (f *fixture) expect(status int, r *http.Request) *httptest.ResponseRecorder {
	f.t.Helper()
	w := httptest.NewRecorder()
	f.ServeHTTP(w, r)
	if w.Code != status {
		f.t.Fatalf("%s %s: status %d, want %d: %s\n%s", r.Method, r.URL, w.Code, status, w.Body, &f.log)
	}
	if status >= http.StatusBadRequest {
		problem := decode[struct {
			Status        int
			Title, Detail string
		}](w)
		if w.Header().Get("Content-Type") != "application/problem+json" || problem.Status != status || problem.Title == "" || problem.Detail == "" {
			f.t.Fatalf("%s %s: not a problem: %v %s", r.Method, r.URL, w.Header(), w.Body)
		}
	}
	return w
}

func (f *fixture) ok(token, pattern string, body any) *httptest.ResponseRecorder {
	f.t.Helper()
	return f.expect(http.StatusOK, request(token, pattern, body))
}

type object = map[string]any

func decode[T any](w *httptest.ResponseRecorder) (value T) {
	if err := json.Unmarshal(w.Body.Bytes(), &value); err != nil {
		panic(err)
	}
	return value
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
