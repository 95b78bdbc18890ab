package attribution_test

import (
	"testing"

	"provd/attribution"
	"provd/index"
	"provd/index/indextest"
)

// BenchmarkAttribute traces outputs one at a time, for profiling.
func BenchmarkAttribute(b *testing.B) {
	location, outputs := indextest.Measured(b)
	db, err := index.Open(b.Context(), location, index.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	snapshot := indextest.Snapshot(b, db)
	attributor := attribution.New(snapshot, snapshot.Model())
	for i := 0; b.Loop(); i++ {
		if _, err := attributor.Attribute(b.Context(), attribution.Request{Text: outputs[i%len(outputs)]}); err != nil {
			b.Fatal(err)
		}
	}
}
