// Package dedup finds duplicate documents, and passages that documents repeat.
// It reads each document once and compares only those that a sort brings
// together, so its work grows with the corpus and not with its pairs. It may
// import index, curate/shingle and the leaf packages.
package dedup

import (
	"cmp"
	"context"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"provd/curate/shingle"
	"provd/embedding"
	"provd/index"
	"provd/parallel"
)

// Options shape a Survey. The zero value looks for every kind of duplicate.
type Options struct {
	// Loosest is the last of Kinds that counts as a duplicate.
	Loosest Kind
	// Progress is told how many bytes of text have been read.
	Progress func(read, total int64)
}

// Survey holds the fingerprints of a corpus: about five bytes a word. It is
// valid until its snapshot is released.
type Survey struct {
	snapshot index.Snapshot
	// model is nil if semantic duplicates are not looked for.
	model   *embedding.Model
	loosest Kind
	// docs are in order of precedence, and are named by their place in it.
	docs []fingerprint
	// shared holds the groups of anchors that span several documents.
	shared [][]anchor
}

type fingerprint struct {
	index.Entry
	words []shingle.Word
	// text stands for the bytes, and wording for the words alone.
	text, wording xxh3.Uint128
	sketch        sketch
	code          embedding.Code
	// boilerplate is about how many of the words are a small part of other documents.
	boilerplate int
}

// NewSurvey reads every document of a snapshot.
func NewSurvey(ctx context.Context, snapshot index.Snapshot, options Options) (*Survey, error) {
	s := &Survey{snapshot: snapshot, loosest: cmp.Or(options.Loosest, Semantic)}
	if s.loosest == Semantic {
		s.model = snapshot.Model()
	}
	var read, total int64
	for entry, err := range snapshot.Find(ctx, index.Selector{}) {
		if err != nil {
			return nil, err
		}
		s.docs = append(s.docs, fingerprint{Entry: entry})
		total += int64(entry.TextBytes)
	}
	stored := s.sortByPrecedence()
	var anchors anchorTable
	type digest struct {
		anchors []anchor
		bytes   int
	}
	size := func(n *int32) int { return s.docs[*n].TextBytes }
	for r, err := range parallel.InOrder(ctx, parallel.Each(stored), size, func(ctx context.Context, n *int32) (digest, error) {
		if err := s.read(ctx, &s.docs[*n]); err != nil {
			return digest{}, err
		}
		return digest{anchorsOf(*n, s.docs[*n].words), size(n)}, nil
	}) {
		if err != nil {
			return nil, err
		}
		anchors.add(r.anchors)
		if read += int64(r.bytes); options.Progress != nil {
			options.Progress(read, total)
		}
	}
	var err error
	if s.shared, err = anchors.shared(ctx); err != nil {
		return nil, err
	}
	s.measureBoilerplate()
	return s, nil
}

// sortByPrecedence orders the documents, and returns their new places in the
// order of storage, in which they are quickest to read.
func (s *Survey) sortByPrecedence() []int32 {
	order := numbers(len(s.docs))
	slices.SortFunc(order, func(a, b int32) int { return precedence(&s.docs[a].Entry, &s.docs[b].Entry) })
	sorted, stored := make([]fingerprint, len(order)), make([]int32, len(order))
	for place, n := range order {
		sorted[place], stored[n] = s.docs[n], int32(place)
	}
	s.docs = sorted
	return stored
}

func (s *Survey) read(ctx context.Context, f *fingerprint) error {
	doc, err := s.snapshot.Document(ctx, f.Ref)
	if err != nil {
		return err
	}
	f.words = shingle.AppendWords(make([]shingle.Word, 0, f.Words), doc.Text)
	f.text = xxh3.HashString128(doc.Text)
	f.wording = f.text // texts without words have nothing in common
	if len(f.words) > 0 {
		f.wording = xxh3.Hash128(unsafe.Slice((*byte)(unsafe.Pointer(&f.words[0])), len(f.words)*int(unsafe.Sizeof(f.words[0]))))
	}
	if len(f.words) >= minNearWords {
		f.sketch = sketchOf(f.words)
	}
	if s.model != nil && len(f.words) >= minSemanticWords {
		f.code = openingCode(s.model, doc.Text)
	}
	return nil
}

// inParallel runs work on each item on all cores, and returns the results in order.
func inParallel[In, Out any](ctx context.Context, items []In, work func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, 0, len(items))
	weightless := func(*In) int { return 0 }
	for result, err := range parallel.InOrder(ctx, parallel.Each(items), weightless, func(_ context.Context, item *In) (Out, error) { return work(*item) }) {
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

// numbers returns 0 to n-1.
func numbers(n int) []int32 {
	list := make([]int32, n)
	for i := range list {
		list[i] = int32(i)
	}
	return list
}
