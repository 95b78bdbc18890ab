package guard_test

import (
	"strings"
	"testing"

	"provd/attribution"
	"provd/guard"
	"provd/index"
	"provd/index/indextest"
)

// BenchmarkStream writes outputs word by word, and times each word.
func BenchmarkStream(b *testing.B) {
	location, outputs := indextest.Measured(b)
	db, err := index.Open(b.Context(), location, index.Options{NoModel: true})
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	snapshot := indextest.Snapshot(b, db)
	protected := guard.Corpus{Store: snapshot, Boilerplate: attribution.New(snapshot, nil).Boilerplate, OptOuts: true}
	var texts [][]string
	for _, output := range outputs {
		texts = append(texts, strings.SplitAfter(output, " "))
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
