package ingest

import (
	"path/filepath"
	"strings"

	"provd/ingest/input"
	"provd/ingest/record"
)

// wholeFile reads a file that can only be parsed in one piece.
func wholeFile(s *input.Stream, limit int, parse func(data []byte, emit func(Record, error))) record.Batches {
	return func(yield func(record.Batch, error) bool) {
		if s.File.Size > int64(limit) {
			yield(record.Batch{}, record.TooLarge(limit))
			return
		}
		data, err := record.ReadAll(s, limit)
		yield(record.Batch{Size: len(data), Parse: func(emit func(Record, error)) { parse(data, emit) }}, err)
	}
}

// looseFile reads a file that is one work. Unless it says otherwise its id is
// its path, so that an edit replaces it, and its title is its name.
func looseFile(s *input.Stream, limit int, parse func([]byte) (record.Object, error)) record.Batches {
	file := s.File
	return wholeFile(s, limit, func(data []byte, emit func(Record, error)) {
		fields, err := parse(data)
		if err == nil && strings.TrimSpace(record.String(fields.Get("text"))) == "" {
			err = ErrNoText
		}
		if err != nil {
			emit(Record{}, err)
			return
		}
		if file.Size >= 0 && file.Path != "" { // a pipe's name says nothing of what it brings
			name := strings.ToValidUTF8(file.Name(), "\ufffd")
			fields = append(fields,
				record.Field{Name: "id", Value: strings.ToValidUTF8(file.Path, "\ufffd")},
				record.Field{Name: "title", Value: strings.TrimSuffix(name, filepath.Ext(name))})
		}
		emit(Record{Line: 1, Fields: fields}, nil)
	})
}
