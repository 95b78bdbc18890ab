// Package reference renders an OpenAPI document as one page that needs no script
// and no network. It imports nothing else of provd.
package reference

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	style string
)

// Policy is the Content-Security-Policy under which the page works.
func Policy() string {
	hash := sha256.Sum256([]byte(style))
	return "default-src 'none'; frame-ancestors 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}

// Page renders a document. roleExtension names the field that says who may use an operation.
func Page(document *huma.OpenAPI, roleExtension string) ([]byte, error) {
	page, err := template.New("page").Funcs(template.FuncMap{
		"role":     func(op *huma.Operation) any { return op.Extensions[roleExtension] },
		"element":  element,
		"name":     typeName,
		"limits":   limits,
		"required": func(schema *huma.Schema, field string) bool { return slices.Contains(schema.Required, field) },
	}).Parse(pageSource)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, map[string]any{
		"Info":       document.Info,
		"Operations": operations(document),
		"Schemas":    document.Components.Schemas.Map(),
		"Style":      template.CSS(style),
	})
	return out.Bytes(), err
}

func operations(document *huma.OpenAPI) (list []*huma.Operation) {
	for _, name := range slices.Sorted(maps.Keys(document.Paths)) {
		item := document.Paths[name]
		list = append(list, item.Get, item.Post, item.Delete)
	}
	return slices.DeleteFunc(list, func(op *huma.Operation) bool { return op == nil })
}

// element returns the schema of a list's items, or the schema itself.
func element(schema *huma.Schema) *huma.Schema {
	if schema.Items != nil {
		return element(schema.Items)
	}
	return schema
}

func typeName(schema *huma.Schema) string {
	if schema.Ref != "" {
		return path.Base(schema.Ref)
	}
	return schema.Type
}

// limits says in words which values a schema allows.
func limits(schema *huma.Schema) string {
	var notes []string
	for _, value := range element(schema).Enum {
		if value != nil {
			notes = append(notes, fmt.Sprint(value))
		}
	}
	if schema.Minimum != nil && schema.Maximum != nil {
		notes = append(notes, fmt.Sprintf("%.0f to %.0f", *schema.Minimum, *schema.Maximum))
	}
	if schema.Default != nil {
		notes = append(notes, fmt.Sprintf("default %v", schema.Default))
	}
	return strings.Join(notes, ", ")
}
