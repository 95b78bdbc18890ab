// Package search finds a segment's documents by the words of their metadata,
// with Bleve. An index is derived from one segment and is as immutable, so any
// number of processes read it, and erasing is removing its folder.
// Of provd it may import disk and the leaf packages.
package search

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/analyzer/custom"
	"github.com/blevesearch/bleve/v2/analysis/tokenizer/whitespace"
	"github.com/blevesearch/bleve/v2/mapping"
	bsearch "github.com/blevesearch/bleve/v2/search"

	"provd/document"
	"provd/index/disk"
)

// ErrMissing means that an index has not been built.
var ErrMissing = errors.New("no search index")

// batchSize is the number of documents that Bleve holds in memory at a time.
const batchSize = 10_000

// termsField is the one field of the index. It holds what Terms returns.
const termsField = "terms"

// Index is an open index. It is safe for concurrent use.
type Index struct{ bleve bleve.Index }

func newMapping() (mapping.IndexMapping, error) {
	m := bleve.NewIndexMapping()
	m.StoreDynamic, m.DocValuesDynamic, m.DefaultAnalyzer = false, false, "terms"
	m.DefaultMapping = bleve.NewDocumentStaticMapping()
	m.DefaultMapping.AddSubDocumentMapping("_all", bleve.NewDocumentDisabledMapping())
	m.DefaultMapping.AddFieldMappingsAt(termsField, &mapping.FieldMapping{Type: "text", Index: true})
	return m, m.AddCustomAnalyzer("terms", map[string]any{"type": custom.Name, "tokenizer": whitespace.Name})
}

// Build indexes the documents of a segment, of which there is at least one, in
// place of whatever the folder holds. checksum is the segment's.
func Build(folder disk.Folder, checksum string, metas iter.Seq2[document.Meta, error]) error {
	m, err := newMapping()
	if err != nil {
		return err
	}
	if err := errors.Join(folder.Remove(""), folder.Make()); err != nil {
		return err
	}
	// Bleve's scratch files stay inside the database, where forget finds them.
	builder, err := bleve.NewBuilder(folder.Path, m, map[string]any{"buildPathPrefix": folder.Path, "batchSize": batchSize})
	if err != nil {
		return err
	}
	n := 0
	for meta, err := range metas {
		if err == nil {
			err = builder.Index(strconv.Itoa(n), map[string]any{termsField: strings.Join(Terms(&meta), " ")})
		}
		if err != nil {
			return err
		}
		n++
	}
	if err := builder.Close(); err != nil {
		return err
	}
	return folder.Seal(checksum)
}

// Open opens the index of the segment with a checksum. It returns ErrMissing or
// disk.ErrBrokenSeal if the index must be built first.
func Open(folder disk.Folder, checksum string) (*Index, error) {
	if sealed, err := folder.CheckSeal(checksum); err != nil {
		return nil, err
	} else if !sealed {
		return nil, ErrMissing
	}
	index, err := bleve.OpenUsing(folder.Path, map[string]any{"read_only": true, "bolt_timeout": "10s"})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder.Path, err)
	}
	return &Index{index}, nil
}

// Close releases the index.
func (x *Index) Close() error { return x.bleve.Close() }

// Find returns the numbers of the documents that have all the terms, ascending.
func (x *Index) Find(ctx context.Context, terms []string) (numbers []int, err error) {
	all := bleve.NewConjunctionQuery()
	for _, term := range terms {
		one := bleve.NewTermQuery(term)
		one.SetField(termsField)
		all.AddQuery(one)
	}
	// Every hit is wanted, unranked, which Bleve's own collector would keep in a heap.
	inner, err := x.bleve.Advanced()
	if err != nil {
		return nil, err
	}
	reader, err := inner.Reader()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	searcher, err := all.Searcher(ctx, reader, x.bleve.Mapping(), bsearch.SearcherOptions{Score: "none"})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, searcher.Close()) }()
	pool := &bsearch.SearchContext{DocumentMatchPool: bsearch.NewDocumentMatchPool(searcher.DocumentMatchPoolSize()+1, 0)}
	for ctx.Err() == nil {
		match, err := searcher.Next(pool)
		if match == nil || err != nil {
			slices.Sort(numbers)
			return numbers, err
		}
		id, err := reader.ExternalID(match.IndexInternalID)
		if err != nil {
			return nil, err
		}
		n, err := strconv.Atoi(id)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, n)
		pool.DocumentMatchPool.Put(match)
	}
	return nil, ctx.Err()
}
