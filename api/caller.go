package api

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"provd/api/keys"
)

// KeyHeader carries a key. Outside the proxy, so may "Authorization: Bearer".
const KeyHeader = "X-Provd-Key"

func bearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// identify returns the key that a token belongs to. Until a key exists, a direct
// request without one is from an admin whose ID is "".
func (s *Server) identify(r *http.Request, token string) (*keys.Key, error) {
	if token != "" {
		key, err := s.keys.Lookup(r.Context(), token)
		if errors.Is(err, keys.ErrUnknown) {
			return nil, unauthorized("the key is unknown or revoked")
		}
		return &key, err
	}
	switch keyed, err := s.hasKeys(r.Context()); {
	case err != nil:
		return nil, err
	case keyed:
		return nil, unauthorized("this server needs a key: send it in the " + KeyHeader + " header")
	}
	if reason := whyIndirect(r); reason != "" {
		return nil, huma.Error403Forbidden("without a key only direct requests from this machine are served, and " +
			reason + ": make a key with 'provd keys add'")
	}
	return &keys.Key{Role: keys.Admin}, nil
}

func (s *Server) hasKeys(ctx context.Context) (bool, error) {
	if s.keyed.Load() {
		return true, nil
	}
	list, err := s.keys.List(ctx)
	if len(list) > 0 {
		s.keyed.Store(true)
	}
	return len(list) > 0, err
}

func unauthorized(detail string) error {
	return huma.ErrorWithHeaders(huma.Error401Unauthorized(detail), http.Header{"Www-Authenticate": {`Bearer realm="provd"`}})
}

// whyIndirect says why a request may not be from a program or page of this
// machine's user, or returns "". A request with a key needs none of these checks,
// since a browser never sends one by itself.
func whyIndirect(r *http.Request) string {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	switch {
	case err != nil || !peer.Addr().IsLoopback():
		return "this one is from another address"
	case isForwarded(r.Header):
		return "this one was forwarded"
	case !r.ProtoAtLeast(1, 1):
		return "HTTP/1.0 is how a reverse proxy such as nginx forwards one unmarked"
	case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
		return "this one names another host"
	case isCrossOrigin(r):
		return "this one is from a web page of another origin"
	}
	return ""
}

func isForwarded(header http.Header) bool {
	marks := []string{"Forwarded", "Via", "X-Forwarded", "X-Real-Ip", "X-Client-Ip", "True-Client-Ip", "Cf-Connecting-Ip", "X-Original-", "X-Envoy-"}
	for name := range header {
		if slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(name, mark) }) {
			return true
		}
	}
	return false
}

// isLoopback reports whether a host is this machine whatever DNS says.
func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// isCrossOrigin differs from http.CrossOriginProtection in covering GET too.
func isCrossOrigin(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" && site != "same-origin" && site != "none" {
		return true
	}
	origin := r.Header.Get("Origin")
	_, host, _ := strings.Cut(origin, "://")
	return origin != "" && !strings.EqualFold(host, r.Host)
}
