package embedding_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"provd/embedding"
	"provd/embedding/embeddingtest"
)

func rowsOf(m *embedding.Model, text string) (rows []embedding.Row) {
	for word := range strings.FieldsSeq(text) {
		rows = m.AppendRows(rows, word)
	}
	return rows
}

func embed(m *embedding.Model, text string) *embedding.Vector {
	var v embedding.Vector
	m.Embed(&v, rowsOf(m, text))
	return &v
}

func TestDefaultModelSplitsWordsAsBERTDoes(t *testing.T) {
	m := embeddingtest.Model(t)
	for word, want := range map[string][]embedding.Row{
		"the":                     {1996},
		"café":                    {7668},
		"unaffable":               {14477, 20961, 3468},
		"don't":                   {2123, 1056},
		"":                        nil,
		"!":                       nil,
		"привет":                  nil,
		"中":                       nil,
		"the☃":                    nil,
		"\xff":                    nil,
		strings.Repeat("é", 101):  nil,
		strings.Repeat("한", 5000): nil,
	} {
		if got := m.AppendRows(nil, word); !slices.Equal(got, want) {
			t.Errorf("AppendRows(%.20q) = %v, want %v", word, got, want)
		}
		rows := make([]embedding.Row, 0, 8)
		if n := testing.AllocsPerRun(5, func() { m.AppendRows(rows, word) }); n != 0 {
			t.Errorf("AppendRows(%.20q) allocates %v times", word, n)
		}
	}
}

func TestRankOrdersWordsByFrequency(t *testing.T) {
	m := embeddingtest.Model(t)
	last := 0
	for _, word := range []string{"the", "a", "i", "7", "house", "harbour", "thyroid"} {
		rank := m.Rank(word)
		if rank <= last {
			t.Errorf("Rank(%q) = %d, want more than %d", word, rank, last)
		}
		last = rank
	}
	for _, word := range []string{"unaffable", "", "##s", "中"} {
		if rank := m.Rank(word); rank != 0 {
			t.Errorf("Rank(%q) = %d, want 0", word, rank)
		}
	}
}

func TestSimilarMeaningsAreClose(t *testing.T) {
	m := embeddingtest.Model(t)
	text := embed(m, "the physician bought a big automobile")
	if got := embedding.Cosine(text, embed(m, "a doctor purchased the large car")); got < 0.5 {
		t.Errorf("cosine with a paraphrase = %v", got)
	}
	if got := embedding.Cosine(text, embed(m, "the glacier melted over a wet summer")); got > 0.2 {
		t.Errorf("cosine with an unrelated text = %v", got)
	}
	rows := rowsOf(m, "doctor physician glacier")
	if near, far := m.RowCosine(rows[0], rows[1]), m.RowCosine(rows[0], rows[2]); near < 0.5 || far > 0.2 {
		t.Errorf("RowCosine = %v for synonyms and %v for unrelated words", near, far)
	}
	if got := m.RowCosine(rows[0], rows[0]); got != 1 {
		t.Errorf("RowCosine of a row with itself = %v", got)
	}
}

func TestNoKnownWordGivesZero(t *testing.T) {
	m := embeddingtest.Model(t)
	v := embed(m, "words")
	m.Embed(v, nil)
	if *v != (embedding.Vector{}) || m.Code(nil) != (embedding.Code{}) || embedding.Cosine(v, v) != 0 {
		t.Errorf("the vector of no rows is %v and its code %x", *v, m.Code(nil))
	}
}

func randomRows(n int) []embedding.Row {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	rows := make([]embedding.Row, n)
	for i := range rows {
		rows[i] = embedding.Row(1995 + math.Pow(27000, random.Float64())) // by Zipf's law
	}
	return rows
}

func TestAnyNumberOfRowsGivesAUnitVectorAndItsCode(t *testing.T) {
	m := embeddingtest.Model(t)
	for _, n := range []int{1, 2, 80, 256, 257, 512, 100_000} {
		rows := randomRows(n)
		var v, repeated embedding.Vector
		m.Embed(&v, rows)
		if m.Code(rows) != v.Code() {
			t.Errorf("%d rows: Code differs from the signs of Embed", n)
		}
		m.Embed(&repeated, slices.Repeat(rows, 1+1_000_000/n))
		if got := embedding.Cosine(&v, &repeated); got < 0.999 || repeated.Code() != v.Code() {
			t.Errorf("%d rows: repeating them changed the vector: cosine %v", n, got)
		}
	}
}

func BenchmarkAppendRows(b *testing.B) {
	m := embeddingtest.Model(b)
	for _, word := range []string{"harbour", "unaffable"} {
		b.Run(word, func(b *testing.B) {
			rows := make([]embedding.Row, 0, 8)
			for b.Loop() {
				m.AppendRows(rows, word)
			}
		})
	}
}

func BenchmarkPassageOf80Rows(b *testing.B) {
	const size, count = 80, 1 << 14
	m, rows := embeddingtest.Model(b), randomRows(size*count)
	b.Run("Code", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			m.Code(rows[i%count*size:][:size])
		}
	})
	b.Run("Embed", func(b *testing.B) {
		var v embedding.Vector
		for i := 0; b.Loop(); i++ {
			m.Embed(&v, rows[i%count*size:][:size])
		}
	})
}
