package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"golang.org/x/time/rate"

	"provd/api/keys"
)

// The default limits.
const (
	// DefaultBodyBytes holds a text of a million words, with its JSON escapes.
	DefaultBodyBytes = 8 << 20
	// DefaultUploadBytes holds a scanned book, or 50,000 outputs to audit.
	DefaultUploadBytes = 128 << 20
	// DefaultTimeout is many times what the longest text takes.
	DefaultTimeout = time.Minute
	// DefaultConcurrency is far more than keeps every core busy.
	DefaultConcurrency = 256
	// DefaultRate is more than a person or a small service needs.
	DefaultRate = 20.0
)

// burstSeconds is how many seconds' worth of requests a key may save up.
const burstSeconds = 5

// Limits bound what callers can cost. A field that is 0 takes its default.
type Limits struct {
	// BodyBytes bounds a request's body. UploadBytes does so for documents,
	// files and audit jobs from auditors and admins.
	BodyBytes, UploadBytes int64
	// Timeout bounds the reading of a body, the work on an answer, and each wait
	// for a client to take it. Changes to the corpus run to their end.
	Timeout time.Duration
	// Concurrency bounds the requests in progress; the proxy may have as many again.
	Concurrency int
	// Rate is the requests a second of each reader's or creator's key that has no
	// rate of its own. The other roles can read the corpus anyway.
	Rate float64
}

func (l Limits) withDefaults() Limits {
	return Limits{
		BodyBytes:   cmp.Or(l.BodyBytes, DefaultBodyBytes),
		UploadBytes: cmp.Or(l.UploadBytes, DefaultUploadBytes),
		Timeout:     cmp.Or(l.Timeout, DefaultTimeout),
		Concurrency: cmp.Or(l.Concurrency, DefaultConcurrency),
		Rate:        cmp.Or(l.Rate, DefaultRate),
	}
}

// uploadBytesOf returns the most that a caller may send to a route that takes files.
func (l Limits) uploadBytesOf(caller *keys.Key) int64 {
	if caller.Role.Includes(keys.Auditor) {
		return l.UploadBytes
	}
	return l.BodyBytes
}

// hold waits for room in a channel of tokens.
func hold(ctx context.Context, tokens chan struct{}) (release func(), err error) {
	select {
	case tokens <- struct{}{}:
		return func() { <-tokens }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// rates holds a token bucket for each key id.
type rates struct{ buckets sync.Map }

// bucket returns a caller's token bucket, or nil if their rate has no limit.
func (s *Server) bucket(caller *keys.Key) *rate.Limiter {
	limit := caller.Rate
	if limit == 0 {
		if caller.Role.Includes(keys.Auditor) {
			return nil
		}
		limit = s.options.Limits.Rate
	}
	bucket, ok := s.rates.buckets.Load(caller.ID)
	if !ok {
		burst := min(math.Ceil(limit*burstSeconds), math.MaxInt32)
		bucket, _ = s.rates.buckets.LoadOrStore(caller.ID, rate.NewLimiter(rate.Limit(limit), int(burst)))
	}
	return bucket.(*rate.Limiter)
}

// spend takes one request from a caller's rate.
func (s *Server) spend(caller *keys.Key) error {
	bucket := s.bucket(caller)
	if bucket == nil || bucket.Allow() {
		return nil
	}
	limit := float64(bucket.Limit())
	return tooMany((1-bucket.Tokens())/limit, fmt.Sprintf("this key is limited to %g requests a second", limit))
}

func tooMany(retrySeconds float64, detail string) error {
	retry := strconv.FormatFloat(max(math.Ceil(retrySeconds), 1), 'f', 0, 64)
	return huma.ErrorWithHeaders(huma.Error429TooManyRequests(detail), http.Header{"Retry-After": {retry}})
}

// readBody reads a request's whole body, within a size and a time.
func readBody(w http.ResponseWriter, r *http.Request, limit int64, timeout time.Duration) ([]byte, error) {
	tooLarge := func() error {
		return huma.NewError(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than %d bytes", limit))
	}
	if r.ContentLength > limit {
		return nil, tooLarge()
	}
	if r.ContentLength == 0 {
		return nil, nil
	}
	// A writer without deadlines has no connection to hold open.
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(timeout))
	// A declared length is believed only so far, since declaring it costs nothing.
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), 1<<20)+bytes.MinRead))
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge()
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, huma.NewError(http.StatusRequestTimeout, fmt.Sprintf("the body did not arrive within %v", timeout))
	case err != nil:
		return nil, huma.Error400BadRequest("the body is cut off or badly framed")
	}
	_ = control.SetReadDeadline(time.Time{})
	return body.Bytes(), nil
}
