// Command provd-fit fits the confidence models on labelled queries, and measures
// them on data sets left out of the fit. docs/accuracy.md describes the method.
//
//	go run ./cmd/provd-fit [-out FILE] [-measure DIR] QUERIES.jsonl CORPUS [SMALLER-CORPUS...]
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"

	"provd/attribution/confidence"
	"provd/embedding"
)

func main() {
	out := flag.String("out", "attribution/confidence/models.json", "where to write the models")
	measureDir := flag.String("measure", "", "a folder for the results with each data set, and each signal, left out")
	flag.Parse()
	if flag.NArg() < 2 {
		fmt.Fprintln(os.Stderr, "usage: provd-fit [flags] QUERIES.jsonl CORPUS [SMALLER-CORPUS...]")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := run(context.Background(), flag.Arg(0), flag.Args()[1:], *out, *measureDir); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, queriesPath string, corpora []string, out, measureDir string) error {
	model, err := embedding.Load(ctx, embedding.Options{Download: true})
	if err != nil {
		return err
	}
	queries, err := readQueries(queriesPath)
	if err != nil {
		return err
	}
	var libraries []*library
	for _, path := range corpora {
		l, err := readLibrary(ctx, path, model)
		if err != nil {
			return err
		}
		defer l.close()
		libraries = append(libraries, l)
	}
	g := gatherer{models: confidence.Fitted()}
	if err := g.gatherAll(ctx, libraries, queries); err != nil {
		return err
	}
	log.Printf("fitting on %d hypotheses", len(g.examples))
	models := g.fit("")
	encoded, err := json.Marshal(models)
	if err != nil {
		return err
	}
	if err := os.WriteFile(out, append(bytes.ReplaceAll(encoded, []byte(`{"figures"`), []byte("\n"+`{"figures"`)), '\n'), 0o644); err != nil {
		return err
	}
	if measureDir == "" {
		return nil
	}
	return g.measure(ctx, libraries[0], queries, models, measureDir)
}
