// Package ingest turns files into documents: it tells each file's format, reads
// its records on all cores, and maps their fields to a document's. It knows
// nothing of the index. Of provd it imports document, license and its own
// sub-packages.
package ingest

import (
	"context"
	"fmt"
	"io"
	"iter"

	"provd/document"
	"provd/ingest/extract"
	"provd/ingest/input"
	"provd/ingest/record"
)

// MaxRecordSize bounds one record, line or loose text, in bytes.
const MaxRecordSize = record.MaxSize

// ErrNoText is the cause of rejecting a file in which there is nothing to read.
var ErrNoText = extract.ErrNoText

// ErrEmptyFile is the ErrNoText of a file that holds nothing but white space.
var ErrEmptyFile = fmt.Errorf("%w: it is empty", ErrNoText)

// Record is one line, row or loose file, with all its fields.
type Record = record.Record

// Options says how to read. The zero value reads the known layouts.
//
// Hooks run on the goroutine that ranges over the stream, between two of its
// items, so they need no locks.
type Options struct {
	// Fields maps a document's field to the record's, as "text" to "body" or
	// "url" to "metadata.link". See ParseFields.
	Fields map[string]string
	// License and Publisher fill gaps.
	License, Publisher string
	// DateOrder settles dates such as 01/02/2024.
	DateOrder document.DateOrder
	// Background marks every document as matched but never credited.
	Background bool

	// Stdin is read for the path "-". The default is os.Stdin.
	Stdin io.Reader
	// Exclude lists files and folders to pass over when met inside a folder,
	// such as the database or the output being written.
	Exclude []string
	// Shard selects a part of the files.
	Shard Shard

	// Progress is told how many stored bytes of the input have been delivered.
	// The total is 0 if a pipe makes it unknown.
	Progress func(read, total int64)
	// Warn is told of a value that could not be read in a document that is kept,
	// and at the end of each name in Fields that no record had.
	Warn func(*RecordError)
	// FileDone is called after the last record of each file.
	FileDone func(File)
	// Known returns what FileDone was given for a path in an earlier run whose
	// documents are safely stored. The file is skipped if none of it was
	// rejected and neither its bytes nor the options have changed.
	Known func(path string) (File, bool)
}

// Shard is every Count-th file, starting at Index, which counts from 0. The zero
// value is all files.
type Shard struct{ Index, Count int }

// File is the account of one input file.
type File = document.Input

// RecordError is the rejection of a record, or of a whole file if Line is 0.
// A stream goes on after it.
type RecordError struct {
	File string
	Line int
	Err  error
}

func (e *RecordError) Error() string {
	switch {
	case e.File == "":
		return e.Err.Error()
	case e.Line == 0:
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *RecordError) Unwrap() error { return e.Err }

// Read yields the documents of files, folders, "-" and s3:// prefixes, in the
// same order on any number of cores. It goes on after a *RecordError; any other
// error ends it.
func Read(ctx context.Context, paths []string, opts Options) iter.Seq2[document.Document, error] {
	return documents(ctx, listPaths(paths, opts), opts)
}

// ReadBytes is Read for one file held in memory, such as an upload. The name
// tells the format, and stands for the file's path.
func ReadBytes(ctx context.Context, name string, data []byte, opts Options) iter.Seq2[document.Document, error] {
	return documents(ctx, listMemory(name, data), opts)
}

// FromJSON returns the document that one JSON object describes. Its File is "".
func FromJSON(object []byte, opts Options) (document.Document, error) {
	m, err := newMapper(opts)
	if err != nil {
		return document.Document{}, err
	}
	if len(object) > MaxRecordSize {
		return document.Document{}, record.ErrTooLarge
	}
	fields, err := record.ParseJSON(object)
	if err != nil {
		return document.Document{}, err
	}
	return m.document(Record{Fields: fields}, &surroundings{warn: func(err error) {
		if opts.Warn != nil {
			opts.Warn(&RecordError{Err: err})
		}
	}})
}

// Records is Read without the mapping to documents: it yields every record with
// all its fields, in constant memory. A loose file is one record with "id" (its
// path) and "text". The values of Options.Fields help to find a table's header.
func Records(ctx context.Context, paths []string, opts Options) iter.Seq2[Record, error] {
	return records(ctx, listPaths(paths, opts), opts)
}

// RecordsOfBytes is Records for one file held in memory.
func RecordsOfBytes(ctx context.Context, name string, data []byte, opts Options) iter.Seq2[Record, error] {
	return records(ctx, listMemory(name, data), opts)
}

func documents(ctx context.Context, list lister, opts Options) iter.Seq2[document.Document, error] {
	m, err := newMapper(opts)
	if err != nil {
		return func(yield func(document.Document, error) bool) { yield(document.Document{}, err) }
	}
	return func(yield func(document.Document, error) bool) {
		mapped := false
		for doc, err := range stream(ctx, list, opts, m.columns(), m.document) {
			if mapped = mapped || err == nil; !yield(doc, err) {
				return
			}
		}
		if mapped {
			opts.WarnUnmet(m.unmet())
		}
	}
}

// WarnUnmet tells Warn of fields that were asked for by name, but are in no record.
func (o Options) WarnUnmet(names []string) {
	for _, name := range names {
		if o.Warn != nil {
			o.Warn(&RecordError{Err: fmt.Errorf("--field names %q, but no record that was read has it", name)})
		}
	}
}

func records(ctx context.Context, list lister, opts Options) iter.Seq2[Record, error] {
	return stream(ctx, list, opts, anyColumns(opts), func(r Record, _ *surroundings) (Record, error) { return r, nil })
}

func listMemory(name string, data []byte) lister {
	return func(context.Context) ([]input.File, error) { return []input.File{input.Memory(name, data)}, nil }
}
