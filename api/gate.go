package api

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"provd/api/keys"
)

// anyone is the role of a route that needs no key, and tells nothing of the corpus.
const anyone keys.Role = ""

// access says who may use a route, and what they may cost.
type access struct {
	// role is the weakest that is let in.
	role keys.Role
	// upload allows auditors and admins a body of Limits.UploadBytes.
	upload bool
	// untimed exempts the work from Limits.Timeout.
	untimed bool
	// proxied marks a request whose Authorization header is the upstream's.
	proxied bool
}

// admitted is what the gate learnt of a request.
type admitted struct {
	caller *keys.Key
	body   []byte
}

type admittedKey struct{}

// callerOf returns who made a request that passed the gate.
func callerOf(ctx context.Context) *keys.Key { return admittedOf(ctx).caller }

// bodyOf returns the whole body of a request that passed the gate.
func bodyOf(ctx context.Context) []byte { return admittedOf(ctx).body }

func admittedOf(ctx context.Context) admitted {
	request, ok := ctx.Value(admittedKey{}).(admitted)
	if !ok {
		return admitted{caller: &keys.Key{}}
	}
	return request
}

// gate runs a handler for the requests that pass every check, cheapest first:
// the key, the role, the rate, the number in progress, and the body's size.
func (s *Server) gate(allowed access, handler http.Handler) http.Handler {
	if allowed.role == anyone {
		return handler
	}
	limits, inProgress := s.options.Limits, s.requests
	if allowed.proxied {
		inProgress = s.proxied
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caller, err := s.authorize(r, allowed)
		if err != nil {
			s.fail(w, r, err)
			return
		}
		select {
		case inProgress <- struct{}{}:
			defer func() { <-inProgress }()
		default:
			s.fail(w, r, tooMany(1, fmt.Sprintf("the server already has %d requests in progress", limits.Concurrency)))
			return
		}
		maxBytes := limits.BodyBytes
		if allowed.upload {
			maxBytes = limits.uploadBytesOf(caller)
		}
		body, err := readBody(w, r, maxBytes, limits.Timeout)
		if err != nil {
			s.fail(w, r, err)
			return
		}
		ctx := context.WithValue(r.Context(), admittedKey{}, admitted{caller, body})
		if !allowed.untimed {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, limits.Timeout)
			defer cancel()
		}
		r = r.WithContext(ctx)
		r.Header.Del(KeyHeader)
		if len(body) > 0 {
			r.Body = io.NopCloser(bytes.NewReader(body))
		}
		handler.ServeHTTP(w, r)
	})
}

func (s *Server) authorize(r *http.Request, allowed access) (*keys.Key, error) {
	token := r.Header.Get(KeyHeader)
	if !allowed.proxied {
		token = cmp.Or(token, bearerToken(r))
	} else if strings.HasPrefix(bearerToken(r), keys.TokenPrefix) {
		return nil, unauthorized("Authorization is passed on to the upstream server: send provd's key in the " + KeyHeader + " header")
	}
	caller, err := s.identify(r, token)
	if err != nil {
		return nil, err
	}
	noteCaller(r.Context(), caller)
	if !caller.Role.Includes(allowed.role) {
		return nil, huma.Error403Forbidden(fmt.Sprintf("this needs the role %s or above, and the key's role is %s", allowed.role, caller.Role))
	}
	return caller, s.spend(caller)
}
