package main

import (
	"context"
	"errors"
	"os"
	"slices"

	"provd/attribution"
	"provd/document"
	"provd/embedding"
	"provd/index/segment"
	"provd/ingest"
)

func readDocuments(ctx context.Context, path string) (docs []document.Document, err error) {
	for doc, err := range ingest.Read(ctx, []string{path}, ingest.Options{}) {
		if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	return docs, nil
}

// library is a corpus indexed in a temporary file.
type library struct {
	docs    []document.Document
	byID    map[string]int
	model   *embedding.Model
	segment *segment.Segment
	path    string
}

func newLibrary(docs []document.Document, model *embedding.Model) (*library, error) {
	file, err := os.CreateTemp("", "provd-fit-")
	if err != nil {
		return nil, err
	}
	l := &library{docs: docs, byID: map[string]int{}, model: model, path: file.Name()}
	builder := segment.NewBuilder(model)
	for i, doc := range docs {
		builder.Add(doc)
		l.byID[doc.ID] = i
	}
	_, err = builder.WriteTo(file)
	if err = errors.Join(err, file.Close()); err == nil {
		l.segment, err = segment.Open(l.path)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(l.path))
	}
	return l, nil
}

func (l *library) close() {
	_ = l.segment.Close()
	_ = os.Remove(l.path)
}

// answerable returns the queries whose sources, if any, are all here.
func (l *library) answerable(queries []query) []query {
	return slices.DeleteFunc(slices.Clone(queries), func(q query) bool {
		return slices.ContainsFunc(q.Sources, func(id string) bool { _, held := l.byID[id]; return !held })
	})
}

func (l *library) attribute(ctx context.Context, q *query, method attribution.Method, embeddings bool) (attribution.Result, error) {
	model := l.model
	if !embeddings {
		model = nil
	}
	store := segment.NewSet([]segment.Part{{Segment: l.segment}}, model, nil)
	return attribution.New(store, model).With(method).Attribute(ctx, attribution.Request{ID: q.ID, Text: q.Text, Prompt: q.Prompt})
}
