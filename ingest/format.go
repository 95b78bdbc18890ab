package ingest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"unicode/utf8"

	"provd/ingest/input"
	"provd/ingest/record"
)

// formats chooses the reader of each file.
type formats struct{ columns record.Columns }

func newFormats(columns record.Columns) *formats { return &formats{columns} }

func (f *formats) close() {}

func (f *formats) read(_ context.Context, s *input.Stream) record.Batches {
	switch ext := s.Ext(); {
	case ext == ".json", ext == ".jsonl", ext == ".ndjson", ext == "" && bytes.HasPrefix(bytes.TrimSpace(s.Head), []byte("{")):
		return record.JSON(s)
	}
	return func(yield func(record.Batch, error) bool) {
		data, err := io.ReadAll(io.LimitReader(s, record.MaxSize+1))
		switch {
		case err != nil:
		case len(data) > record.MaxSize:
			err = record.ErrTooLarge
		case bytes.IndexByte(data, 0) >= 0:
			err = errors.New("the file holds no text: it is binary")
		case !utf8.Valid(data):
			err = record.ErrNotUTF8
		}
		yield(record.Batch{Size: len(data), Parse: func(emit func(Record, error)) {
			fields := record.Object{{Name: "text", Value: string(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))}}
			if s.Path != input.Stdin {
				fields = append(fields, record.Field{Name: "id", Value: s.Path})
			}
			emit(Record{Line: 1, Fields: fields}, nil)
		}}, err)
	}
}
