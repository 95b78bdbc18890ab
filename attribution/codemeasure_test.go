package attribution_test

import (
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"testing"

	"provd/attribution"
	"provd/document"
	"provd/embedding/embeddingtest"
	"provd/index"
	"provd/index/indextest"
)

var (
	goSample = flag.Int("go-sample", 0, "measure on Go's source tree, with so many functions in each row")
	goShare  = flag.Int("go-share", 100, "the percentage of the other packages that -go-sample ingests")
	goSeed   = flag.Uint64("go-seed", 1, "which functions -go-sample draws, and which packages it leaves out")
)

// rates counts, under each label, how often something held.
type rates map[string][2]int

func (r rates) add(label string, held bool) {
	n := r[label]
	if n[1]++; held {
		n[0]++
	}
	r[label] = n
}

func sizeOf(f goFunction) string {
	switch {
	case f.tokens < 100:
		return "050-099 tokens"
	case f.tokens < 200:
		return "100-199 tokens"
	}
	return "200+ tokens"
}

func names(source attribution.Source, file string) bool {
	return source.ID == file || slices.ContainsFunc(source.Copies, func(c attribution.Copy) bool { return c.ID == file })
}

// The figures of docs/code.md come from: go test ./attribution -run TestGoTree -v -go-sample 1000
func TestGoTree(t *testing.T) {
	if *goSample == 0 {
		t.Skip("pass -go-sample to measure")
	}
	embeddingtest.Model(t)
	var kept, left []document.Document
	for _, doc := range goFiles(t, ".") {
		if lot := crc32.ChecksumIEEE([]byte(path.Dir(doc.ID))); lot%5 == uint32(*goSeed%5) {
			left = append(left, doc)
		} else if int(lot/5%100) < *goShare {
			kept = append(kept, doc)
		}
	}
	snapshot := indextest.Snapshot(t, indextest.Open(t, index.Options{}, kept...))
	attributor, random, tally := attribution.New(snapshot, snapshot.Model()), rand.New(rand.NewPCG(*goSeed, 0)), rates{}
	measure := func(row string, f goFunction, function string, present bool) {
		result := traceCode(t, attributor, inAnswer(function), "")
		found := slices.ContainsFunc(result.Sources, func(s attribution.Source) bool { return names(s, f.file) })
		if tally.add(row+", only another file claimed", !found && len(result.Sources) > 0); present {
			tally.add(row+", found, "+sizeOf(f), found)
		}
		for _, s := range result.Sources {
			tally.add(fmt.Sprintf("%s, right at confidence %.1f", row, float64(int(10*s.Confidence))/10), names(s, f.file))
			if m := s.Matches[0]; !found {
				t.Logf("%s: %s given to %s, %s at %.2f\n%s\n====\n%s", row, f.file, s.ID, m.Kind, s.Confidence, f.text, m.SourceText)
			}
		}
	}
	for _, f := range drawFunctions(kept, random, *goSample) {
		measure("unchanged", f, f.text, true)
		measure("disguised", f, disguise(t, f.text, random, false), true)
		measure("disguised and edited", f, disguise(t, f.text, random, true), true)
	}
	for _, f := range drawFunctions(left, random, *goSample) {
		measure("left out", f, f.text, false)
		measure("left out and disguised", f, disguise(t, f.text, random, false), false)
	}
	for _, idiom := range idioms(t) {
		measure("idiom", goFunction{text: idiom}, idiom, false)
	}
	t.Logf("%d files in the corpus, with %d fingerprints; %d left out", len(kept), snapshot.Summary().Fingerprints, len(left))
	for _, label := range slices.Sorted(maps.Keys(tally)) {
		t.Logf("%-60s %4d of %4d %5.1f%%", label, tally[label][0], tally[label][1], 100*float64(tally[label][0])/float64(tally[label][1]))
	}
	if found := tally["disguised, found, 200+ tokens"]; 10*found[0] < 9*found[1] {
		t.Error("fewer than nine in ten long functions were found")
	}
}

// drawFunctions samples the functions of at least 50 tokens.
func drawFunctions(docs []document.Document, random *rand.Rand, n int) []goFunction {
	all := slices.DeleteFunc(goFunctions(docs), func(f goFunction) bool { return f.tokens < 50 })
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:min(n, len(all))]
}
