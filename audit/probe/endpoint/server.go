package endpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// Server is where models are served.
type Server struct {
	base url.URL
	// Key is sent as a bearer token. KeyVariable is where the user gives it, for messages.
	Key, KeyVariable string
	// Params are added to each request, in place of its own. A nil value removes a field.
	Params map[string]any
}

// ParseServer reads a base URL such as http://localhost:8000/v1. A bare host
// gets /v1, and the address of a route is cut back to its base.
func ParseServer(address string) (Server, error) {
	base, err := url.Parse(strings.TrimSpace(address))
	if err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https" {
		return Server{}, errors.New("give a URL such as http://localhost:8000/v1")
	}
	if base.User != nil {
		return Server{}, errors.New("the URL holds a user or password: give a key in the environment instead")
	}
	if base.Path = strings.TrimRight(base.Path, "/"); base.Path == "" {
		base.Path = "/v1"
	}
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"+chatRoute), "/"+completionRoute)
	return Server{base: *base}, nil
}

// String is the base URL without its query, which may hold a key.
func (s *Server) String() string {
	return (&url.URL{Scheme: s.base.Scheme, Host: s.base.Host, Path: s.base.Path}).String()
}

// ParseParams reads pairs such as top_k=40. A value that is not JSON is a string.
func ParseParams(pairs []string) (map[string]any, error) {
	params := map[string]any{}
	for _, pair := range pairs {
		name, text, found := strings.Cut(pair, "=")
		switch {
		case !found || name == "":
			return nil, fmt.Errorf("%q is not a pair such as top_k=40", pair)
		case text == "null":
			params[name] = nil
		case json.Valid([]byte(text)):
			params[name] = json.RawMessage(text)
		default:
			params[name] = text
		}
	}
	return params, nil
}
