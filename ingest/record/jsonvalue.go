package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	// maxDepth bounds the nesting of a record. Real ones stay under ten.
	maxDepth = 200
	// maxValues bounds the values in a record, each of which takes some twenty
	// times its bytes in memory. A book's worth of token ids stays under it.
	maxValues = 4 << 20
	// maxNames bounds the field names that a decoder remembers.
	maxNames = 256
)

// decoder parses JSON into ordered fields. Corpora are mostly long strings, and
// it finds their ends and escapes with bytes.IndexByte, several times as fast
// as a general decoder. What it refuses, encoding/json explains.
//
// It also accepts what Python writes and reads: NaN and Infinity, as null.
type decoder struct {
	data   []byte
	at     int
	values int
	// python admits Python's literals: single quotes, None, True and False.
	python bool
	stack  []Field
	names  map[string]string
	limit  error
}

// ParseJSON parses one JSON object. The result does not refer to data.
func ParseJSON(data []byte) (Object, error) { return new(decoder).record(data) }

// Expand returns the object or list that a string holds, written as JSON or as
// Python prints it. It returns any other value as it is.
func Expand(v any) any {
	if s, ok := v.(string); ok && (strings.HasPrefix(s, "{") || strings.HasPrefix(s, "[")) {
		if parsed, ok := (&decoder{python: true}).whole([]byte(s)); ok {
			return parsed
		}
	}
	return v
}

func (d *decoder) record(data []byte) (Object, error) {
	if !utf8.Valid(data) {
		return nil, ErrNotUTF8
	}
	v, ok := d.whole(data)
	if object, isObject := v.(Object); ok && isObject {
		return object, nil
	}
	if d.limit != nil {
		return nil, d.limit
	}
	if err := json.Unmarshal(data, new(json.RawMessage)); !ok && err != nil {
		return nil, fmt.Errorf("malformed JSON: %w", err)
	}
	return nil, errors.New(`the record is not a JSON object such as {"text": "..."}`)
}

func (d *decoder) whole(data []byte) (any, bool) {
	d.data, d.at, d.values, d.stack, d.limit = data, 0, 0, d.stack[:0], nil
	v, ok := d.value(0)
	d.peek()
	return v, ok && d.at == len(data)
}

// peek skips white space and returns the next byte, or 0 at the end.
func (d *decoder) peek() byte {
	for ; d.at < len(d.data); d.at++ {
		if c := d.data[d.at]; !isSpace(c) {
			return c
		}
	}
	return 0
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

func (d *decoder) accept(c byte) bool {
	if d.peek() != c {
		return false
	}
	d.at++
	return true
}

func (d *decoder) value(depth int) (any, bool) {
	if d.values++; depth > maxDepth || d.values > maxValues {
		d.limit = fmt.Errorf("the record is past the limit of %d levels of nesting or %d values", maxDepth, maxValues)
		return nil, false
	}
	switch d.peek() {
	case '"', '\'':
		raw, ok := d.quoted()
		if !ok {
			return nil, false
		}
		return d.unescape(raw)
	case '{':
		return d.object(depth)
	case '[':
		return d.list(depth)
	}
	return d.literal()
}

func (d *decoder) object(depth int) (any, bool) {
	d.at++
	base := len(d.stack)
	for !d.accept('}') {
		if len(d.stack) > base && !d.accept(',') {
			return nil, false
		}
		name, ok := d.name()
		if !ok || !d.accept(':') {
			return nil, false
		}
		v, ok := d.value(depth + 1)
		if !ok {
			return nil, false
		}
		d.stack = append(d.stack, Field{name, v})
	}
	object := append(make(Object, 0, len(d.stack)-base), d.stack[base:]...)
	d.stack = d.stack[:base]
	return object, true
}

// name reads a field name, sharing one string among the records that use it.
func (d *decoder) name() (string, bool) {
	raw, ok := d.quoted()
	if name, known := d.names[string(raw)]; known || !ok {
		return name, ok
	}
	name, ok := d.unescape(raw)
	if ok && d.names != nil && len(d.names) < maxNames {
		d.names[string(raw)] = name
	}
	return name, ok
}

func (d *decoder) list(depth int) (any, bool) {
	d.at++
	list := []any{}
	for !d.accept(']') {
		if len(list) > 0 && !d.accept(',') {
			return nil, false
		}
		v, ok := d.value(depth + 1)
		if !ok {
			return nil, false
		}
		list = append(list, v)
	}
	return list, true
}

func (d *decoder) literal() (any, bool) {
	word := d.data[d.at:]
	if end := bytes.IndexAny(word, ",]} \t\r\n"); end >= 0 {
		word = word[:end]
	}
	d.at += len(word)
	switch string(word) {
	case "null", "NaN", "Infinity", "-Infinity":
		return nil, true
	case "true", "false":
		return word[0] == 't', true
	case "None":
		return nil, d.python
	case "True", "False":
		return word[0] == 'T', d.python
	}
	return json.Number(word), json.Valid(word)
}
