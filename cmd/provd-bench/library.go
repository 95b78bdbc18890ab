package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"time"

	"github.com/dustin/go-humanize"

	"provd/attribution"
	"provd/corpus"
	"provd/embedding"
	"provd/index"
	"provd/words"
)

// Counts are timed on this many phrases of this many words.
const (
	phrases     = 2000
	phraseWords = 5
)

func (b *bench) timeLibrary(ctx context.Context) (err error) {
	db, err := index.Open(ctx, b.database, index.Options{Model: embedding.Options{Dir: os.Getenv("PROVD_MODEL")}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	stats, err := db.Stats(ctx)
	if err != nil {
		return err
	}
	b.report("corpus", "%s documents, %s words, %s of text, embeddings %t",
		humanize.Comma(int64(stats.Documents)), humanize.Comma(stats.Words), size(stats.TextBytes), stats.Embeddings)
	b.report("database", "%s, %.2fx the text, segments %d", size(stats.DiskBytes), float64(stats.DiskBytes)/float64(stats.TextBytes), stats.Segments)

	snapshot, err := db.Snapshot(ctx)
	if err != nil {
		return err
	}
	defer snapshot.Release()
	attributor := attribution.New(snapshot, snapshot.Model())
	times, err := timeEach(b.queries, func(query attribution.Request) error {
		_, err := attributor.Attribute(ctx, query)
		return err
	})
	if err != nil {
		return err
	}
	b.report("attribute", "%s", spread(times))
	return b.timeCount(ctx, snapshot)
}

// timeCount includes splitting each phrase into words.
func (b *bench) timeCount(ctx context.Context, snapshot index.Snapshot) error {
	exact, err := index.Exact(snapshot)
	if err != nil {
		return err
	}
	sample, err := samplePhrases(ctx, snapshot)
	if err != nil {
		return err
	}
	times, err := timeEach(sample, func(phrase corpus.Excerpt) error {
		_, err := exact.Count(ctx, words.Split(phrase.Text).Keys)
		return err
	})
	if err == nil {
		b.report("count", "%s", spread(times))
	}
	return err
}

// samplePhrases takes phrases from all over the corpus, each place as likely as another.
func samplePhrases(ctx context.Context, snapshot index.Snapshot) ([]corpus.Excerpt, error) {
	random := rand.New(rand.NewPCG(1, 1))
	meanGap := max(snapshot.Summary().Words/phrases, 1)
	var ranges []corpus.Range
	next := 0
	for entry, err := range snapshot.Find(ctx, index.Selector{}) {
		if err != nil {
			return nil, err
		}
		starts := max(entry.Words-phraseWords+1, 0)
		for ; next < starts; next += 1 + int(random.Int64N(2*meanGap)) {
			ranges = append(ranges, corpus.Range{Doc: entry.Ref, From: next, To: next + phraseWords})
		}
		next -= starts
	}
	if len(ranges) == 0 {
		return nil, errors.New("the corpus is too small to take phrases from")
	}
	random.Shuffle(len(ranges), func(i, j int) { ranges[i], ranges[j] = ranges[j], ranges[i] })
	return snapshot.Excerpts(ctx, ranges)
}

func timeEach[T any](items []T, call func(T) error) ([]time.Duration, error) {
	times := make([]time.Duration, len(items))
	for i, item := range items {
		started := time.Now()
		if err := call(item); err != nil {
			return nil, err
		}
		times[i] = time.Since(started)
	}
	return times, nil
}
