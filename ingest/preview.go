package ingest

import (
	"context"
	"iter"
	"slices"

	"provd/document"
	"provd/ingest/input"
)

// Sample shows how one record becomes a document.
type Sample struct {
	Document document.Document `json:"document"`
	// Mapping has an entry for each field that the record supplies, in the
	// order of FieldNames.
	Mapping []Mapping `json:"mapping"`
	// Unused names the record's other fields.
	Unused []string `json:"unused"`
}

// Mapping says that a document's field comes from a record's.
type Mapping struct {
	Field string `json:"field"`
	From  string `json:"from"`
}

// Preview yields the first perFile records of each file, rejected ones
// included, and reads little more than those. Of the hooks it calls only Warn.
func Preview(ctx context.Context, paths []string, opts Options, perFile int) iter.Seq2[Sample, error] {
	opts.Progress, opts.FileDone, opts.Known = nil, nil, nil
	return func(yield func(Sample, error) bool) {
		m, err := newMapper(opts)
		var files []input.File
		if err == nil {
			files, err = listPaths(paths, opts)(ctx)
		}
		if err != nil {
			yield(Sample{}, err)
			return
		}
		columns := m.columns()
		columns.Wanted = nil
		for _, f := range files {
			one, left := func(context.Context) ([]input.File, error) { return []input.File{f}, nil }, perFile
			for sample, err := range stream(ctx, one, opts, columns, m.sample) {
				if !yield(sample, err) || err != nil && ctx.Err() != nil {
					return
				}
				if left--; left <= 0 {
					break
				}
			}
		}
	}
}

func (m *mapper) sample(r Record, around *surroundings) (Sample, error) {
	d, err := m.document(r, around)
	sample := Sample{Document: d, Unused: []string{}}
	var used []string
	for t, f := range m.resolve(r) {
		if f.value == nil {
			continue
		}
		from := f.name
		if f.container != "" {
			from = f.container + "." + f.name
		}
		sample.Mapping = append(sample.Mapping, Mapping{FieldNames()[t], from})
		used = append(used, from, f.container)
	}
	for _, f := range r.Fields {
		if !slices.Contains(used, f.Name) {
			sample.Unused = append(sample.Unused, f.Name)
		}
	}
	return sample, err
}
