package embedding_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provd/embedding"
)

const smallTokenizer = `{"model": {"type": "WordPiece", "vocab": {"[UNK]": 0, "sea": 1, "ocean": 2, "##s": 3}}}`

type tensor struct {
	name, format string
	shape        []int
	values       any
}

func safetensors(t *testing.T, tensors ...tensor) []byte {
	t.Helper()
	entries := map[string]any{}
	var values []byte
	for _, x := range tensors {
		start := len(values)
		var err error
		values, err = binary.Append(values, binary.LittleEndian, x.values)
		check(t, err)
		entries[x.name] = map[string]any{"dtype": x.format, "shape": x.shape, "data_offsets": []int{start, len(values)}}
	}
	header, err := json.Marshal(entries)
	check(t, err)
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, values)
}

func smallWeights(t *testing.T) []byte {
	t.Helper()
	return safetensors(t, tensor{"embeddings", "F32", []int{4, 2}, []float32{1, 1, 2, 0, 1, 0, 0, -2}})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFolder(t *testing.T, dir, tokenizer string, weights []byte) embedding.Options {
	t.Helper()
	check(t, os.WriteFile(filepath.Join(dir, "tokenizer.json"), []byte(tokenizer), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "model.safetensors"), weights, 0o600))
	return embedding.Options{Dir: dir}
}

func emptyCache(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("PROVD_CACHE", dir)
	return dir
}

// loadID loads a model and closes it again.
func loadID(t *testing.T, o embedding.Options) string {
	t.Helper()
	m, err := embedding.Load(t.Context(), o)
	check(t, err)
	id := m.ID()
	check(t, m.Close())
	return id
}

func TestModel2VecFolder(t *testing.T) {
	emptyCache(t)
	o := writeFolder(t, t.TempDir(), smallTokenizer, smallWeights(t))
	m, err := embedding.Load(t.Context(), o)
	check(t, err)
	if got := *embed(m, "seas lake"); got != (embedding.Vector{23170, -23170}) {
		t.Errorf("vector = %v, want the diagonal", got)
	}
	if m.Name() != filepath.Base(o.Dir) {
		t.Errorf("Name = %q, want the folder's", m.Name())
	}
	if got := loadID(t, embedding.Options{ID: m.ID()}); got != m.ID() {
		t.Errorf("loading by ID gave %s, want %s", got, m.ID())
	}

	const plusOne, minusOne = 0x3c00, 0xbc00
	writeFolder(t, o.Dir, smallTokenizer, safetensors(t,
		tensor{"embeddings", "F16", []int{3, 2}, []uint16{plusOne, plusOne, plusOne, 0, 0, minusOne}},
		tensor{"mapping", "I64", []int{4}, []int64{0, 1, 1, 2}},
		tensor{"weights", "F64", []int{4}, []float64{1, 2, 1, 2}}))
	if loadID(t, o) != m.ID() {
		t.Error("the same vectors, saved with a mapping and weights, gave another ID")
	}
	writeFolder(t, o.Dir, smallTokenizer, safetensors(t, tensor{"embeddings", "I8", []int{4, 1}, []int8{1, 2, 3, 4}}))
	if loadID(t, o) == m.ID() {
		t.Error("a changed folder kept its ID")
	}
}

func TestBadFolderNamesTheCause(t *testing.T) {
	emptyCache(t)
	good := smallWeights(t)
	one := func(name, format string, shape []int, values any) []byte {
		return safetensors(t, tensor{name, format, shape, values})
	}
	const bert = "embeddings.word_embeddings.weight"
	for _, c := range []struct {
		want, tokenizer string
		weights         []byte
	}{
		{"tokenizer.json: unexpected end", "", good},
		{"only WordPiece", `{"model": {"type": "Unigram", "vocab": [["a", 0]]}}`, good},
		{"only uncased", strings.Replace(smallTokenizer, "sea", "Sea", 1), good},
		{"from 0 to 3", strings.Replace(smallTokenizer, "3", "9", 1), good},
		{"git lfs pull", smallTokenizer, []byte("version https://git-lfs.github.com/spec/v1\n")},
		{"cut short", smallTokenizer, good[:len(good)-1]},
		{"found neither", smallTokenizer, one("other", "I8", []int{4}, make([]int8, 4))},
		{"unsupported type", smallTokenizer, one("embeddings", "BOOL", []int{4}, make([]int8, 4))},
		{"has 4 tokens", smallTokenizer, one("embeddings", "I8", []int{2, 2}, make([]int8, 4))},
		{"shape", smallTokenizer, one("embeddings", "I8", []int{4, 1 << 62}, make([]int8, 4))},
		{"NaN in row 1", smallTokenizer, one("embeddings", "F64", []int{4, 1}, []float64{0, math.NaN(), 0, 0})},
		{"have 1 dimensions", smallTokenizer, one(bert, "I8", []int{4, 1}, make([]int8, 4))},
		{"too few dimensions", smallTokenizer, one(bert, "I8", []int{4, 288}, make([]int8, 4*288))},
		{"to row 5 of 1", smallTokenizer, safetensors(t,
			tensor{"embeddings", "I8", []int{1, 1}, []int8{1}}, tensor{"mapping", "I32", []int{4}, []int32{0, 5, 0, 0}})},
	} {
		_, err := embedding.Load(t.Context(), writeFolder(t, t.TempDir(), c.tokenizer, c.weights))
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, embedding.ErrUnavailable) {
			t.Errorf("error = %v, want one with %q", err, c.want)
		}
	}
}

func TestMutatedWeightsAreLoadedOrRefused(t *testing.T) {
	emptyCache(t)
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		weights := smallWeights(t)
		weights[random.IntN(len(weights))] = "0129-,[]\x00\xff"[random.IntN(10)]
		m, err := embedding.Load(t.Context(), writeFolder(t, t.TempDir(), smallTokenizer, weights))
		if err == nil {
			embed(m, "seas oceans")
		} else if !strings.Contains(err.Error(), "model.safetensors") {
			t.Errorf("error %q does not name the file", err)
		}
	}
}

func TestDamagedCacheIsNeverUsed(t *testing.T) {
	cache := emptyCache(t)
	o := writeFolder(t, t.TempDir(), smallTokenizer, smallWeights(t))
	id := loadID(t, o)
	path := filepath.Join(cache, "models", id+".table")
	good, err := os.ReadFile(path)
	check(t, err)
	last := len(good) - 1
	for _, damaged := range [][]byte{nil, good[:100], good[:last], slices.Concat(good[:last], []byte{^good[last]})} {
		check(t, os.WriteFile(path, damaged, 0o600))
		if _, err := embedding.Load(t.Context(), embedding.Options{ID: id}); !errors.Is(err, embedding.ErrUnavailable) {
			t.Errorf("a damaged table of %d bytes gave %v", len(damaged), err)
		}
		if loadID(t, o) != id || loadID(t, embedding.Options{ID: id}) != id {
			t.Error("the table was not made again")
		}
	}
}

func TestUnwritableCacheStillGivesTheModel(t *testing.T) {
	emptyCache(t)
	o := writeFolder(t, t.TempDir(), smallTokenizer, smallWeights(t))
	id := loadID(t, o)
	t.Setenv("PROVD_CACHE", filepath.Join(o.Dir, "tokenizer.json"))
	if got := loadID(t, o); got != id {
		t.Errorf("ID = %s, want %s", got, id)
	}
}
