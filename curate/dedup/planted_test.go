package dedup_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"provd/curate/curatetest"
	"provd/curate/dedup"
	"provd/document"
	"provd/index/indextest"
	"provd/ingest"
)

// TestPlantedCopies plants copies in the benchmark corpus, where that is at hand.
// It takes a part of the corpus, or with PROVD_TEST_WHOLE_CORPUS set all of it.
func TestPlantedCopies(t *testing.T) {
	const folder = "../../../shared/bench/corpus"
	paths := []string{folder + "/rfc.jsonl.zst", folder + "/mixed.jsonl.zst"}
	longest := 10_000 // bytes: short RFCs have the largest share of boilerplate
	if _, err := os.Stat(folder); err != nil {
		t.Skip("no benchmark corpus")
	}
	if os.Getenv("PROVD_TEST_WHOLE_CORPUS") != "" {
		paths, longest = []string{folder}, math.MaxInt
	}
	w := curatetest.NewWriter(1)
	var docs []document.Document
	type planted struct{ way, work string }
	copies := map[string]planted{}
	for work, err := range ingest.Read(t.Context(), paths, ingest.Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		if len(work.Text) > longest {
			continue
		}
		if docs = append(docs, work); w.IntN(4) > 0 {
			continue
		}
		way, text := "exact", work.Text
		switch w.IntN(3) {
		case 1:
			way, text = "reformatted", w.Reformat(text)
		case 2:
			way, text = "edited", w.Edit(text, 0.1)
		}
		docs = append(docs, doc("planted/"+work.ID, "", text))
		copies["planted/"+work.ID] = planted{way, work.ID}
	}
	report := find(t, indextest.New(t, docs...))
	clusterOf := map[string]*dedup.Cluster{}
	for i := range report.Clusters {
		cluster := &report.Clusters[i]
		clusterOf[cluster.Origin.ID] = cluster
		for _, c := range cluster.Copies {
			clusterOf[c.ID] = cluster
			if strings.HasPrefix(c.ID, "rfc/") && strings.HasPrefix(cluster.Origin.ID, "rfc/") && c.Similarity < 0.6 {
				t.Errorf("%s is taken for a copy of %s", c.ID, cluster.Origin.ID)
			}
		}
	}
	total, found, wrong := map[string]int{}, map[string]int{}, 0
	for id, c := range copies {
		switch total[c.way]++; clusterOf[id] {
		case nil:
			t.Logf("missed %s (%s)", id, c.way)
		case clusterOf[c.work]:
			found[c.way]++
		default:
			wrong++
		}
	}
	t.Logf("found %v of %v, and put %d with another work; %d duplicates in all", found, total, wrong, report.Duplicates)
	for way := range total {
		if 100*found[way] < 99*total[way] || 100*wrong > len(copies) {
			t.Errorf("too few %s copies found, or too many wrong", way)
		}
	}
}
