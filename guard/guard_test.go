package guard_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"provd/corpus"
	"provd/document"
	"provd/guard"
	"provd/index/indextest"
	"provd/words"
)

func noBoilerplate(context.Context, string) (bool, error) { return false, nil }

func protect(t *testing.T, texts ...string) guard.Corpus {
	t.Helper()
	var docs []document.Document
	for i, text := range texts {
		docs = append(docs, document.Document{Meta: document.Meta{ID: fmt.Sprint(i), Tier: document.Reserved}, Text: text})
	}
	return guard.Corpus{Store: indextest.Snapshot(t, indextest.New(t, docs...)), Boilerplate: noBoilerplate}
}

func newGuard(tb testing.TB, protected guard.Corpus, rules ...guard.Rule) *guard.Guard {
	tb.Helper()
	g, err := guard.New(&guard.Policy{Rules: rules}, protected)
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

// numbered returns so many distinct words.
func numbered(stem string, from, to int) string {
	var list []string
	for i := from; i < to; i++ {
		list = append(list, fmt.Sprint(stem, i))
	}
	return strings.Join(list, " ")
}

// streamed writes a text in pieces of 1 to longest bytes.
func streamed(t *testing.T, g *guard.Guard, text string, longest int) string {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(len(text)), 1))
	s, sent := g.Stream(), ""
	for text != "" {
		n := min(1+random.IntN(longest), len(text))
		piece, err := s.Write(t.Context(), text[:n])
		if err != nil {
			t.Fatal(err)
		}
		sent, text = sent+piece, text[n:]
	}
	rest, err := s.Flush(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return sent + rest
}

// forbiddenWords is the oracle: it aligns every stretch of the text with every stretch of every document.
func forbiddenWords(text []string, docs [][]string, n, k int) []bool {
	forbidden := make([]bool, len(text))
	for _, doc := range docs {
		for a := range text {
			for b := range doc {
				if len(doc) >= n && text[a] == doc[b] {
					for i := range longestFrom(text[a:min(a+n+k, len(text))], doc[b:min(b+n, len(doc))], n, k) {
						forbidden[a+i] = true
					}
				}
			}
		}
	}
	return forbidden
}

func longestFrom(text, doc []string, n, k int) (longest int) {
	var distance [40][40]int
	for x := range len(text) + 1 {
		for y := range len(doc) + 1 {
			switch {
			case x == 0 || y == 0:
				distance[x][y] = x + y
			case text[x-1] != doc[y-1]:
				distance[x][y] = 1 + min(distance[x-1][y-1], distance[x-1][y], distance[x][y-1])
			default:
				if distance[x][y] = distance[x-1][y-1]; distance[x][y]+n-y <= k {
					longest = x
				}
			}
		}
	}
	return longest
}

// editedCopies returns stretches of the documents, with edits, among other words.
func editedCopies(random *rand.Rand, docs [][]string, vocabulary []string) (text []string) {
	for range 3 {
		doc := docs[random.IntN(len(docs))]
		from := random.IntN(len(doc))
		for _, word := range doc[from:min(from+5+random.IntN(35), len(doc))] {
			switch other := vocabulary[random.IntN(len(vocabulary))]; random.IntN(36) {
			case 0:
			case 1:
				text = append(text, other)
			case 2:
				text = append(text, other, word)
			default:
				text = append(text, word)
			}
		}
	}
	return text
}

func TestStreamsAgreeWithTheOracle(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	vocabulary := strings.Fields("tide café 潮 ebb мол 7 reef buoy kelp gull")
	docs := [][]string{nil, nil, nil, strings.Fields(strings.Repeat("ebb tide reef buoy ", 20) + "kelp gull 7 潮 7 kelp café gull")}
	var texts []string
	for i, size := range [][2]int{{70, 10}, {40, 2}, {13, 10}, {}} {
		for range size[0] {
			docs[i] = append(docs[i], vocabulary[random.IntN(size[1])])
		}
		texts = append(texts, strings.Join(docs[i], " "))
	}
	protected := protect(t, texts...)
	blocked := 0
	for round := range 300 {
		size := [][2]int{{10, 0}, {12, 1}, {14, 2}, {16, 3}, {20, 1}}[round%5]
		keys := editedCopies(random, docs, vocabulary)
		var text string
		for _, key := range keys {
			text += []string{key, strings.ToUpper(key)}[random.IntN(2)] + []string{" ", ", ", "\n\n", " **", "—"}[random.IntN(5)]
		}
		forbidden := forbiddenWords(keys, docs, size[0], size[1])
		kept, beforeStop := []string{}, text
		for i, key := range keys {
			if !forbidden[i] {
				kept = append(kept, key)
			}
		}
		if first := slices.Index(forbidden, true); first >= 0 {
			beforeStop = text[:words.Split(text).Spans[first].Start]
			blocked++
		}

		g := newGuard(t, protected, guard.Rule{Action: guard.Redact, Words: size[0], Edits: size[1]})
		whole, _, err := g.Filter(t.Context(), text)
		if got := streamed(t, g, text, 1+round%40); err != nil || got != whole || !slices.Equal(words.Split(got).Keys, kept) {
			t.Fatalf("redacting %v in %q: %v\nstreamed %q\nwhole    %q\nwant     %q", size, text, err, got, whole, kept)
		}
		g = newGuard(t, protected, guard.Rule{Action: guard.Stop, Words: size[0], Edits: size[1]})
		if got := streamed(t, g, text, 1+round%40); got != beforeStop {
			t.Fatalf("stopping %v in %q\ngot  %q\nwant %q", size, text, got, beforeStop)
		}
	}
	if blocked < 100 || blocked > 280 {
		t.Errorf("%d of 300 texts had a run: the test is one-sided", blocked)
	}
}

func TestAtMostNPlusKWordsAreHeld(t *testing.T) {
	s := newGuard(t, protect(t, numbered("w", 0, 50)), guard.Rule{Action: guard.Stop, Words: 20, Edits: 2}).Stream()
	var written, sent string
	for _, r := range numbered("w", 0, 17) + " " + numbered("own", 0, 40) {
		piece, err := s.Write(t.Context(), string(r))
		written, sent = written+string(r), sent+piece
		if held := len(words.Split(written[len(sent):]).Keys); err != nil || held > 22 {
			t.Fatalf("%d words held after %q: %v", held, written, err)
		}
	}
}

func TestLongTextsAreRedactedAcrossBatches(t *testing.T) {
	g := newGuard(t, protect(t, numbered("w", 0, 900)), guard.Rule{Action: guard.Redact, Words: 30, Edits: 2})
	before := numbered("own", 0, 250) + " "
	got, action, err := g.Filter(t.Context(), before+numbered("w", 10, 800)+". End")
	if want := before + guard.Redaction + ". End"; got != want || action != guard.Redact || err != nil {
		t.Errorf("got %q, %s, %v", got, action, err)
	}
}

func TestEscapesHideNoRun(t *testing.T) {
	poem := strings.ReplaceAll(numbered("é𠀀\"ñ", 0, 6), " ", "\n") + " olé"
	tex := numbered(`\theta\nu`, 0, 8)
	g := newGuard(t, protect(t, poem, tex), guard.Rule{Action: guard.Redact, Words: 12, Edits: 1})
	quoted, _ := json.Marshal("Say: " + poem + "!")
	var ascii string
	for _, unit := range utf16.Encode([]rune(string(quoted))) {
		if unit < 128 {
			ascii += string(rune(unit))
		} else {
			ascii += fmt.Sprintf(`\u%04x`, unit)
		}
	}
	quotedTeX, _ := json.Marshal(tex)
	for text, want := range map[string]string{
		string(quoted): `"Say: […]!"`, ascii: `"Say: […]!"`, tex: `\[…]`, string(quotedTeX): `"\\[…]"`,
		`C:\users \ud83d \u12 a\`: `C:\users \ud83d \u12 a\`,
	} {
		for _, longest := range []int{1, 5, 1000} {
			if got := streamed(t, g, text, longest); got != want {
				t.Errorf("%s in pieces of %d: got %s, want %s", text, longest, got, want)
			}
		}
	}
}

func TestBoilerplatePassesButNotWhatFollowsIt(t *testing.T) {
	protected := protect(t, numbered("stock", 0, 40)+" "+numbered("w", 0, 40))
	protected.Boilerplate = func(_ context.Context, text string) (bool, error) { return strings.HasPrefix(text, "stock"), nil }
	g := newGuard(t, protected, guard.Rule{Action: guard.Stop, Words: 20, Edits: 1})
	stock := numbered("stock", 0, 40) + " "
	if got := streamed(t, g, stock+numbered("w", 0, 40), 9); got != stock {
		t.Errorf("got %q", got)
	}
}

func TestNothingIsSentAfterAFailure(t *testing.T) {
	protected, failure := protect(t, numbered("w", 0, 40)), errors.New("down")
	protected.Boilerplate = func(context.Context, string) (bool, error) { return false, failure }
	s := newGuard(t, protected, guard.Rule{Action: guard.Stop, Words: 20}).Stream()
	first, err := s.Write(t.Context(), numbered("w", 0, 40))
	rest, again := s.Flush(t.Context())
	if first+rest != "" || !errors.Is(err, failure) || !errors.Is(again, failure) {
		t.Errorf("sent %q with errors %v and %v", first+rest, err, again)
	}
}

func TestAStoreWithoutASuffixArrayNeedsLongSeeds(t *testing.T) {
	protected := protect(t, numbered("w", 0, 40))
	protected.Store = struct{ corpus.Store }{protected.Store}
	if _, err := guard.New(&guard.Policy{Rules: []guard.Rule{{Action: guard.Stop, Words: 20, Edits: 2}}}, protected); err == nil || !strings.Contains(err.Error(), "at most 1") {
		t.Errorf("got %v", err)
	}
	g := newGuard(t, protected, guard.Rule{Action: guard.Stop, Words: 20, Edits: 1})
	if got := streamed(t, g, "So: "+numbered("w", 0, 9)+" x "+numbered("w", 10, 20), 7); got != "So: " {
		t.Errorf("got %q", got)
	}
}

func TestWordsClosedUpOverTheirPunctuationAreStillARun(t *testing.T) {
	const doc = "I don't think the well-meaning harbour-master's clerk guessed it, but that old trawler never had room for " +
		"so many crates; she wasn't sea-going, and her skipper's mother-in-law couldn't steer the thing at all."
	g := newGuard(t, protect(t, numbered("a", 0, 99)+" "+doc+" "+numbered("b", 0, 99)), guard.Rule{Action: guard.Redact, Words: 30, Edits: 2})
	for name, text := range map[string]string{
		"apostrophes":    strings.ReplaceAll(doc, "'", ""),
		"hyphens":        strings.ReplaceAll(doc, "-", ""),
		"both, and edit": strings.NewReplacer("'", "", "-", "", "steer", "sail").Replace(doc),
	} {
		for _, longest := range []int{1, 9, 1000} {
			if sent, want := streamed(t, g, "Here: "+text, longest), "Here: "+guard.Redaction+"."; sent != want {
				t.Errorf("without %s, in pieces of %d: sent %q", name, longest, sent)
			}
		}
	}
}

// counting counts the phrases that are looked up.
type counting struct {
	corpus.ExactStore
	phrases int
}

func (c *counting) Holders(ctx context.Context, phrases [][]string, options corpus.HolderOptions) ([]corpus.Holders, error) {
	c.phrases += len(phrases)
	return c.ExactStore.Holders(ctx, phrases, options)
}

func TestARowOfZerosIsLookedUpOnlyAtItsStartAndARunOutOfItIsFound(t *testing.T) {
	zeros := func(n int) string { return strings.Repeat("0 ", n) }
	// With two words changed, the run's only seed is in the zeros.
	protected := protect(t, zeros(20)+numbered("a", 0, 10))
	store := &counting{ExactStore: protected.Store.(corpus.ExactStore)}
	protected.Store = store
	g := newGuard(t, protected, guard.Rule{Action: guard.Stop, Words: 30, Edits: 2})
	sent := streamed(t, g, zeros(2000)+"x a1 a2 a3 a4 y a6 a7 a8 a9", 3)
	if len(sent) > len(zeros(1980)) || len(sent) < len(zeros(1978)) || store.phrases > 100 {
		t.Errorf("sent %d bytes, after looking up %d phrases", len(sent), store.phrases)
	}
}
