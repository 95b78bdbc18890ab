package extract

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"codeberg.org/readeck/go-readability/v2/render"
	"github.com/pelletier/go-toml/v2"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markup "github.com/yuin/goldmark/renderer/html"
	"go.yaml.in/yaml/v3"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"provd/ingest/record"
)

// maxFrontMatterSize is far above any real front matter.
const maxFrontMatterSize = 64 << 10

// Markdown reads the text as its readers see it, since a link's address would
// break a quoted sentence in two. YAML or TOML front matter gives the other fields.
func Markdown(data []byte) (record.Object, error) {
	source, err := plainText(data)
	if err != nil {
		return nil, err
	}
	matter, body, err := cutFrontMatter(source)
	if err != nil {
		return nil, fmt.Errorf("the front matter is malformed: %w", err)
	}
	matter = slices.DeleteFunc(matter, func(f record.Field) bool {
		key := record.Key(f.Name)
		return (key == "url" || key == "permalink") && !isWebURL(record.String(f.Value)) // a path within the site
	})
	var page bytes.Buffer
	converter := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(markup.WithUnsafe()))
	if err := converter.Convert([]byte(body), &page); err != nil {
		return nil, err
	}
	root, err := html.Parse(&page)
	if err != nil {
		return nil, err
	}
	heading := ""
	for n := range root.Descendants() {
		if n.DataAtom == atom.H1 && heading == "" {
			heading = strings.TrimSpace(render.InnerText(n))
		} else if n.DataAtom == atom.Ol {
			numberItems(n)
		}
	}
	return slices.Concat(fields("text", strings.TrimSpace(render.InnerText(root))), matter, fields("title", heading)), nil
}

// numberItems writes out the numbers of a list, which a copy of it would have.
func numberItems(list *html.Node) {
	number, err := strconv.Atoi(attribute(list, "start"))
	if err != nil {
		number = 1
	}
	for item := range list.ChildNodes() {
		if item.DataAtom == atom.Li {
			item.InsertBefore(&html.Node{Type: html.TextNode, Data: strconv.Itoa(number) + ". "}, item.FirstChild)
			number++
		}
	}
}

func cutFrontMatter(source string) (matter record.Object, body string, err error) {
	fence, rest, _ := strings.Cut(strings.TrimLeft(source, " \n"), "\n")
	fence = strings.TrimSpace(fence)
	block, body, closed := strings.Cut(rest, "\n"+fence)
	first, _, _ := strings.Cut(block, "\n")
	if !closed || len(block) > maxFrontMatterSize {
		return nil, source, nil
	}
	switch fence {
	case "+++":
		var values map[string]any
		err := toml.Unmarshal([]byte(block), &values)
		return record.AsObject(tomlValue(values)), body, err
	case "---":
		var root yaml.Node
		err := yaml.Unmarshal([]byte("\n"+block), &root) // the fence's line, so that errors count as the file does
		if matter = record.AsObject(yamlValue(&root)); err == nil && matter != nil {
			return matter, body, nil
		}
		if key, _, ok := strings.Cut(first, ":"); ok && err != nil && !strings.Contains(key, " ") {
			return nil, "", err
		}
	}
	return nil, source, nil // the dashes are rules
}

// yamlValue keeps scalars as they were typed, and follows no aliases.
func yamlValue(n *yaml.Node) any {
	switch {
	case n.Kind == yaml.DocumentNode:
		return yamlValue(n.Content[0])
	case n.Kind == yaml.MappingNode:
		var object record.Object
		for pair := range slices.Chunk(n.Content, 2) {
			object = append(object, record.Field{Name: pair[0].Value, Value: yamlValue(pair[1])})
		}
		return object
	case n.Kind == yaml.SequenceNode:
		list := []any{}
		for _, element := range n.Content {
			list = append(list, yamlValue(element))
		}
		return list
	case n.Kind != yaml.ScalarNode, n.Tag == "!!null":
		return nil
	case n.Tag == "!!bool":
		return strings.EqualFold(n.Value, "true")
	}
	return n.Value
}

func tomlValue(v any) any {
	switch v := v.(type) {
	case map[string]any:
		var object record.Object
		for _, name := range slices.Sorted(maps.Keys(v)) {
			object = append(object, record.Field{Name: name, Value: tomlValue(v[name])})
		}
		return object
	case []any:
		for i := range v {
			v[i] = tomlValue(v[i])
		}
		return v
	case bool:
		return v
	case time.Time:
		return v.Format(time.RFC3339)
	}
	return fmt.Sprint(v)
}
