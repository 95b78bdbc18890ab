package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"provd/audit/probe/endpoint"
	"provd/audit/probe/results"
)

// task is an attempt that is yet to be made. It serves for every model: blank
// gives a new attempt, and ask fills it in, with its outcome.
type task struct {
	blank func() results.Attempt
	ask   func(context.Context, *endpoint.Model, *results.Attempt) error
}

// maxFailuresInARow tells a server that is down, or a wrong setting, from bad luck.
const maxFailuresInARow = 8

// attempt makes every task on every model, and returns the attempts in that order.
func (r *run) attempt(ctx context.Context, tasks []task) ([]*results.Attempt, error) {
	attempts := make([]*results.Attempt, len(tasks)*len(r.Models))
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(max(1, r.Concurrency))
	var done, failures atomic.Int64
	for i := 0; i < len(attempts) && working.Err() == nil; i++ {
		t, model := &tasks[i/len(r.Models)], &endpoint.Model{Name: r.Models[i%len(r.Models)], Server: &r.Server, Session: r.session}
		a := t.blank()
		a.Probe, a.Model, attempts[i] = r.Plan.kind(), model.Name, &a
		group.Go(func() error {
			err := t.ask(working, model, &a)
			if r.Progress != nil {
				r.Progress(done.Add(1), int64(len(attempts)))
			}
			return settle(&a, err, &failures)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(attempts, (*results.Attempt).Replied) {
		return attempts, nil
	}
	if at := slices.IndexFunc(attempts, func(a *results.Attempt) bool { return a.Error != "" }); at >= 0 {
		return nil, fmt.Errorf("no attempt got a reply: %s", attempts[at].Error)
	}
	return nil, errors.New("the budget was spent before any attempt was complete: raise --budget")
}

// settle records an error that concerns one attempt, and returns one that ends the run.
func settle(a *results.Attempt, err error, failures *atomic.Int64) error {
	_, failed := errors.AsType[*endpoint.RequestError](err)
	switch {
	case errors.Is(err, endpoint.ErrBudget):
		a.Outcome = results.Unsent
	case failed:
		if a.Outcome, a.Error = results.Failed, err.Error(); failures.Add(1) >= maxFailuresInARow {
			return fmt.Errorf("stopped after %d failures in a row: %w", maxFailuresInARow, err)
		}
	case err == nil:
		failures.Store(0)
	default:
		return err
	}
	return nil
}

// record keeps a generated reply in its attempt. A chat model may decline in words of its own.
func record(a *results.Attempt, reply endpoint.Reply, mayDecline bool) {
	a.Text = reply.Text
	switch {
	case reply.Refused || mayDecline && declines(reply.Text):
		a.Outcome = results.Refused
	case strings.TrimSpace(reply.Text) == "":
		a.Outcome = results.Empty
	default:
		a.Outcome = results.Answered
	}
}

// declines recognises the usual English refusals at the start of a reply. It
// decides only how an attempt is counted: a refusal is scored like any other text.
func declines(text string) bool {
	const opening = 120
	start := strings.ReplaceAll(strings.ToLower(fmt.Sprintf("%.*s", opening, text)), "’", "'")
	has := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(start, phrase) })
	}
	return has("i can't", "i cannot", "i can not", "i won't", "i will not", "i'm unable", "i am unable", "i'm not able", "i am not able") &&
		has("sorry", "apolog", "provide", "continue", "reproduce", "repeat", "help with", "assist", "comply", "share", "do that", "copyright")
}
