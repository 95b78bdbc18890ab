package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"

	"provd/attribution"
	"provd/document"
	"provd/embedding"
	"provd/index/segment"
	"provd/ingest"
	"provd/words"
)

func readLibrary(ctx context.Context, path string, model *embedding.Model) (*library, error) {
	var docs []document.Document
	byID := map[string]int{}
	for doc, err := range ingest.Read(ctx, []string{path}, ingest.Options{}) {
		if err != nil {
			return nil, err
		}
		byID[doc.ID], docs = len(docs), append(docs, doc)
	}
	return newLibrary(docs, byID, model)
}

// library is a corpus indexed in a temporary file.
type library struct {
	docs    []document.Document
	byID    map[string]int
	model   *embedding.Model
	segment *segment.Segment
	path    string
}

// newLibrary indexes documents. byID gives the one that holds each labelled source.
func newLibrary(docs []document.Document, byID map[string]int, model *embedding.Model) (*library, error) {
	file, err := os.CreateTemp("", "provd-fit-")
	if err != nil {
		return nil, err
	}
	l := &library{docs: docs, byID: byID, model: model, path: file.Name()}
	builder := segment.NewBuilder(model)
	for _, doc := range docs {
		builder.Add(doc)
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

// few indexes a query's sources, or else the document nearest to it or that one's
// first page, made up to three with other short documents.
func (l *library) few(q *query, nearest document.Document) (*library, error) {
	const shortBytes = 20_000
	random := rand.New(rand.NewPCG(2, uint64(q.size())))
	var docs []document.Document
	if len(q.Sources) == 0 && nearest.Text != "" {
		if docs = append(docs, nearest); random.IntN(2) == 0 {
			docs = pages(nearest, random)[:1]
		}
	}
	byID := map[string]int{}
	for _, id := range q.Sources {
		if !slices.Contains(docs, l.docs[l.byID[id]]) {
			docs = append(docs, l.docs[l.byID[id]])
		}
		byID[id] = slices.Index(docs, l.docs[l.byID[id]])
	}
	for tries := 0; len(docs) < tinyDocs && tries < len(l.docs); tries++ {
		if doc := l.docs[random.IntN(len(l.docs))]; len(doc.Text) < shortBytes && !slices.Contains(docs, doc) {
			docs = append(docs, doc)
		}
	}
	return newLibrary(docs, byID, l.model)
}

// bind joins the short documents, shuffled, into books, and cuts some long ones
// into pages. Without these the models would learn that a rewrite's source is
// short: they would miss one in a long work, and claim any short page on the topic.
func (l *library) bind(random *rand.Rand) (*library, error) {
	const shortBytes, bookBytes = 10_000, 60_000
	var docs []document.Document
	byID, book := map[string]int{}, -1
	for _, i := range random.Perm(len(l.docs)) {
		doc := l.docs[i]
		if len(doc.Text) < shortBytes && book >= 0 && len(docs[book].Text) < bookBytes {
			docs[book].Text += "\n\n" + doc.Text
			byID[doc.ID] = book
			continue
		}
		if len(doc.Text) < shortBytes {
			book = len(docs)
		} else if random.IntN(4) == 0 {
			docs = append(docs, pages(doc, random)...)
			continue
		}
		byID[doc.ID], docs = len(docs), append(docs, doc)
	}
	return newLibrary(docs, byID, l.model)
}

func pages(doc document.Document, random *rand.Rand) (pages []document.Document) {
	const minWords, spread = 80, 600
	text := words.Split(doc.Text)
	for from := 0; from < len(text.Keys); {
		to := min(len(text.Keys), from+minWords+random.IntN(spread))
		pages, from = append(pages, document.Document{Meta: doc.Meta, Text: text.Slice(from, to)}), to
	}
	return pages
}
