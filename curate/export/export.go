// Package export writes a corpus as a training set: filtered, cleaned, and with
// a manifest of what each rule removed. It may import index, attribution (for
// its Filter), ingest, the other packages of curate and the leaf packages.
package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"provd/attribution"
	"provd/curate/dedup"
	"provd/document"
	"provd/index"
	"provd/outfile"
	"provd/parallel"
)

// Options says what to write, and where.
type Options struct {
	// Path is the file to write. With the Path "-", Stdout is written instead.
	Path   string
	Stdout io.Writer
	// Format, if set, replaces the one that Path ends in.
	Format Format
	// SplitByTier writes a file for each tier, named as in train.permissive.jsonl.
	SplitByTier bool
	// ManifestPath is where the manifest goes. By default that is Path and
	// ".manifest.json", or nowhere for Stdout.
	ManifestPath string

	Filter attribution.Filter
	// Benchmark, if set, leaves out the documents that overlap it.
	Benchmark *Benchmark
	// DropDuplicates, if set, is the loosest kind of duplicate to leave out.
	DropDuplicates dedup.Kind
	// CutRepeats leaves each repeated passage in its first holder alone.
	CutRepeats bool
	// MaskPersonal replaces what package privacy finds in texts, titles and authors.
	MaskPersonal bool
	// Goldfish, if above 0, marks one word in that many to be left out of the
	// loss: in all documents, or in those of GoldfishTiers.
	Goldfish      int
	GoldfishTiers []document.Tier

	// Progress is told how many bytes of text the current pass has read.
	Progress func(read, total int64)
}

// Check returns index.ErrInvalid for options that contradict each other.
func (o *Options) Check() error {
	var problem error
	switch _, unknown := o.format(); {
	case unknown != nil:
		problem = unknown
	case o.SplitByTier && o.IsStream():
		problem = errors.New("to split by tier, name a file such as train.jsonl")
	case o.ManifestPath == toStdout || outfile.CheckDistinct(o.Paths(), nil) != nil:
		problem = errors.New("the manifest needs a file of its own")
	case o.Goldfish < 0 || o.Goldfish == 1:
		problem = errors.New("a goldfish mask takes one word in K: K must be at least 2")
	case o.Goldfish == 0 && len(o.GoldfishTiers) > 0:
		problem = errors.New("goldfish tiers are given without a goldfish K")
	default:
		return nil
	}
	return fmt.Errorf("%w: %w", index.ErrInvalid, problem)
}

// Write exports a database. Files appear under their names only once all are
// whole, and the same corpus and options give the same bytes.
func Write(ctx context.Context, db index.Database, options Options) (*Manifest, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	out, err := newOutput(&options)
	if err != nil {
		return nil, err
	}
	defer out.discard()
	stats, err := db.Stats(ctx)
	if err != nil {
		return nil, err
	}
	snapshot, err := db.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Release()

	j := &job{Options: options, snapshot: snapshot, manifest: newManifest(&options, snapshot, stats.Forgotten)}
	if err := j.choose(ctx); err != nil {
		return nil, err
	}
	for r, err := range readAll(ctx, j, func(entry *index.Entry, doc document.Document) (*rendered, error) {
		return j.render(entry, doc, out.format)
	}) {
		if err != nil {
			return nil, err
		}
		if j.manifest.count(r); !r.emptied {
			if err := out.write(r); err != nil {
				return nil, err
			}
		}
	}
	return j.manifest, out.commit(j.manifest)
}

// readAll runs work on each chosen document on all cores, and yields the results in order.
func readAll[T any](ctx context.Context, j *job, work func(*index.Entry, document.Document) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var read, total int64
		for i := range j.chosen {
			total += int64(j.chosen[i].TextBytes)
		}
		size := func(entry *index.Entry) int { return entry.TextBytes }
		n := 0
		for result, err := range parallel.InOrder(ctx, parallel.Each(j.chosen), size, func(ctx context.Context, entry *index.Entry) (T, error) {
			doc, err := j.snapshot.Document(ctx, entry.Ref)
			if err != nil {
				return *new(T), err
			}
			return work(entry, doc)
		}) {
			if !yield(result, err) || err != nil {
				return
			}
			if read, n = read+int64(j.chosen[n].TextBytes), n+1; j.Progress != nil {
				j.Progress(read, total)
			}
		}
	}
}
