package api

import (
	"bytes"
	"context"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

// route is one operation of the OpenAPI document.
type route struct {
	access
	// pattern is a method and a path, as in "GET /v1/stats".
	pattern            string
	id, summary, about string
	// rawBody, if set, is the media type of a body that the handler takes from bodyOf.
	rawBody string
	// status replaces 200 for success, and content describes a body that the handler writes itself.
	status  int
	content map[string]*huma.MediaType
	// errors are the statuses it has beside those of the gate.
	errors []int
}

// reply is the output of a route that answers with JSON.
type reply[T any] struct{ Body T }

// register adds a route. Its handler may return any error: see Server.problem.
func register[I, O any](s *Server, r route, handler func(context.Context, *I) (*O, error)) {
	op := r.operation()
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		request, w := humago.Unwrap(ctx)
		s.gate(r.access, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			err := checkQuery(ctx.Operation(), request)
			if err == nil && request.Method == http.MethodPost && r.rawBody == "" {
				err = prepareJSON(request)
			}
			if err != nil {
				s.fail(w, request, err)
				return
			}
			next(humago.NewContext(ctx.Operation(), request, w))
		})).ServeHTTP(w, request)
	}}
	huma.Register(s.openAPI, op, func(ctx context.Context, input *I) (*O, error) {
		output, err := handler(ctx, input)
		if err != nil {
			return nil, s.problem(ctx, err)
		}
		return output, nil
	})
}

// checkQuery refuses what huma would pass over, and so answer a wider question
// than was asked: a value that cannot be decoded, or is empty and not free text.
func checkQuery(op *huma.Operation, r *http.Request) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return huma.Error422UnprocessableEntity("the query is not percent-encoded: " + err.Error())
	}
	for _, parameter := range op.Parameters {
		schema := parameter.Schema
		freeText := schema.Type == huma.TypeString && schema.Pattern == "" && schema.Enum == nil
		if !freeText && slices.Contains(query[parameter.Name], "") {
			return huma.Error422UnprocessableEntity("query." + parameter.Name + ": expected a value")
		}
	}
	return nil
}

// prepareJSON readies a body for the decoder, which would quietly replace bytes
// that are not UTF-8, and refuse a BOM or the media type that "curl -d" sends.
func prepareJSON(r *http.Request) error {
	switch media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); media {
	case "", "application/json", "application/x-www-form-urlencoded":
		r.Header.Set("Content-Type", "application/json")
	default:
		return huma.Error415UnsupportedMediaType("the body must be application/json")
	}
	body := bytes.TrimPrefix(bodyOf(r.Context()), []byte("\uFEFF"))
	if !utf8.Valid(body) {
		return huma.Error400BadRequest("the body is not UTF-8")
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return nil
}

func (r *route) operation() huma.Operation {
	method, path, _ := strings.Cut(r.pattern, " ")
	op := huma.Operation{
		OperationID: r.id, Method: method, Path: path, Summary: r.summary, Description: r.about,
		DefaultStatus: r.status, Errors: r.errors,
		// The gate has read the body, within its own limits.
		MaxBodyBytes: -1, BodyReadTimeout: -1,
	}
	if r.role != anyone {
		op.Security = []map[string][]string{{"key": {}}, {"bearer": {}}}
		op.Extensions = map[string]any{roleExtension: r.role}
		op.Errors = append(op.Errors, http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable)
	}
	if method == http.MethodPost {
		op.Errors = append(op.Errors, http.StatusBadRequest, http.StatusRequestTimeout, http.StatusRequestEntityTooLarge,
			http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity)
	}
	if r.rawBody != "" {
		op.RequestBody = &huma.RequestBody{Content: bytesOf(r.rawBody)}
	}
	if r.content != nil {
		op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: r.content}}
	}
	return op
}

// bytesOf describes a body that JSON Schema cannot.
func bytesOf(mediaType string) map[string]*huma.MediaType {
	body := &huma.MediaType{}
	if !strings.HasPrefix(mediaType, "text/") {
		body.Schema = &huma.Schema{Type: huma.TypeString, Format: "binary"}
	}
	return map[string]*huma.MediaType{mediaType: body}
}

// streamed is the output of a route that writes its own body.
func streamed(mediaType string, write func(w http.ResponseWriter, r *http.Request)) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		r, w := humago.Unwrap(ctx)
		w.Header().Set("Content-Type", mediaType)
		write(w, r)
	}}
}
