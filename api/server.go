// Package api is the HTTP API: a thin skin on an index.Database, behind keys,
// roles and limits. No request makes it read a local path or fetch a URL. It may
// import every package of provd but cmd/provd.
package api

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"provd/api/jobs"
	"provd/api/keys"
	"provd/api/ledger"
	"provd/document"
	"provd/index"
)

// Options configures a Server. The zero value has the defaults.
type Options struct {
	Limits Limits
	// Version is provd's, and Corpus the name by which callers know the database.
	Version, Corpus string
	// Log never receives a text, a URL's path or query, or a token. If nil, nothing is logged.
	Log *slog.Logger
	// LogRequests logs every request, and not only failures of the server.
	LogRequests bool
	// Scratch opens the throwaway database of a caller's own files.
	Scratch index.Options
}

// Server is an http.Handler for one database.
type Server struct {
	db      index.Database
	options Options
	log     *slog.Logger

	keys   *keys.Ring
	ledger *ledger.Ledger
	// jobs is nil for a database without a folder.
	jobs *jobs.Queue
	// keyed is set once a key has been seen, which is for ever.
	keyed atomic.Bool

	rates rates
	// requests and proxied hold a token for each request in progress. They are
	// apart so that slow generations cannot shut out the API.
	requests, proxied chan struct{}
	// cores holds a token for each text being traced, which bounds their memory.
	cores chan struct{}
	// ownFiles holds one for each file of a caller's being read or indexed.
	ownFiles chan struct{}

	mux     *http.ServeMux
	openAPI huma.API
	proxy   http.Handler
	metrics *metrics

	stopWork context.CancelFunc
	work     sync.WaitGroup
}

// Open opens a database through a function, which it gives the options that a
// server needs, and returns its server. Close then closes the database too.
func Open(open func(index.Options) (index.Database, error), options Options) (*Server, error) {
	var (
		starting sync.Mutex
		server   *Server
	)
	db, err := open(index.Options{Create: true, Serve: true, Purge: func(ctx context.Context, db index.Database, erased []document.Meta) error {
		starting.Lock()
		defer starting.Unlock()
		if server == nil {
			return Purge(ctx, db, erased)
		}
		return purge(ctx, server.ledger, server.jobs, erased)
	}})
	if err != nil {
		return nil, err
	}
	starting.Lock()
	server, err = newServer(db, options)
	starting.Unlock()
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return server, nil
}

func newServer(db index.Database, options Options) (*Server, error) {
	options.Limits = options.Limits.withDefaults()
	s := &Server{
		db:       db,
		options:  options,
		log:      cmp.Or(options.Log, slog.New(slog.DiscardHandler)),
		keys:     keys.NewRing(db.State()),
		ledger:   ledger.New(db, time.Now),
		requests: make(chan struct{}, options.Limits.Concurrency),
		proxied:  make(chan struct{}, options.Limits.Concurrency),
		// Four for each core let short texts pass long ones, and hide a remote store's latency.
		cores:    make(chan struct{}, 4*runtime.GOMAXPROCS(0)),
		ownFiles: make(chan struct{}, runtime.GOMAXPROCS(0)),
		mux:      http.NewServeMux(),
	}
	var err error
	if s.jobs, err = openJobs(db); err != nil {
		return nil, err
	}
	s.metrics = newMetrics(db)
	s.openAPI = newOpenAPI(s.mux, options.Version)
	for _, add := range s.routes() {
		add()
	}
	s.describe()

	var ctx context.Context
	ctx, s.stopWork = context.WithCancel(context.Background())
	s.work.Go(func() { s.flushUsage(ctx) })
	if s.jobs != nil {
		s.work.Go(func() { s.jobs.Run(ctx, s.log) })
	}
	return s, nil
}

// routes lists what adds routes.
func (s *Server) routes() []func() {
	return []func(){
		s.addAttribute,
		s.addBatch,
		s.addCount,
		s.addSearch,
		s.addIngest,
		s.addForget,
		s.addStats,
		s.addUsage,
		s.addAudits,
		s.addStatus,
		s.addExplain,
		s.addCompare,
		s.addHolders,
		s.addPage,
	}
}

// Database returns the server's database, which is open until Close.
func (s *Server) Database() index.Database { return s.db }

// Close stops the background work, stores the last usage and closes the
// database. Call it once, when no request is in progress.
func (s *Server) Close() error {
	s.stopWork()
	s.work.Wait()
	err := errors.Join(s.ledger.Flush(context.Background()), s.db.Close())
	if s.jobs != nil {
		s.jobs.Close()
	}
	return err
}

// flushInterval bounds the usage that a crash loses.
const flushInterval = 2 * time.Second

func (s *Server) flushUsage(ctx context.Context) {
	ticker := time.NewTicker(flushInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			if err := s.ledger.Flush(ctx); err != nil {
				s.log.Error("cannot store usage; will try again", "error", err)
			}
		case <-ctx.Done():
			return
		}
	}
}
