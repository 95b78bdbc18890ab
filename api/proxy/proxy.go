// Package proxy stands between a client and an OpenAI-compatible server. It cites
// the sources of chat completions and responses, and keeps forbidden runs out of
// them. Keys and limits are the business of whoever mounts it. It may import cite,
// guard, attribution, index and the leaf packages.
package proxy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path"
	"strings"

	"provd/attribution"
	"provd/guard"
	"provd/index"
)

// Config is what a Proxy needs.
type Config struct {
	// Upstream is the server's base URL, as ParseUpstream returns it.
	Upstream *url.URL
	// Snapshot gives the corpus against which one request is answered.
	Snapshot func(context.Context) (index.Snapshot, error)
	// View gives a result as the client may see it, ready for encoding/json.
	View func(attribution.Result) any
	// Record is told the result of each text that was sent.
	Record func(context.Context, attribution.Result)
	Policy guard.Policy
	// Footnotes appends the sources to the text, in place of annotations.
	Footnotes bool
	// Log is told of failures, never of a prompt or an output. Nil means slog.Default.
	Log *slog.Logger
}

// A Proxy is the http.Handler for the upstream's routes under /v1/.
type Proxy struct {
	config    Config
	transport *http.Transport
}

// idleConnections keeps a busy proxy from paying a handshake before each first token.
const idleConnections = 256

// ParseUpstream checks a base URL, such as https://api.example.org/v1.
func ParseUpstream(base string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimRight(base, "/"))
	switch {
	case err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return nil, errors.New("not an http or https URL, such as http://127.0.0.1:8080/v1")
	case parsed.User != nil:
		return nil, errors.New("leave out the user and password: each client's Authorization header goes upstream")
	case parsed.Path == "" || strings.HasSuffix(parsed.Path, chatRoute) || strings.HasSuffix(parsed.Path, responsesRoute):
		return nil, errors.New("give the base URL, which usually ends in /v1")
	}
	return parsed, nil
}

// New returns a proxy, or an error if the database cannot enforce the policy.
func New(ctx context.Context, config Config) (*Proxy, error) {
	config.Log = cmp.Or(config.Log, slog.Default())
	p := &Proxy{config: config, transport: http.DefaultTransport.(*http.Transport).Clone()}
	p.transport.MaxIdleConns, p.transport.MaxIdleConnsPerHost = idleConnections, idleConnections
	x, err := p.begin(ctx)
	if err != nil {
		return nil, err
	}
	x.snapshot.Release()
	return p, nil
}

// The routes whose text the proxy can read, under the base URL.
const (
	chatRoute      = "/chat/completions"
	responsesRoute = "/responses"
)

// ServeHTTP implements http.Handler.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	route, underBase := strings.CutPrefix(r.URL.Path, "/v1")
	if !underBase || !strings.HasPrefix(route, "/") || path.Clean(route) != route || strings.ContainsAny(route, `\;`) {
		writeProblem(w, http.StatusNotFound, "unknown_route", "no such route")
		return
	}
	x, err := p.begin(r.Context())
	if err != nil {
		p.config.Log.Error("proxy: opening the corpus", "error", err)
		writeProblem(w, http.StatusServiceUnavailable, "corpus_unavailable", "provd cannot read its database")
		return
	}
	defer x.snapshot.Release()

	if r.Method == http.MethodPost && (route == chatRoute || route == responsesRoute) {
		x.route = route
		if x.body, err = io.ReadAll(r.Body); err != nil {
			writeProblem(w, http.StatusBadRequest, "unreadable_request", "the request's body could not be read")
			return
		}
		r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(x.body)), int64(len(x.body)), nil
	}
	if reason := x.refusal(r.Method, route); reason != "" {
		writeProblem(w, http.StatusForbidden, "unguarded_route", "the copy guard cannot read "+reason+", so it is refused")
		return
	}
	relay := httputil.ReverseProxy{
		Transport:      p.transport,
		Rewrite:        func(out *httputil.ProxyRequest) { x.rewrite(out, route) },
		ModifyResponse: x.answer,
		ErrorHandler:   x.fail,
		ErrorLog:       slog.NewLogLogger(p.config.Log.Handler(), slog.LevelDebug),
	}
	relay.ServeHTTP(w, r)
}
