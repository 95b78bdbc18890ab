package export

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"provd/curate/shingle"
	"provd/ingest"
	"provd/ingest/record"
)

const (
	// overlapWords is the length of a shared run that counts as contamination.
	overlapWords = 13
	// minItemWords is the shortest item that is looked for, as a whole. Shorter
	// ones, such as most answers, occur everywhere by chance.
	minItemWords = 8
)

// Benchmark holds the texts of a test set. It is safe for concurrent use.
type Benchmark struct {
	// Records counts those read, and TooShort those with no text long enough to look for.
	Records  int `json:"records"`
	TooShort int `json:"too_short"`
	// runs holds the runs of overlapWords and the shorter items, and openings the
	// first minItemWords of each.
	runs, openings shingle.Set
}

// ReadBenchmark takes the texts of the named fields, or if there are none, of
// every field that does not describe a record. Any bad record is an error: it
// might be the one that leaked.
func ReadBenchmark(records iter.Seq2[ingest.Record, error], fields []string) (*Benchmark, error) {
	b := new(Benchmark)
	var runs, openings []uint64
	add := func(text string) {
		list := shingle.AppendWords(nil, text)
		if n := min(len(list), overlapWords); n >= minItemWords {
			runs = shingle.Append(runs, list, n)
			openings = shingle.Append(openings, list[:len(list)-n+minItemWords], minItemWords)
		}
	}
	missing := slices.Clone(fields)
	for r, err := range records {
		if err != nil {
			return nil, fmt.Errorf("the benchmark cannot be read: %w", err)
		}
		before := len(runs)
		for _, field := range fields {
			eachText(r.Fields.Get(field), add)
		}
		if len(fields) == 0 {
			eachText(r.Fields, add)
		}
		missing = slices.DeleteFunc(missing, func(field string) bool { return r.Fields.Get(field) != nil })
		if b.Records++; len(runs) == before {
			b.TooShort++
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("no record of the benchmark has the field %q", missing[0])
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("the benchmark has no text of %d words or more", minItemWords)
	}
	b.runs, b.openings = shingle.NewSet(runs), shingle.NewSet(openings)
	return b, nil
}

func eachText(value any, visit func(string)) {
	switch value := value.(type) {
	case string:
		visit(value)
	case []any:
		for _, element := range value {
			eachText(element, visit)
		}
	case record.Object:
		for _, field := range value {
			if !describesRecord(record.Key(field.Name)) {
				eachText(field.Value, visit)
			}
		}
	}
}

// describesRecord knows the fields whose words, such as a licence notice, are no part of a test.
func describesRecord(key string) bool {
	return slices.Contains([]string{"id", "url", "author", "publisher"}, key) || strings.HasPrefix(key, "licen")
}

// Overlaps reports whether a text shares a run of 13 words with the benchmark,
// or holds the whole of a shorter item.
func (b *Benchmark) Overlaps(text string) bool {
	list := shingle.AppendWords(nil, text)
	var run []uint64
	for i, opening := range shingle.Append(nil, list, minItemWords) {
		if !b.openings.Has(opening) {
			continue
		}
		for n := minItemWords; n <= min(overlapWords, len(list)-i); n++ {
			if run = shingle.Append(run[:0], list[i:i+n], n); b.runs.Has(run[0]) {
				return true
			}
		}
	}
	return false
}
