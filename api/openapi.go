package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"provd/api/reference"
	"provd/attribution"
)

// roleExtension is the field of an operation that names the weakest role let in.
const roleExtension = "x-role"

func newOpenAPI(mux *http.ServeMux, version string) huma.API {
	return humago.New(mux, huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info: &huma.Info{Title: "provd", Version: version, Description: "Traces model outputs to the documents " +
				"they derive from. Errors are RFC 9457 problems. " + attribution.Caveat},
			Components: &huma.Components{
				Schemas: huma.NewMapRegistry("#/components/schemas/", schemaName),
				SecuritySchemes: map[string]*huma.SecurityScheme{
					"key":    {Type: "apiKey", In: "header", Name: KeyHeader},
					"bearer": {Type: "http", Scheme: "bearer"},
				},
			},
		},
		Formats:       huma.DefaultFormats,
		DefaultFormat: "application/json",
		Transformers:  []huma.Transformer{withoutEcho},
	})
}

// schemaName puts a type's package before its name, since several have a Result.
func schemaName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if !strings.HasPrefix(t.PkgPath(), "provd/") || t.PkgPath() == "provd/api" {
		return name
	}
	owner := path.Base(t.PkgPath())
	return strings.ToUpper(owner[:1]) + owner[1:] + name
}

// describe finishes the OpenAPI document and serves it, with its page.
func (s *Server) describe() {
	document := s.openAPI.OpenAPI()
	// The validator takes null for any optional field of a request, and no list
	// that is required is ever null.
	for name, schema := range document.Components.Schemas.Map() {
		inRequest := strings.HasSuffix(name, "Request") || strings.HasPrefix(name, "Own")
		for field, property := range schema.Properties {
			required := slices.Contains(schema.Required, field)
			if property.Ref == "" && (required || inRequest) {
				property.Nullable = !required
				if property.Nullable && property.Enum != nil {
					property.Enum = append(property.Enum, nil)
				}
			}
		}
	}
	encode := sync.OnceValues(func() ([]byte, error) { return json.Marshal(document) })
	s.handlePublic("GET /openapi.json", "application/json", func(ctx context.Context) ([]byte, error) {
		body, err := encode()
		if keyed, keysErr := s.hasKeys(ctx); keyed || keysErr != nil {
			return body, cmp.Or(err, keysErr)
		}
		// An empty requirement is how OpenAPI says that a key may be left out.
		return bytes.ReplaceAll(body, []byte(`"security":[`), []byte(`"security":[{},`)), err
	})
	page := sync.OnceValues(func() ([]byte, error) { return reference.Page(document, roleExtension) })
	s.handlePublic("GET /docs", "text/html; charset=utf-8", func(context.Context) ([]byte, error) { return page() })
}

func (s *Server) handlePublic(pattern, mediaType string, build func(context.Context) ([]byte, error)) {
	s.handle(pattern, access{role: anyone}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := build(r.Context())
		if err != nil {
			s.fail(w, r, err)
			return
		}
		w.Header().Set("Content-Type", mediaType)
		w.Header().Set("Content-Security-Policy", reference.Policy())
		_, _ = w.Write(body)
	}))
}
