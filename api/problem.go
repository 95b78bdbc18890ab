package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"provd/api/keys"
	"provd/attribution"
	"provd/index"
)

// statusClientGone is nginx's status for a client that hung up. It is only ever counted.
const statusClientGone = 499

// problem turns an error into an RFC 9457 problem. The cause of an unexpected
// one goes to the log and not to the caller, since it may name the server's files.
func (s *Server) problem(ctx context.Context, err error) error {
	if _, ok := errors.AsType[huma.StatusError](err); ok {
		return err
	}
	switch {
	case errors.Is(err, attribution.ErrEmptyText), errors.Is(err, index.ErrInvalid), errors.Is(err, keys.ErrInvalid):
		return huma.Error422UnprocessableEntity(err.Error())
	case errors.Is(err, attribution.ErrTooLong):
		return huma.NewError(http.StatusRequestEntityTooLarge, err.Error())
	case errors.Is(err, index.ErrNotFound):
		return huma.Error404NotFound(index.ErrNotFound.Error())
	case errors.Is(err, index.ErrNeedsLocal):
		return huma.Error501NotImplemented(index.ErrNeedsLocal.Error())
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return huma.Error503ServiceUnavailable(fmt.Sprintf("there was no answer within %v", s.options.Limits.Timeout))
	case ctx.Err() != nil:
		return huma.NewError(statusClientGone, "the request was cancelled")
	}
	s.log.Error("request failed", "error", err)
	return errInternal()
}

func errInternal() error {
	return huma.Error500InternalServerError("the server failed: its log has the cause")
}

// fail answers a request with an error.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	writeProblem(w, s.problem(r.Context(), err))
}

func writeProblem(w http.ResponseWriter, err error) {
	if carrier, ok := errors.AsType[huma.HeadersError](err); ok {
		maps.Copy(w.Header(), carrier.GetHeaders())
	}
	problem, _ := errors.AsType[huma.StatusError](err)
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(problem.GetStatus())
	// Nobody is left to tell of a failed write.
	_ = json.NewEncoder(w).Encode(problem)
}

// withoutEcho keeps a problem from repeating the body that caused it, which
// would put a user's text in the logs of whatever relays errors.
func withoutEcho(_ huma.Context, _ string, body any) (any, error) {
	if problem, ok := body.(*huma.ErrorModel); ok {
		for _, detail := range problem.Errors {
			detail.Value = nil
		}
		if len(problem.Errors) > 0 {
			problem.Detail = problem.Errors[0].Location + ": " + problem.Errors[0].Message
		}
	}
	return body, nil
}
