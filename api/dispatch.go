package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path"
	"runtime/debug"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"provd/api/keys"
)

// MountProxy gives a handler every path under /v1/ that is not provd's own. It
// gets the requests of readers and above, within their rate and the body limit,
// without KeyHeader and with no limit on time. Call it before serving.
func (s *Server) MountProxy(handler http.Handler) {
	s.proxy = s.gate(access{role: keys.Reader, untimed: true, proxied: true}, handler)
}

// handle adds a route that is not part of the OpenAPI document, such as a page.
func (s *Server) handle(pattern string, allowed access, handler http.Handler) {
	s.mux.Handle(pattern, s.gate(allowed, handler))
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	route, handler := s.route(r)
	response := &exchange{ResponseWriter: w, patience: s.options.Limits.Timeout}
	defer s.finish(response, route, time.Now())

	header := w.Header()
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-store")
	header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
	handler.ServeHTTP(response, r.WithContext(context.WithValue(r.Context(), exchangeKey{}, response)))
}

// route returns a request's handler, and a name for it that holds nothing the client wrote.
func (s *Server) route(r *http.Request) (string, http.Handler) {
	if _, pattern := s.mux.Handler(r); pattern != "" {
		return pattern, s.mux
	}
	refusal := error(huma.Error404NotFound("there is no such route: see /docs"))
	if allow := s.methodsOf(r); allow != "" {
		refusal = huma.ErrorWithHeaders(huma.Error405MethodNotAllowed("this route takes "+allow), http.Header{"Allow": {allow}})
	} else if s.proxy != nil && strings.HasPrefix(r.URL.Path, "/v1/") && path.Clean(r.URL.Path) == strings.TrimSuffix(r.URL.Path, "/") && !s.ownsFamily(r) {
		return "proxy", s.proxy
	}
	return "unknown", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.fail(w, r, refusal) })
}

// ownsFamily reports whether a path starts as one of provd's does, so that a
// mistyped one does not send its body upstream.
func (s *Server) ownsFamily(r *http.Request) bool {
	family, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/v1/"), "/")
	return s.openAPI.OpenAPI().Paths["/v1/"+family] != nil
}

func (s *Server) methodsOf(r *http.Request) string {
	var methods []string
	for _, method := range []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodDelete} {
		if _, pattern := s.mux.Handler(&http.Request{Method: method, URL: r.URL, Host: r.Host}); pattern != "" {
			methods = append(methods, method)
		}
	}
	return strings.Join(methods, ", ")
}

// finish is deferred: it counts and logs a request, and turns a panic into an error.
func (s *Server) finish(response *exchange, route string, start time.Time) {
	cause := recover()
	aborted := cause != nil && response.status != 0
	if cause != nil && cause != http.ErrAbortHandler { //nolint:errorlint // the value of a panic is never wrapped
		// The value itself could quote the request.
		s.log.Error("panic", "route", route, "type", fmt.Sprintf("%T", cause), "stack", string(debug.Stack()))
	}
	if cause != nil && !aborted {
		writeProblem(response, errInternal())
	}
	status, took := cmp.Or(response.status, http.StatusOK), time.Since(start)
	s.metrics.observe(route, status, took)
	if s.options.LogRequests {
		s.log.Info("request", "route", route, "status", status, "took", took, "key", response.keyID)
	}
	if aborted {
		// Breaking the connection keeps half an answer from passing for a whole one.
		panic(http.ErrAbortHandler)
	}
}

// exchange is a response being written. It drops a client that stops reading.
type exchange struct {
	http.ResponseWriter
	patience time.Duration
	status   int
	keyID    string
}

type exchangeKey struct{}

func noteCaller(ctx context.Context, caller *keys.Key) {
	if response, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		response.keyID = caller.ID
	}
}

func (e *exchange) WriteHeader(status int) {
	if e.status < http.StatusOK {
		e.status = status
	}
	e.ResponseWriter.WriteHeader(status)
}

// Write sets a deadline only while it runs: HTTP/2 would otherwise end a stream
// whose upstream is merely slow.
func (e *exchange) Write(data []byte) (int, error) {
	e.status = max(e.status, http.StatusOK)
	defer e.hurry()()
	return e.ResponseWriter.Write(data)
}

func (e *exchange) Flush() {
	defer e.hurry()()
	// A failure shows in the next Write.
	_ = http.NewResponseController(e.ResponseWriter).Flush()
}

func (e *exchange) hurry() (relax func()) {
	control := http.NewResponseController(e.ResponseWriter)
	_ = control.SetWriteDeadline(time.Now().Add(e.patience))
	return func() { _ = control.SetWriteDeadline(time.Time{}) }
}

// Unwrap serves http.ResponseController.
func (e *exchange) Unwrap() http.ResponseWriter { return e.ResponseWriter }
