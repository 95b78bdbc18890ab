package extract

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"provd/ingest/record"
)

// maxFrontMatterSize is far above any real front matter.
const maxFrontMatterSize = 64 << 10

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
