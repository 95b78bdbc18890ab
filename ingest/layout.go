package ingest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"provd/ingest/record"
)

// layout finds a document's fields among a record's.
type layout struct {
	chosen [targetCount]string // by Options.Fields
	known  map[string]candidate
	// met says which chosen names some record has had.
	met [targetCount]atomic.Bool
}

// candidate is what a name may stand for. The lowest rank wins.
type candidate struct {
	target target
	rank   int
}

// nestedRank puts every name in a container after every name outside it.
const nestedRank = 100

// found is the value of a document's field and the name it had in the record.
type found struct {
	value           any
	container, name string
	rank            int
}

func newLayout(fields map[string]string) (*layout, error) {
	l := &layout{known: map[string]candidate{}}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		t, err := parseTarget(name)
		if err != nil {
			return nil, err
		}
		l.chosen[t] = fields[name]
	}
	for t, names := range knownNames() {
		for rank, name := range names {
			l.known[name] = candidate{target(t), rank + 1}
		}
	}
	for _, name := range l.chosen {
		delete(l.known, record.Key(name)) // with text=title, the title is not the text again
	}
	return l, nil
}

// find fills in the best value for each field. A chosen name that a record
// lacks gives way to the known ones, so one run can read files of several layouts.
func (l *layout) find(fields record.Object, best *[targetCount]found) {
	l.scan(fields, "", best)
	for t, name := range l.chosen {
		if name == "" {
			continue
		}
		if v := fields.Get(name); v != nil {
			best[t] = found{value: v, name: name}
			l.met[t].Store(true)
		}
	}
}

// unmet returns the chosen names that no record has had, which are likely mistyped.
func (l *layout) unmet() (names []string) {
	for t, name := range l.chosen {
		if name != "" && !l.met[t].Load() {
			names = append(names, name)
		}
	}
	return names
}

func (l *layout) scan(fields record.Object, container string, best *[targetCount]found) {
	for _, f := range fields {
		key := record.Key(f.Name)
		if container == "" && isContainer(key) {
			l.scan(record.AsObject(f.Value), f.Name, best)
			continue
		}
		c, ok := l.known[key]
		if outer, inner, dotted := strings.Cut(key, "."); !ok && dotted && isContainer(outer) {
			c, ok = l.known[inner] // a flattened table
			c.rank += nestedRank
		} else if container != "" {
			c.rank += nestedRank
		}
		if _, isFlag := f.Value.(bool); !ok || f.Value == nil || f.Value == "" || isFlag { // as in "published: true"
			continue
		}
		if b := &best[c.target]; b.value == nil || c.rank < b.rank {
			*b = found{f.Value, container, f.Name, c.rank}
		}
	}
}

func (l *layout) isText(name string) bool {
	key := record.Key(name)
	c, ok := l.known[key]
	chosen := record.Key(l.chosen[toText])
	return ok && c.target == toText || chosen != "" && (key == chosen || strings.HasPrefix(chosen, key+"."))
}

func (l *layout) isWanted(name string) bool {
	key := record.Key(name)
	outer, _, _ := strings.Cut(key, ".")
	_, known := l.known[key]
	return known || isContainer(outer) || key == crawlDump || key == stackCommit || key == backgroundFlag ||
		key == exportedFile || key == exportedLine ||
		slices.ContainsFunc(l.chosen[:], func(chosen string) bool {
			return strings.HasPrefix(record.Key(chosen)+".", key+".")
		})
}

func (l *layout) columns() record.Columns {
	return record.Columns{Text: l.isText, Wanted: l.isWanted, NoText: l.noText}
}

// anyColumns wants every column, and knows the header by the names of text
// fields and those in opts.Fields.
func anyColumns(opts Options) record.Columns {
	names := knownNames()[toText]
	for _, name := range opts.Fields {
		names = append(names, record.Key(name))
	}
	return record.Columns{Text: func(name string) bool { return slices.Contains(names, record.Key(name)) }}
}

// noText explains that none of the names is a text field, and suggests the likeliest.
func (l *layout) noText(names []string) error {
	const maxListed = 20
	if len(names) == 0 {
		return errors.New("no text field: the record is empty")
	}
	likeliest := "NAME"
	var listed []string
	for _, name := range names[:min(len(names), maxListed)] {
		listed = append(listed, fmt.Sprintf("%.40q", name))
		switch record.Key(name) {
		case "body", "article", "document", "contents", "full_text", "code", "story", "abstract":
			likeliest = strings.TrimSpace(name)
		}
	}
	if chosen := l.chosen[toText]; chosen != "" {
		return fmt.Errorf("no text field %q; found %s", chosen, strings.Join(listed, ", "))
	}
	return fmt.Errorf("no text field; found %s: pass --field text=%s", strings.Join(listed, ", "), likeliest)
}
