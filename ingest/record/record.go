// Package record reads the formats that hold many records with named fields:
// JSON Lines, JSON arrays, CSV, TSV and Parquet. It knows nothing of what the
// fields mean. Of provd it imports only ingest/input.
package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
)

const (
	// MaxSize bounds one record, line or loose text, in bytes. The longest
	// books are about a quarter of it.
	MaxSize = 64 << 20
	// batchSize is large enough to hide the cost of handing a batch to another
	// core, and small enough to stay in its cache.
	batchSize = 256 << 10
)

// Causes of rejection that several formats share.
var (
	ErrTooLarge = fmt.Errorf("the record is larger than the limit of %d MiB", MaxSize>>20)
	ErrNotUTF8  = errors.New("the text is not UTF-8: save the file as UTF-8")
)

// Record is one line, row or loose file.
type Record struct {
	File string
	// Line counts from 1. It is the record's number in a format without lines.
	Line   int
	Fields Object
}

// Object is a record's fields, or those of an object nested in it, in their order.
type Object []Field

// Field is a named value: nil, a bool, a string of valid UTF-8, a json.Number,
// an Object, or an []any of these.
type Field struct {
	Name  string
	Value any
}

// Batch is a run of records that has been read but not yet parsed, so that
// parsing can go to another core.
type Batch struct {
	// Size is about how many bytes the batch holds.
	Size int
	// Count is about how many records it holds, or 0 if that is not known.
	Count int
	// Parse is called at most once. It emits each record in order, or the
	// record's Line alone with the cause of its rejection.
	Parse func(emit func(Record, error))
}

// Batches is the content of a file. An error ends it.
type Batches = iter.Seq2[Batch, error]

// Rejected returns a batch that rejects the record at a line.
func Rejected(line int, cause error) Batch {
	return Batch{Parse: func(emit func(Record, error)) { emit(Record{Line: line}, cause) }}
}

// ReadAll reads to the end, but refuses more than limit bytes. With any other
// error it returns what it has read.
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return nil, TooLarge(limit)
	}
	return data, err
}

// TooLarge returns the cause of rejecting a file above a limit in bytes.
func TooLarge(limit int) error {
	return fmt.Errorf("the file is larger than the limit of %d MiB for its format", limit>>20)
}

// Key returns a field name in one spelling, so that "Source URL" is "source_url".
func Key(name string) string {
	for i := range len(name) {
		if c := name[i]; c < '_' && c != '.' && (c < '0' || c > '9') || c > 'z' {
			return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(name), "-", " ")), "_")
		}
	}
	return name
}

// Get returns the value of the named field, or nil. Names are compared by Key,
// and "metadata.url" or "choices.0.text" reach into nested values.
func (o Object) Get(name string) any {
	name = Key(name)
	for _, f := range o {
		rest, ok := strings.CutPrefix(name, Key(f.Name))
		if ok && rest == "" {
			return f.Value
		}
		if ok && rest[0] == '.' {
			if v := descend(f.Value, rest[1:]); v != nil {
				return v
			}
		}
	}
	return nil
}

func descend(v any, path string) any {
	list, ok := v.([]any)
	if !ok {
		return AsObject(v).Get(path)
	}
	first, rest, nested := strings.Cut(path, ".")
	i, err := strconv.Atoi(first)
	switch {
	case err != nil || i < 0 || i >= len(list):
		return nil
	case nested:
		return descend(list[i], rest)
	}
	return list[i]
}

// Map returns the fields as encoding/json would decode them with UseNumber.
func (o Object) Map() map[string]any {
	m := make(map[string]any, len(o))
	for _, f := range o {
		m[f.Name] = plain(f.Value)
	}
	return m
}

func plain(v any) any {
	switch v := v.(type) {
	case Object:
		return v.Map()
	case []any:
		list := make([]any, len(v))
		for i := range v {
			list[i] = plain(v[i])
		}
		return list
	}
	return v
}

// MarshalJSON writes the fields as a JSON object.
func (o Object) MarshalJSON() ([]byte, error) { return json.Marshal(o.Map()) }

// String returns a string, number or bool as text, and "" for any other value.
func String(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case json.Number:
		return string(v)
	case bool:
		return strconv.FormatBool(v)
	}
	return ""
}

// AsObject returns the object that v is, or that a string holds, or nil.
func AsObject(v any) Object {
	object, _ := Expand(v).(Object)
	return object
}

// gatherer collects parsed records into batches.
type gatherer struct {
	yield   func(Batch, error) bool
	records []Record
	errs    []error
	size    int
}

// add reports whether more records are wanted.
func (g *gatherer) add(r Record, err error, size int) bool {
	const overhead = 64 // so that empty records fill a batch too
	g.records, g.errs, g.size = append(g.records, r), append(g.errs, err), g.size+size+overhead
	return g.size < batchSize || g.flush()
}

func (g *gatherer) flush() bool {
	records, errs, size := g.records, g.errs, g.size
	g.records, g.errs, g.size = nil, nil, 0
	return g.yield(Batch{Size: size, Count: len(records), Parse: func(emit func(Record, error)) {
		for i, r := range records {
			emit(r, errs[i])
		}
	}}, nil)
}

// end yields what is left, then the error that ended the file, if any.
func (g *gatherer) end(err error) {
	if g.flush() && err != nil {
		g.yield(Batch{}, err)
	}
}
