package api

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

const (
	// headerTimeout is far above what any real client needs.
	headerTimeout = 10 * time.Second
	// idleTimeout is longer than that of the usual load balancers, so that they close first.
	idleTimeout = 2 * time.Minute
	// stopGrace is how long requests get to finish; Kubernetes kills after 30 s.
	stopGrace = 25 * time.Second
)

// ErrNeedsKeys is the refusal to listen beyond loopback while anyone who asks is an admin.
var ErrNeedsKeys = errors.New("any address but loopback needs keys: make one with 'provd keys add'")

// Listen opens a TCP address, as host:port, for Serve.
func (s *Server) Listen(ctx context.Context, address string) (net.Listener, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	if !isLoopback(host) {
		keyed, err := s.hasKeys(ctx)
		if err != nil {
			return nil, err
		}
		if !keyed {
			return nil, fmt.Errorf("%s: %w", address, ErrNeedsKeys)
		}
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", address)
}

// Serve answers requests, over TLS if it is given a certificate, until ctx ends.
// It then takes no new ones, and returns when those in progress have ended.
func (s *Server) Serve(ctx context.Context, listener net.Listener, certificate *tls.Certificate) error {
	requests, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	server := &http.Server{
		Handler:           s,
		BaseContext:       func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: headerTimeout,
		// This bounds the draining of a body that is refused; the gate sets its own deadline.
		ReadTimeout: s.options.Limits.Timeout,
		IdleTimeout: idleTimeout,
		ErrorLog:    slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
	}
	failed := make(chan error, 1)
	go func() {
		if certificate == nil {
			failed <- server.Serve(listener)
			return
		}
		server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{*certificate}, MinVersion: tls.VersionTLS12}
		failed <- server.ServeTLS(listener, "", "")
	}()

	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(requests, stopGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		s.log.Warn("dropping the requests still in progress", "after", stopGrace)
		abandon()
		err = errors.Join(err, server.Close())
		s.awaitHandlers()
	}
	return err
}

// awaitHandlers returns once no request is past the gate, so that the database can be closed.
func (s *Server) awaitHandlers() {
	for _, inProgress := range []chan struct{}{s.requests, s.proxied} {
		for range cap(inProgress) {
			inProgress <- struct{}{}
		}
	}
}
