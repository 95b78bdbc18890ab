package guard_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"provd/attribution"
	"provd/guard"
	"provd/index"
	"provd/index/indextest"
)

// BenchmarkStream writes the benchmark's queries word by word, against the
// database that PROVD_TEST_DB names. Many of them are copies.
func BenchmarkStream(b *testing.B) {
	queries, err := os.ReadFile("../../shared/bench/queries.jsonl")
	if err != nil || os.Getenv("PROVD_TEST_DB") == "" {
		b.Skip("needs ../shared, and its corpus ingested into PROVD_TEST_DB")
	}
	db, err := index.Open(b.Context(), os.Getenv("PROVD_TEST_DB"), index.Options{NoModel: true})
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	snapshot := indextest.Snapshot(b, db)
	protected := guard.Corpus{Store: snapshot, Boilerplate: attribution.New(snapshot, nil).Boilerplate, OptOuts: true}
	var texts [][]string
	for line := range strings.Lines(string(queries)) {
		var query struct{ Text string }
		if err := json.Unmarshal([]byte(line), &query); err != nil {
			b.Fatal(err)
		}
		texts = append(texts, strings.SplitAfter(query.Text, " "))
	}
	for name, rules := range map[string][]guard.Rule{
		"default":     nil,
		"stop-all":    {{Action: guard.Stop, Words: 30, Edits: 2}},
		"redact-all":  {{Action: guard.Redact, Words: 30, Edits: 2}},
		"short-seeds": {{Action: guard.Stop, Words: 20, Edits: 3}},
	} {
		protected.OptOuts = rules == nil
		g := newGuard(b, protected, rules...)
		b.Run(name, func(b *testing.B) {
			written := 0
			for i := 0; b.Loop(); i++ {
				written += writeUntilStopped(b, g.Stream(), texts[i%len(texts)])
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(written), "µs/word")
		})
	}
}

func writeUntilStopped(b *testing.B, s *guard.Stream, pieces []string) (written int) {
	for ; written < len(pieces) && s.Action() != guard.Stop; written++ {
		if _, err := s.Write(b.Context(), pieces[written]); err != nil {
			b.Fatal(err)
		}
	}
	return written
}
