package record

import (
	"bytes"
	"slices"

	"provd/ingest/input"
)

// JSON reads JSON Lines, an array of objects, or indented objects one after another.
func JSON(s *input.Stream, columns Columns) Batches {
	head := bytes.TrimSpace(s.Head)
	batches := jsonLines(s.Reader)
	if isArrayOfObjects(head) || bytes.HasPrefix(head, []byte("[")) && s.Ext() == ".json" {
		return jsonValues(s.Reader, true)
	} else if isIndented(head, s.Ext()) || bytes.Contains(head, []byte("}\r{")) {
		batches = jsonValues(s.Reader, false)
	}
	return func(yield func(Batch, error) bool) {
		first := true
		for batch, err := range batches {
			if parse := batch.Parse; first && parse != nil {
				batch.Parse = func(emit func(Record, error)) { parse(unwrapping(columns, emit)) }
			}
			if first = false; !yield(batch, err) {
				return
			}
		}
	}
}

// LooksLikeJSON reports whether a file holds JSON records though its name does
// not say so. Unless it is nameless, its first record must have a text.
func LooksLikeJSON(s *input.Stream, columns Columns, nameless bool) bool {
	head := bytes.TrimSpace(s.Head)
	rest, isObject := bytes.CutPrefix(head, []byte("{"))
	if nameless {
		return isObject && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(`"`)) || isArrayOfObjects(head)
	}
	if !isObject {
		return false
	}
	first, _, _ := bytes.Cut(head, []byte("\n"))
	fields, _ := ParseJSON(first)
	return columns.hasText(fields)
}

func isArrayOfObjects(head []byte) bool {
	rest, ok := bytes.CutPrefix(head, []byte("["))
	rest = bytes.TrimSpace(rest)
	return ok && (len(rest) == 0 || rest[0] == '{' || rest[0] == ']')
}

// isIndented reports whether the first object goes on after its first line,
// which a malformed first record of JSON Lines does not.
func isIndented(head []byte, ext string) bool {
	first, rest, _ := bytes.Cut(head, []byte("\n"))
	first, rest = bytes.TrimSpace(first), bytes.TrimSpace(rest)
	if !bytes.HasPrefix(first, []byte("{")) || bytes.IndexByte([]byte("{[,"), first[len(first)-1]) < 0 {
		return false
	}
	return bytes.HasPrefix(rest, []byte(`"`)) || ext == ".json" && bytes.HasSuffix(first, []byte("["))
}

// unwrapping emits the records inside a wrapper such as {"data": [...]}, if they
// have a text and it has none. Each has the wrapper's line.
func unwrapping(columns Columns, emit func(Record, error)) func(Record, error) {
	return func(r Record, err error) {
		if err == nil && !columns.hasText(r.Fields) {
			for _, name := range []string{"data", "documents", "records", "rows", "items", "articles", "posts", "results"} {
				if list, _ := r.Fields.Get(name).([]any); len(list) > 0 && columns.hasText(AsObject(list[0])) {
					for _, element := range list {
						emit(Record{Line: r.Line, Fields: AsObject(element)}, nil)
					}
					return
				}
			}
		}
		emit(r, err)
	}
}

func (c Columns) hasText(fields Object) bool {
	return slices.ContainsFunc(fields, func(f Field) bool { return c.Text(f.Name) })
}
