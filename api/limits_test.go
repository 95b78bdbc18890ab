package api_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"provd/api"
	"provd/api/keys"
)

func TestRateIsLimitedForEachKey(t *testing.T) {
	f := start(t, api.Limits{Rate: 0.001})
	first, second, auditor := f.key(keys.Reader), f.key(keys.Reader), f.key(keys.Auditor)
	own := f.add(keys.Key{Role: keys.Reader, Rate: 1000})
	f.ok(first, "GET /v1/me", nil)
	if retry := f.expect(http.StatusTooManyRequests, request(first, "GET /v1/me", nil)).Header().Get("Retry-After"); len(retry) < len("999") {
		t.Errorf("Retry-After: %q", retry)
	}
	for _, token := range []string{second, auditor, auditor, own, own} {
		f.ok(token, "GET /v1/me", nil)
	}
}

func TestBodyIsLimited(t *testing.T) {
	f := start(t, api.Limits{BodyBytes: 100, UploadBytes: 1000})
	f.expect(http.StatusRequestEntityTooLarge, request("", "POST /v1/attribute", object{"text": tides}))
	undeclared := request("", "POST /v1/attribute", object{"text": tides})
	undeclared.ContentLength = -1
	f.expect(http.StatusRequestEntityTooLarge, undeclared)
	f.ok("", "POST /v1/upload?name=a.txt", tides)
	f.expect(http.StatusRequestEntityTooLarge, request("", "POST /v1/upload?name=a.txt", strings.Repeat(tides, 3)))
}

// serve runs the server on loopback until stop, which returns the end of Serve.
func (f *fixture) serve(certificate *tls.Certificate) (address string, stop func() <-chan error) {
	ctx, cancel := context.WithCancel(f.t.Context())
	listener, ended := must(f.Listen(ctx, "127.0.0.1:0")), make(chan error, 1)
	go func() { ended <- f.Serve(ctx, listener, certificate) }()
	return listener.Addr().String(), func() <-chan error { cancel(); return ended }
}

func TestConcurrencyIsLimitedAndAStopIsGraceful(t *testing.T) {
	f := start(t, api.Limits{Concurrency: 1})
	entered, release := make(chan struct{}), make(chan struct{})
	f.MountProxy(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		close(entered)
		<-release
		fmt.Fprint(w, "whole ", r.Context().Err())
	}))
	borrowed := httptest.NewTLSServer(nil)
	defer borrowed.Close()
	address, stop := f.serve(&borrowed.TLS.Certificates[0])
	answer := make(chan string)
	go func() {
		response, err := borrowed.Client().Get("https://" + address + "/v1/models")
		if err != nil {
			answer <- err.Error()
			return
		}
		defer response.Body.Close()
		answer <- string(must(io.ReadAll(response.Body)))
	}()
	<-entered
	f.expect(http.StatusTooManyRequests, request("", "GET /v1/models", nil))
	f.ok("", "GET /v1/me", nil)
	ended := stop()
	close(release)
	if got, err := <-answer, <-ended; got != "whole <nil>" || err != nil {
		t.Errorf("answer %q, and Serve returned %v", got, err)
	}
}

func TestASlowBodyIsDroppedButNotASlowAnswer(t *testing.T) {
	const timeout = 100 * time.Millisecond
	f := start(t, api.Limits{Timeout: timeout})
	f.MountProxy(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(3 * timeout)
		fmt.Fprint(w, "late ", r.Context().Err())
	}))
	address, stop := f.serve(nil)
	defer func() {
		if err := <-stop(); err != nil {
			t.Error(err)
		}
	}()
	for sent, want := range map[string]string{
		"POST /v1/attribute HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{":                       "408 Request Timeout",
		"GET /v1/models HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n":                            "late <nil>",
		"POST /v1/responses HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: 2\r\n\r\n{}": "late <nil>",
	} {
		connection := must(net.Dial("tcp", address))
		must(io.WriteString(connection, sent))
		if got := string(must(io.ReadAll(connection))); !strings.Contains(got, want) {
			t.Errorf("%q gave %q", sent, got)
		}
		connection.Close()
	}
}

func TestLogsAndMetricsHoldNoUserText(t *testing.T) {
	f := start(t, api.Limits{})
	f.MountProxy(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { panic(r.URL.Path) }))
	token := f.key(keys.Admin)
	f.ok(token, "POST /v1/attribute", object{"text": "confidential " + tides, "id": "confidential"})
	f.ok(token, "GET /v1/documents?q=confidential", nil)
	f.expect(http.StatusNotFound, request(token, "GET /v1/documents/confidential", nil))
	f.expect(http.StatusNotFound, request(token, "GET /confidential", nil))
	f.expect(http.StatusInternalServerError, request(token, "GET /v1/confidential", nil))
	refusal := f.expect(http.StatusUnprocessableEntity, request(token, "POST /v1/attribute", object{"prompt": "confidential"}))

	all := f.ok(token, "GET /metrics", nil).Body.String() + f.log.String() + refusal.Body.String()
	for _, want := range []string{`provd_requests_total{route="POST /v1/attribute",status="200"} 1`, "provd_documents 2", "status=404", "msg=panic"} {
		if !strings.Contains(all, want) {
			t.Errorf("no %s in %s", want, all)
		}
	}
	if strings.Contains(all, "confidential") || strings.Contains(all, token) {
		t.Errorf("user text or a token in %s", all)
	}
}
