package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"path"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"provd/api"
	"provd/index"
)

func serveCommand() *cli.Command {
	return &cli.Command{
		Name:  "serve",
		Usage: "serve the HTTP API, the web page and the citing proxy",
		Description: describe("A missing database starts empty, and every other command still works on it.\n"+
			"Until a key exists, direct requests from this machine are an admin's and no\n"+
			"others are served. The API is described at /docs.",
			"provd serve",
			"provd serve --upstream http://127.0.0.1:8080/v1 --policy policy.yaml",
			"provd serve --addr :7700 --tls-cert cert.pem --tls-key key.pem"),
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "addr", Value: "127.0.0.1:7700", Usage: "listen on `HOST:PORT`; any but loopback needs keys"},
			&cli.StringFlag{Name: "name", Usage: "the `NAME` by which callers know the corpus", DefaultText: "the database's"},
			&cli.StringFlag{Name: "tls-cert", Usage: "serve HTTPS with the certificate chain in this PEM `FILE`"},
			&cli.StringFlag{Name: "tls-key", Usage: "the certificate's private key, in this PEM `FILE`"},
			&cli.Float64Flag{Name: "rate", Value: api.DefaultRate, Usage: "allow each reader's or creator's key `N` requests a second"},
			&cli.IntFlag{Name: "max-concurrent", Value: api.DefaultConcurrency, Usage: "refuse more than `N` requests at once"},
			&cli.Float64Flag{Name: "max-body", Value: api.DefaultBodyBytes >> 20, Usage: "refuse a body of more than `N` MiB"},
			&cli.Float64Flag{Name: "max-upload", Value: api.DefaultUploadBytes >> 20, Usage: "refuse documents or an audit job of more than `N` MiB"},
			&cli.DurationFlag{Name: "timeout", Value: api.DefaultTimeout, Usage: "give up on a request after this `TIME`"},
			&cli.BoolFlag{Name: "log-requests", Usage: "log each request's route, status, time and key id"},
		}, proxyFlags()...),
		Before: noArguments,
		Action: runServe,
	}
}

func runServe(c *cli.Context) (err error) {
	options, err := serverOptions(c)
	if err != nil {
		return err
	}
	certificate, err := certificateOf(c)
	if err != nil {
		return err
	}
	proxied, err := proxyConfig(c)
	if err != nil {
		return err
	}
	server, err := api.Open(func(options index.Options) (index.Database, error) { return openDatabase(c, options) }, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	if proxied != nil {
		proxied.Log = options.Log
		if err := mountProxy(c.Context, server, proxied); err != nil {
			return err
		}
	}

	listener, err := server.Listen(c.Context, c.String("addr"))
	if errors.Is(err, api.ErrNeedsKeys) {
		return usagef("%w", err)
	} else if err != nil {
		return err
	}
	scheme := "https"
	if certificate == nil {
		scheme = "http"
		if address, ok := listener.Addr().(*net.TCPAddr); ok && !address.IP.IsLoopback() {
			stderr(c).Printf("Without --tls-cert, keys and texts cross the network in the clear.\n")
		}
	}
	stderr(c).Printf("Serving %s at %s://%s (the API is described at /docs)\n", options.Corpus, scheme, listener.Addr().String())
	return server.Serve(c.Context, listener, certificate)
}

func serverOptions(c *cli.Context) (api.Options, error) {
	if _, _, err := net.SplitHostPort(c.String("addr")); err != nil {
		return api.Options{}, usagef("--addr is %q: give a host and a port, such as 127.0.0.1:7700", c.String("addr"))
	}
	for _, name := range []string{"rate", "max-concurrent", "max-body", "max-upload"} {
		if value := c.Float64(name); !(value > 0 && value <= math.MaxInt32) {
			return api.Options{}, usagef("--%s is %v: give a number from above 0 to %d", name, value, math.MaxInt32)
		}
	}
	if c.Duration("timeout") <= 0 {
		return api.Options{}, usagef("--timeout must be above 0, such as 30s")
	}
	bytes := func(name string) int64 { return int64(math.Ceil(c.Float64(name) * (1 << 20))) }
	return api.Options{
		Limits: api.Limits{
			BodyBytes: bytes("max-body"), UploadBytes: bytes("max-upload"),
			Timeout: c.Duration("timeout"), Concurrency: c.Int("max-concurrent"), Rate: c.Float64("rate"),
		},
		Version: currentVersion(), Corpus: corpusName(c), Scratch: indexOptions(c, index.Options{}),
		Log: slog.New(slog.NewTextHandler(stderr(c), nil)), LogRequests: c.Bool("log-requests"),
	}, nil
}

// corpusName is shown to every caller, so by default it leaves out the
// database's folder, or its hosts and credentials.
func corpusName(c *cli.Context) string {
	if c.String("name") != "" {
		return c.String("name")
	}
	location, _, _ := strings.Cut(databaseLocation(c), "?")
	return path.Base(filepath.ToSlash(location))
}

// certificateOf returns nil if none is asked for.
func certificateOf(c *cli.Context) (*tls.Certificate, error) {
	if !c.IsSet("tls-cert") && !c.IsSet("tls-key") {
		return nil, nil
	}
	if c.String("tls-cert") == "" || c.String("tls-key") == "" {
		return nil, usagef("--tls-cert and --tls-key each need a file")
	}
	certificate, err := tls.LoadX509KeyPair(c.String("tls-cert"), c.String("tls-key"))
	if err != nil {
		return nil, fmt.Errorf("%s and %s: %w", c.String("tls-cert"), c.String("tls-key"), err)
	}
	return &certificate, nil
}
