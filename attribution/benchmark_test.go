package attribution_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"provd/attribution"
	"provd/index"
	"provd/index/indextest"
)

// BenchmarkAttribute traces the queries in PROVD_BENCH_QUERIES to the database in PROVD_BENCH_DB, for profiling.
func BenchmarkAttribute(b *testing.B) {
	lines, err := os.ReadFile(os.Getenv("PROVD_BENCH_QUERIES"))
	if err != nil {
		b.Skip("set PROVD_BENCH_QUERIES and PROVD_BENCH_DB")
	}
	var requests []attribution.Request
	for line := range strings.Lines(string(lines)) {
		var request attribution.Request
		if err := json.Unmarshal([]byte(line), &request); err != nil {
			b.Fatal(err)
		}
		requests = append(requests, request)
	}
	db, err := index.Open(b.Context(), os.Getenv("PROVD_BENCH_DB"), index.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	snapshot := indextest.Snapshot(b, db)
	attributor := attribution.New(snapshot, snapshot.Model())
	for i := 0; b.Loop(); i++ {
		if _, err := attributor.Attribute(b.Context(), requests[i%len(requests)]); err != nil {
			b.Fatal(err)
		}
	}
}
