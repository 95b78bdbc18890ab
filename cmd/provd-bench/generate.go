package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/goccy/go-json"

	"provd/document"
	"provd/ingest"
	"provd/words"
)

// The lengths of short documents, in words: a post or a comment.
const shortestPost, longestPost = 15, 65

// plan gives the lengths, in words, of the documents to make for one of the seed.
type plan func(seed *words.Text) []int

// grown plans a corpus some times as large as its seed, with the same lengths.
func grown(times int) plan {
	return func(seed *words.Text) []int {
		var lengths []int
		for i := 1; i < times && len(seed.Keys) > 0; i++ {
			lengths = append(lengths, len(seed.Keys))
		}
		return lengths
	}
}

// short plans a number of short documents, spread evenly over the seed's text.
func short(ctx context.Context, seedPath string, documents int) (plan, error) {
	var total, seen, planned int64
	if err := eachDocument(ctx, seedPath, func(doc *document.Document) error {
		total += int64(len(doc.Text))
		return nil
	}); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(2, 2))
	return func(seed *words.Text) []int {
		var lengths []int
		for seen += int64(len(seed.Raw)); planned < seen*int64(documents)/total; planned++ {
			lengths = append(lengths, shortestPost+random.IntN(longestPost-shortestPost+1))
		}
		return lengths
	}, nil
}

// generate writes each document of the seed, and those planned for it, to a new
// file of JSON Lines. The same seed always gives the same file.
func generate(ctx context.Context, seedPath, outPath string, lengths plan) (err error) {
	file, err := os.OpenFile(outPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	defer func() {
		if err = errors.Join(err, file.Close()); err != nil {
			err = errors.Join(err, os.Remove(outPath))
		}
	}()
	out := bufio.NewWriterSize(file, 1<<20)
	g := generator{encoder: json.NewEncoder(out), walk: newWalk()}
	if err := eachDocument(ctx, seedPath, func(doc *document.Document) error {
		seed := words.Split(doc.Text)
		g.walk.learn(seed)
		g.pending = append(g.pending, lengths(seed)...)
		if err := g.write(doc); err != nil || !g.walk.full() {
			return err
		}
		return g.writePending()
	}); err != nil {
		return err
	}
	return errors.Join(g.writePending(), out.Flush())
}

type generator struct {
	encoder *json.Encoder
	walk    *walk
	// pending has the length of each document to make from what walk has learnt.
	pending []int
	made    int
}

func (g *generator) writePending() error {
	const sites = 5000
	for _, length := range g.pending {
		g.made++
		id := fmt.Sprintf("generated/%d", g.made)
		meta := document.Meta{ID: id, URL: fmt.Sprintf("https://site-%d.example/%s", g.made%sites, id)}
		if err := g.write(&document.Document{Meta: meta, Text: g.walk.text(length)}); err != nil {
			return err
		}
	}
	g.pending = nil
	g.walk.forget()
	return nil
}

func (g *generator) write(doc *document.Document) error {
	return g.encoder.Encode(map[string]string{
		"id": doc.ID, "source": doc.Collection, "url": doc.URL, "title": doc.Title, "publisher": doc.Publisher,
		"author": doc.Author, "date": doc.Date, "license": doc.LicenseOriginal, "text": doc.Text,
	})
}

// eachDocument passes over bad records, as an ingest would.
func eachDocument(ctx context.Context, path string, visit func(*document.Document) error) error {
	found := false
	for doc, err := range ingest.Read(ctx, []string{path}, ingest.Options{}) {
		if err == nil {
			found, err = true, visit(&doc)
		}
		if _, rejected := errors.AsType[*ingest.RecordError](err); err != nil && !rejected {
			return err
		}
	}
	if !found {
		return fmt.Errorf("%s holds no documents", path)
	}
	return nil
}
