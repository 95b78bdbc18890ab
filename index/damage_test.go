package index_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provd/corpus"
	"provd/index"
	"provd/index/indextest"
	"provd/words"
)

// damages returns a file's bytes with one flipped, or cut short, in many ways.
func damages(data []byte, flips int) (variants [][]byte) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := range flips {
		flipped := slices.Clone(data)
		flipped[(i*len(data)+random.IntN(len(data)))/flips] ^= 1 << random.IntN(8)
		variants = append(variants, flipped)
	}
	return append(variants, nil, data[:1], data[:len(data)/2], data[:len(data)-1])
}

// question asks a database everything. Any answer or error will do, but no crash.
func question(t *testing.T, db *index.Local) {
	t.Helper()
	ctx := t.Context()
	_, _ = db.Stats(ctx)
	snapshot, err := db.Snapshot(ctx)
	if err != nil {
		return
	}
	defer snapshot.Release()
	for _, err := range index.Documents(ctx, snapshot, index.Selector{}) {
		if err != nil && !errors.Is(err, index.ErrCorrupt) {
			t.Fatalf("damage is not called by its name: %v", err)
		}
	}
	text := words.Split(article(1, 1).Text)
	_, _ = must(index.Exact(snapshot))(t).Count(ctx, text.Keys[:3])
	_, _ = snapshot.Holders(ctx, [][]string{text.Keys}, corpus.HolderOptions{Limit: 5})
	found, _ := snapshot.Search(ctx, corpus.Query{Words: text.Keys, Text: text.Raw, Signals: corpus.AllSignals})
	for _, candidate := range found.Candidates {
		_, _ = snapshot.Excerpts(ctx, []corpus.Range{candidate.Range})
	}
}

func TestDamageIsReportedByNameAndCrashesNothing(t *testing.T) {
	t.Parallel()
	seed := indextest.New(t, articles(0, 8, 1)...)
	must(seed.Forget(t.Context(), byID("a7")))(t)
	must(seed.Restrict(t.Context(), byID("a6")))(t)
	dir := copyDatabase(t, seed.Folder())
	paths := append(must(filepath.Glob(filepath.Join(dir, "0*")))(t), filepath.Join(dir, "manifest"))
	equal(t, "a segment, two lists and the manifest", len(paths), 4)
	for _, path := range paths {
		sound := must(os.ReadFile(path))(t)
		for i, damaged := range damages(sound, min(len(sound), 400)) {
			check(t, os.WriteFile(path, damaged, 0o600))
			db := reopen(t, dir, index.Options{})
			if report, err := db.Verify(t.Context()); !reports(report, path) {
				t.Fatalf("damage %d of %s: %+v, %v", i, path, report, err)
			}
			question(t, db)
			check(t, db.Close())
		}
		check(t, os.Remove(path))
		if db, err := index.Open(t.Context(), dir, index.Options{Create: true}); err == nil {
			equal(t, "missing "+path, reports(must(db.Verify(t.Context()))(t), path), true)
			check(t, db.Close())
		} else {
			equal(t, "missing "+path, errors.Is(err, index.ErrCorrupt) && strings.Contains(err.Error(), path), true)
		}
		check(t, os.WriteFile(path, sound, 0o600))
	}
	verify(t, reopen(t, dir, index.Options{}))
}

func TestDamageIsNeverCopied(t *testing.T) {
	dir := copyDatabase(t, indextest.New(t, articles(0, 8, 1)...).Folder())
	path := filepath.Join(dir, "000001.segment")
	data := must(os.ReadFile(path))(t)
	data[bytes.Index(data, []byte("harbour"))] = 'b'
	check(t, os.WriteFile(path, data, 0o600))
	db := reopen(t, dir, index.Options{NoModel: true})
	indextest.Ingest(t, db, article(9, 1))
	_, err := db.Compact(t.Context())
	equal(t, "compact refuses", errors.Is(err, index.ErrCorrupt), true)
	_, err = db.Backup(t.Context(), filepath.Join(t.TempDir(), "backup"))
	equal(t, "backup refuses", err != nil, true)
	equal(t, "still reported", reports(must(db.Verify(t.Context()))(t), path), true)
}

func TestDerivedStoresAreReportedAndRebuilt(t *testing.T) {
	t.Parallel()
	seed := indextest.New(t, articles(0, 8, 1)...)
	must(seed.Search(t.Context(), index.SearchQuery{Text: "tide"}))(t)
	for _, pattern := range []string{"catalog/*.sst", "catalog/MANIFEST", "catalog/SEAL", "search/*/store/*.zap", "search/*/store/root.bolt"} {
		for _, reindex := range []bool{true, false} {
			dir := copyDatabase(t, seed.Folder())
			path := must(filepath.Glob(filepath.Join(dir, pattern)))(t)[0]
			check(t, os.WriteFile(path, damages(must(os.ReadFile(path))(t), 1)[0], 0o600))
			db := reopen(t, dir, index.Options{NoModel: true})
			problems := must(db.Verify(t.Context()))(t).Problems
			equal(t, pattern, len(problems) == 1 && problems[0].Derived && strings.HasPrefix(path, problems[0].File), true)
			if reindex {
				must(db.Reindex(t.Context()))(t)
				verify(t, db)
			}
			equal(t, pattern, outcomes(indextest.Ingest(t, db, articles(0, 8, 1)...)), [5]int{2: 8})
			equal(t, pattern, must(db.Search(t.Context(), index.SearchQuery{Text: "tide"}))(t).Total, 8)
			verify(t, db)
		}
	}
}
