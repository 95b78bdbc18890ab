package segment_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"provd/corpus"
	"provd/document"
	"provd/index/segment"
	"provd/words"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func encode(docs []document.Document) []byte {
	builder := segment.NewBuilder(nil)
	for _, doc := range docs {
		builder.Add(doc)
	}
	var file bytes.Buffer
	must(builder.WriteTo(&file))
	return file.Bytes()
}

func open(t *testing.T, file []byte) (*segment.Segment, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "segment")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := segment.Open(path)
	if err == nil {
		t.Cleanup(func() { _ = s.Close() })
	}
	return s, err
}

// randomDocs mixes awkward spellings and gaps with words from a vocabulary of
// the given size, and repeats stretches so that suffixes tie past the sort depth.
func randomDocs(random *rand.Rand, count, maxWords, vocabulary int) []document.Document {
	odd := []string{"The", "NASA", "McCoy", "Élan", "e\u0301lan", "ﬁn", "Мир", "МИР", "字", "か\u3099", "so\u00adft", "1st", "Straße", "pаper"}
	gaps := []string{" ", " ", " ", " ", " ", " ", ", ", ". ", "\n", "-", "'", " 🙂 ", "\r\n\r\n", " **", "\x00"}
	docs := make([]document.Document, count)
	var all []string
	for i := range docs {
		var text strings.Builder
		text.WriteString([]string{"", "", "  ", "“"}[random.IntN(4)])
		for n := random.IntN(maxWords); n > 0; n-- {
			next := []string{fmt.Sprint("w", random.IntN(1+random.IntN(vocabulary)))}
			if pick := random.IntN(100); pick < 5 {
				next[0] = odd[random.IntN(len(odd))]
			} else if pick == 5 && len(all) > 100 {
				next = all[random.IntN(len(all)-100):][:random.IntN(100)]
				n -= len(next) / 2
			}
			for _, word := range next {
				text.WriteString(word + gaps[random.IntN(len(gaps))])
			}
			all = append(all, next...)
		}
		docs[i] = document.Document{Text: text.String(), Meta: document.Meta{
			ID: fmt.Sprint(i), URL: "https://example.org/é", Date: "2001-02", Tier: document.Unknown, Line: i * 50, Background: i%7 == 3,
		}}
	}
	return docs
}

func TestDocumentsAndExcerptsComeBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	docs := append(randomDocs(random, 300, 30, 50), randomDocs(random, 60, 9000, 60_000)...)
	s := must(open(t, encode(docs)))
	set := segment.NewSet([]segment.Part{{Segment: s}}, nil, nil)
	for i, doc := range docs {
		if got := must(s.Document(i)); got != doc {
			t.Fatalf("document %d came back as %.200v, want %.200v", i, got, doc)
		}
		keys := words.Split(doc.Text).Keys
		from := random.IntN(len(keys) + 1)
		to := from + random.IntN(len(keys)+1-from)
		e := must(set.Excerpts(t.Context(), []corpus.Range{{Doc: segment.Ref(0, i), From: from, To: to}}))[0]
		if !strings.HasPrefix(string([]rune(doc.Text)[e.Offset:]), e.Text) || !slices.Equal(words.Split(e.Text).Keys, keys[from:to]) {
			t.Fatalf("document %d, words %d to %d: wrong excerpt %.80q at %d", i, from, to, e.Text, e.Offset)
		}
	}
}

func TestSameBytesOnAnyNumberOfCores(t *testing.T) {
	docs := randomDocs(rand.New(rand.NewPCG(2, 2)), 200, 5000, 30_000)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := encode(docs)
	runtime.GOMAXPROCS(3)
	if !bytes.Equal(one, encode(docs)) {
		t.Fatal("one core and three wrote different segments")
	}
}

func naiveCount(docs [][]string, phrase []string) (count corpus.Count) {
	for _, keys := range docs {
		before := count.Count
		for i := range max(0, len(keys)-len(phrase)+1) {
			if keys[i] == phrase[0] && slices.Equal(keys[i:i+len(phrase)], phrase) {
				count.Count++
			}
		}
		if count.Count > before {
			count.Documents++
		}
	}
	return count
}

func TestQueriesAgreeWithNaiveScan(t *testing.T) {
	for seed, vocabulary := range []int{1, 2, 10, 2000} {
		random := rand.New(rand.NewPCG(3, uint64(seed)))
		docs := randomDocs(random, 24, 300, vocabulary)
		deleted := roaring.BitmapOf(1, 2, 7)
		set := segment.NewSet([]segment.Part{
			{Segment: must(open(t, encode(docs[:12]))), Deleted: deleted}, {Segment: must(open(t, encode(docs[12:])))},
		}, nil, nil)
		var stored, live [][]string
		for i, doc := range docs {
			if stored = append(stored, words.Split(doc.Text).Keys); !deleted.Contains(uint32(i)) {
				live = append(live, stored[i])
			}
		}
		stream := slices.Concat(stored...) // so that phrases cross document ends
		for range 25 {
			query := slices.Clone(stream[random.IntN(len(stream)-70):][:1+random.IntN(70)])
			if random.IntN(3) == 0 {
				query[random.IntN(len(query))] = []string{"absent", "w0"}[random.IntN(2)]
			}
			checkCounts(t, set, stored, live, query)
			checkRuns(t, set, stored, live, query)
		}
	}
}

func checkCounts(t *testing.T, set *segment.Set, stored, live [][]string, query []string) {
	t.Helper()
	want := naiveCount(live, query)
	if got := must(set.Count(t.Context(), query)); got != want {
		t.Fatalf("count of %q = %v, want %v", query, got, want)
	}
	holders := must(set.Holders(t.Context(), [][]string{query}, corpus.HolderOptions{Limit: 3}))[0]
	if holders.Total != want.Documents || len(holders.Sample) != min(3, want.Documents) {
		t.Fatalf("holders of %q = %v, want %d", query, holders, want.Documents)
	}
	for _, holder := range holders.Sample {
		part, n := segment.Unref(holder.Doc)
		for _, at := range holder.At {
			if !slices.Equal(stored[12*part+n][at:at+len(query)], query) {
				t.Fatalf("%q is not at word %d of %v", query, at, holder)
			}
		}
	}
}

func checkRuns(t *testing.T, set *segment.Set, stored, live [][]string, query []string) {
	t.Helper()
	frequencies := must(set.Search(t.Context(), corpus.Query{Words: query, Signals: corpus.AllSignals})).Frequencies
	for i, run := range must(set.Runs(t.Context(), query)) {
		if run.Words > 0 && (run.Count == 0 || naiveCount(live, query[i:i+run.Words]).Count != run.Count) ||
			i+run.Words < len(query) && naiveCount(live, query[i:i+run.Words+1]).Count > 0 {
			t.Fatalf("wrong run %v at word %d of %q", run, i, query)
		}
		for n := 1; n <= corpus.MaxGram && i+n <= len(query); n++ {
			if want := naiveCount(stored, query[i:i+n]).Count; int64(frequencies[i][n-1]) != want {
				t.Fatalf("frequency of %q = %d, want %d", query[i:i+n], frequencies[i][n-1], want)
			}
		}
	}
}

func TestTheSampleOfManyHoldersHasTheEarliestAndTheShortest(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	docs, holding := make([]document.Document, 9000), 0
	for i := range docs {
		docs[i].Date, docs[i].Text = fmt.Sprint(1900+random.IntN(100)), "no such thing"
		if random.IntN(4) > 0 {
			docs[i].Text, holding = strings.Repeat("x ", 2+random.IntN(5))+"a phrase, a phrase", holding+1
		}
	}
	docs = slices.Insert(docs, 10, document.Document{Text: "a phrase a phrase"})
	docs = slices.Insert(docs, 5000, document.Document{Text: "x x x a phrase a phrase", Meta: document.Meta{Date: "1800"}})
	set := segment.NewSet([]segment.Part{{Segment: must(open(t, encode(docs)))}}, nil, nil)
	phrase := []string{"a", "phrase"}
	if got, want := must(set.Count(t.Context(), phrase)), (corpus.Count{Count: 2 * int64(holding+2), Documents: holding + 2}); got != want {
		t.Errorf("count = %v, want %v", got, want)
	}
	sample := must(set.Holders(t.Context(), [][]string{phrase}, corpus.HolderOptions{Limit: 2}))[0].Sample
	if len(sample) != 2 || sample[0].Doc != 5000 || sample[1].Doc != 10 || !slices.Equal(sample[0].At, []int{3, 5}) {
		t.Errorf("sample = %v, want documents 5000 and 10", sample)
	}
}

func TestOneWordAMillionTimes(t *testing.T) {
	s := must(open(t, encode([]document.Document{{Text: strings.Repeat("la ", 1_000_000)}})))
	set := segment.NewSet([]segment.Part{{Segment: s}}, nil, nil)
	got := must(set.Count(t.Context(), slices.Repeat([]string{"la"}, 100)))
	if want := (corpus.Count{Count: 1_000_000 - 99, Documents: 1}); got != want {
		t.Fatalf("count = %v, want %v", got, want)
	}
}

func TestDamageIsReportedAndNeverCrashes(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	docs := randomDocs(random, 6, 60, 40)
	query := words.Split(docs[0].Text + docs[1].Text).Keys
	file := encode(docs)
	for at := 0; at < len(file); at += 1 + random.IntN(8) {
		damaged := slices.Clone(file)
		damaged[at] ^= 1 << random.IntN(8)
		if at%10 == 0 {
			damaged = file[:at]
		}
		s, err := open(t, damaged)
		if err == nil {
			set := segment.NewSet([]segment.Part{{Segment: s}}, nil, nil)
			_, _ = set.Search(t.Context(), corpus.Query{Words: query, Signals: corpus.AllSignals})
			_, _ = set.Runs(t.Context(), query)
			_, _ = set.Holders(t.Context(), [][]string{query[:1]}, corpus.HolderOptions{Limit: 9})
			for n := range docs {
				_, _ = s.Document(n)
			}
			err = s.Verify()
		}
		if !errors.Is(err, segment.ErrCorrupt) {
			t.Fatalf("damage at byte %d: got %v", at, err)
		}
	}
}
