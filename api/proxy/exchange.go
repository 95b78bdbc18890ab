package proxy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"

	"provd/attribution"
	"provd/guard"
	"provd/index"
)

// maxResponseBytes bounds what one answer can make the proxy keep. The longest
// generations, with log probabilities, come to a fraction of it.
const maxResponseBytes = 256 << 20

// An exchange is one request with its answer.
type exchange struct {
	*Config
	ctx        context.Context
	snapshot   index.Snapshot
	attributor *attribution.Attributor
	// screen is nil if the policy forbids nothing in this corpus.
	screen *screen
	// route is chatRoute or responsesRoute, and "" if the answer is passed on unread.
	route  string
	body   []byte
	parsed *node
}

func (p *Proxy) begin(ctx context.Context) (*exchange, error) {
	snapshot, err := p.config.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	x := &exchange{Config: &p.config, ctx: ctx, snapshot: snapshot, attributor: attribution.New(snapshot, snapshot.Model())}
	g, err := guard.New(&x.Policy, guard.Corpus{Store: snapshot, Boilerplate: x.attributor.Boilerplate, OptOuts: snapshot.HasOptOuts()})
	if err != nil {
		snapshot.Release()
		return nil, err
	}
	if g.Blocks() {
		x.screen = newScreen(ctx, g)
	}
	return x, nil
}

func (x *exchange) rewrite(r *httputil.ProxyRequest, route string) {
	r.Out.URL = &url.URL{Path: route, RawQuery: r.Out.URL.RawQuery}
	r.SetURL(x.Upstream)
	r.Out.Header.Del("X-Provd-Key")
	r.Out.Header.Del("Accept-Encoding") // the transport then asks for gzip, and decodes it
	if x.screen != nil {
		r.Out.Header.Del("Upgrade")
	}
}

// answer replaces the body of the upstream's response with the cited and guarded one.
func (x *exchange) answer(response *http.Response) error {
	for name := range response.Header {
		if strings.HasPrefix(name, "Access-Control-") { // the upstream may not open provd to other origins
			response.Header.Del(name)
		}
	}
	succeeded := response.StatusCode/100 == 2
	switch {
	case x.route == "" || x.screen == nil && !succeeded:
		return nil
	case x.screen != nil && (response.StatusCode/100 == 3 || response.Header.Get("Content-Encoding") != ""):
		return fmt.Errorf("%w: the answer is a redirect, or in an unknown encoding", errGuard)
	}
	upstream := http.MaxBytesReader(nil, response.Body, maxResponseBytes)
	if succeeded && strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), "text/event-stream") {
		response.Body, response.ContentLength = x.newRelay(upstream), -1
		response.Header.Del("Content-Length")
		response.Header.Set("X-Accel-Buffering", "no")
		return nil
	}
	body, err := io.ReadAll(upstream)
	if err != nil {
		return err
	}
	if body, err = x.edit(body, succeeded); err != nil {
		return err
	}
	_ = upstream.Close() // it has been read to its end
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	response.Header.Set("Content-Length", strconv.Itoa(len(body)))
	return nil
}

// edit guards and cites an answer that is not streamed. An error may quote the
// output, so it is guarded too.
func (x *exchange) edit(body []byte, succeeded bool) ([]byte, error) {
	answer := parse(body)
	switch {
	case answer == nil && x.screen == nil:
		return body, nil
	case !succeeded && answer == nil:
		return []byte(x.screen.filter(string(body), false).text), x.screen.err
	case !succeeded:
		x.screen.whole(answer)
		return answer.appendTo(nil), x.screen.err
	case answer == nil:
		return nil, fmt.Errorf("%w: the answer is not JSON", errGuard)
	}
	guardAnswer, citeAnswer := guardCompletion, x.citeCompletion
	if x.route == responsesRoute {
		guardAnswer, citeAnswer = guardResponse, x.newResponseCiter().citeResponse
	}
	if x.screen != nil {
		if guardAnswer(x.screen, answer); x.screen.err != nil {
			return nil, x.screen.err
		}
	}
	citeAnswer(answer)
	return answer.appendTo(nil), nil
}

// explain logs a failure, and returns what the client is told of it.
func (x *exchange) explain(err error) (code, message string) {
	code, message = "upstream_failed", "provd got no whole answer from the upstream"
	if errors.Is(err, errGuard) {
		code, message = "guard_failed", "provd's copy guard could not check the answer"
	}
	if x.ctx.Err() == nil {
		x.Log.Error("proxy: "+message, "error", err)
	}
	return code, message
}

func (x *exchange) fail(w http.ResponseWriter, _ *http.Request, err error) {
	code, message := x.explain(err)
	writeProblem(w, http.StatusBadGateway, code, message)
}

// writeProblem sends an RFC 9457 problem that OpenAI's clients can read too.
func writeProblem(w http.ResponseWriter, status int, code, message string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	problem := object("title", http.StatusText(status), "status", status, "detail", message, "error", errorObject(code, message))
	_, _ = w.Write(problem.appendTo(nil)) // a client that has gone cannot be told
}

func errorObject(code, message string) *node {
	return object("message", message, "type", "provd_error", "param", literal("null"), "code", code)
}
