// Package endpoint questions OpenAI-compatible servers within a budget of
// requests, with retries and a journal of replies. It imports nothing else of provd.
package endpoint

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// ErrBudget is the outcome of every request after the last that the budget allows.
var ErrBudget = errors.New("the budget of requests is spent")

// Limits bound what a Session asks of its servers.
type Limits struct {
	// Budget counts every request that is sent, retries too.
	Budget  int
	Retries int
	// Timeout is for one try.
	Timeout time.Duration
	// FirstPause comes before the first retry, and then doubles, unless the server names a time.
	FirstPause time.Duration
}

// maxPause is a rate limit's usual window. A server that asks for more is tried again anyway.
const maxPause = time.Minute

// Session is the requests of one run, to any number of models. It is safe for concurrent use.
type Session struct {
	http    *retryablehttp.Client
	budget  *budget
	journal *Journal
	resumed atomic.Int64
}

// NewSession starts a run. The journal may be nil.
func NewSession(limits Limits, journal *Journal) *Session {
	client := retryablehttp.NewClient()
	spend := &budget{next: client.HTTPClient.Transport, limit: int64(limits.Budget)}
	client.HTTPClient.Transport, client.HTTPClient.Timeout = spend, limits.Timeout
	// Prompts hold the corpus's text, so they go only where the user said.
	client.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client.Logger, client.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	client.RetryMax, client.RetryWaitMin, client.RetryWaitMax = limits.Retries, limits.FirstPause, maxPause
	client.Backoff = func(first, longest time.Duration, try int, response *http.Response) time.Duration {
		return min(longest, retryablehttp.DefaultBackoff(first, longest, try, response))
	}
	client.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		if errors.Is(err, ErrBudget) {
			return false, ErrBudget
		}
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	}
	return &Session{http: client, budget: spend, journal: journal}
}

// Requests says how many requests were sent, and how many replies came from the journal instead.
func (s *Session) Requests() (sent, resumed int) {
	return int(min(s.budget.asked.Load(), s.budget.limit)), int(s.resumed.Load())
}

// Close ends the idle connections.
func (s *Session) Close() { s.http.HTTPClient.CloseIdleConnections() }

// budget sits under the retries, so that it counts each of them.
type budget struct {
	next  http.RoundTripper
	limit int64
	asked atomic.Int64
}

func (b *budget) RoundTrip(request *http.Request) (*http.Response, error) {
	if b.asked.Add(1) > b.limit {
		return nil, errors.Join(ErrBudget, request.Body.Close())
	}
	return b.next.RoundTrip(request)
}

func (b *budget) CloseIdleConnections() { (&http.Client{Transport: b.next}).CloseIdleConnections() }
