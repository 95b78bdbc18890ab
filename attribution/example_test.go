package attribution_test

import (
	"context"
	"fmt"

	"provd/attribution"
	"provd/index"
	"provd/ingest"
)

func Example() {
	ctx := context.Background()
	db, err := index.OpenScratch(ctx, index.Options{NoModel: true})
	if err != nil {
		panic(err)
	}
	defer db.Close()
	docs := ingest.Read(ctx, []string{"../examples/corpus.jsonl"}, ingest.Options{})
	if _, err := db.Ingest(ctx, docs, index.IngestOptions{}); err != nil {
		panic(err)
	}
	snapshot, err := db.Snapshot(ctx)
	if err != nil {
		panic(err)
	}
	defer snapshot.Release()

	result, err := attribution.New(snapshot, snapshot.Model()).Attribute(ctx, attribution.Request{
		Text: "Most recipes contained far more iron than the tannin could bind, and the surplus catalyses reactions that snip the cellulose fibres.",
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Verdict, "from", result.Sources[0].Title)
	// Output: verbatim from Why old ink eats its own page
}
