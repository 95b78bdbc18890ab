// Package view shapes what the corpus holds for one caller: it removes what
// their role may not see, masks personal data and converts offsets. It may
// import api/keys, attribution, index, privacy and the leaf packages.
package view

import (
	"context"
	"slices"

	"provd/api/keys"
	"provd/attribution"
	"provd/document"
	"provd/index"
)

// Result is an attribution result with what the caller asked to have added.
// With nothing added, it has the same JSON as the result itself.
type Result struct {
	attribution.Result
	Excerpts []Excerpt `json:"excerpts,omitzero" doc:"The source passages that the caller may see, if asked for."`
	Cited    string    `json:"cited,omitempty" doc:"The text with footnotes, if a format was asked for."`
}

// Options says what a caller wants. The zero value adds and converts nothing.
type Options struct {
	Offsets  Unit
	Excerpts bool
	// Unmask leaves personal data in the text that the caller may read in full.
	Unmask bool
}

// Texts returns the stored text of a result's source.
type Texts func(ctx context.Context, source *document.Meta) (string, error)

// TextsOf reads them from a snapshot.
func TextsOf(snapshot index.Snapshot) Texts {
	return func(ctx context.Context, source *document.Meta) (string, error) {
		doc, err := index.Get(ctx, snapshot, index.Selector{Keys: []string{index.Key(source)}})
		return doc.Text, err
	}
}

// Reader returns a result as a reader may see it.
func Reader(result attribution.Result) Result {
	return Result{Result: redact(result, &keys.Key{Role: keys.Reader})}
}

// Of returns the result for a text as a caller may see it. It leaves the given result as it is.
func Of(ctx context.Context, caller *keys.Key, result attribution.Result, text string, texts Texts, options Options) (Result, error) {
	shown := Result{Result: redact(result, caller)}
	if options.Excerpts {
		shown.Excerpts = []Excerpt{}
	}
	converts := options.Offsets.converts()
	for i := range result.Sources {
		source := &result.Sources[i]
		quotes := options.Excerpts && (caller.Reads(&source.Meta) || isOpen(source.Tier))
		if !quotes && !converts {
			continue
		}
		stored, err := texts(ctx, &source.Meta)
		if err != nil {
			return Result{}, err
		}
		if quotes {
			shown.Excerpts = append(shown.Excerpts, excerpts(i, source, stored, caller.Reads(&source.Meta), options.Unmask)...)
		}
		if converts {
			shown.Sources[i].Matches = slices.Clone(source.Matches)
			convert(stored, options.Offsets, sourceOffsets(shown.Sources[i].Matches))
		}
	}
	if converts {
		convert(text, options.Offsets, textOffsets(shown.Sources))
	}
	return shown, nil
}

// Meta returns a document's metadata as a caller may see it. Where a record
// was read tells of the server's disk, so it is for auditors.
func Meta(caller *keys.Key, meta document.Meta) document.Meta {
	if !caller.Role.Includes(keys.Auditor) {
		meta.File, meta.Line = "", 0
	}
	return meta
}

func redact(result attribution.Result, caller *keys.Key) attribution.Result {
	result.Sources = slices.Clone(result.Sources)
	for i := range result.Sources {
		result.Sources[i].Meta = Meta(caller, result.Sources[i].Meta)
	}
	return result
}

func sourceOffsets(matches []attribution.Match) (offsets []*int) {
	for i := range matches {
		offsets = append(offsets, &matches[i].SourceStart, &matches[i].SourceEnd)
	}
	return offsets
}

func textOffsets(sources []attribution.Source) (offsets []*int) {
	for _, source := range sources {
		for i := range source.Matches {
			offsets = append(offsets, &source.Matches[i].Start, &source.Matches[i].End)
		}
	}
	return offsets
}
