package attribution

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"provd/attribution/confidence"
	"provd/corpus"
	"provd/document"
	"provd/embedding"
	"provd/embedding/embeddingtest"
	"provd/index"
	"provd/index/indextest"
	"provd/words"
)

var (
	ntrexDir    = flag.String("ntrex", "", "a copy of github.com/MicrosoftTranslator/NTREX, to fit and check the confidence of translations")
	servedModel = flag.String("served-model", "", "the URL of the model that -ntrex uses")
)

const (
	ntrexLanguages = "arb ces fas fin fra heb hin hun ind ita jpn kor nld pol por swe tha tur ukr zho-TW"
	// Each half of an article gives drawsPerHalf texts, of up to maxDrawnLines sentences.
	drawsPerHalf  = 6
	maxDrawnLines = 6
)

// A drawnText has no source if it is from the half of an article that the corpus lacks.
type drawnText struct{ text, source string }

// drawNTREX returns half of each English article, and translated pieces of both halves.
func drawNTREX(t *testing.T) (docs []document.Document, texts []drawnText) {
	t.Helper()
	lines := func(name string) []string {
		data, err := os.ReadFile(filepath.Join(*ntrexDir, name))
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(strings.TrimRight(strings.ReplaceAll(string(data), "\r", ""), "\n"), "\n")
	}
	ids, english, random := lines("DOCUMENT_IDS.tsv"), lines("NTREX-128/newstest2019-src.eng.txt"), rand.New(rand.NewPCG(1, 1))
	var translations [][]string
	for language := range strings.FieldsSeq(ntrexLanguages) {
		translations = append(translations, lines("NTREX-128/newstest2019-ref."+language+".txt"))
	}
	draw := func(half stretch, source string) {
		for range drawsPerHalf {
			n := min(half.len(), 1+random.IntN(maxDrawnLines))
			from := half.from + random.IntN(half.len()-n+1)
			texts = append(texts, drawnText{strings.Join(translations[random.IntN(len(translations))][from:from+n], " "), source})
		}
	}
	for from, to := 0, 1; to <= len(ids); to++ {
		if to < len(ids) && ids[to] == ids[from] {
			continue
		}
		kept, left := stretch{from, (from + to) / 2}, stretch{(from + to) / 2, to}
		if random.IntN(2) == 0 {
			kept, left = left, kept
		}
		docs = append(docs, document.Document{Meta: document.Meta{ID: ids[from]}, Text: strings.Join(english[kept.from:kept.to], " ")})
		draw(kept, ids[from])
		draw(left, "")
		from = to
	}
	return docs, texts
}

// likeliestTranslation weighs a text as if its words had explained none of it.
func likeliestTranslation(t *testing.T, a *Attributor, raw string) translation {
	t.Helper()
	text := words.Split(raw)
	tr := &trace{Attributor: a, text: text, cuts: cutWindows(text)}
	if len(text.Keys) < minTranslatedWords {
		return translation{}
	}
	w, err := tr.openWindow(t.Context(), tr.cuts[0])
	if err != nil {
		t.Fatal(err)
	}
	w.ownWords = len(w.Keys)
	c, err := w.compareNearest(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return c.best()
}

// fitLogistic climbs the likelihood, which has one peak.
func fitLogistic(figures []translationFigures, right []float64) (weights translationFigures) {
	const steps = 20_000
	for range steps {
		before := weights
		for i, f := range figures {
			miss := right[i] - confidence.Probability(f.logOdds(before))
			for k := range weights {
				weights[k] += miss * f[k] / float64(len(figures))
			}
		}
	}
	return weights
}

// The weights come from: go test ./attribution -run TestTranslationFit -v -ntrex DIR -served-model URL
func TestTranslationFit(t *testing.T) {
	if *ntrexDir == "" {
		t.Skip("pass -ntrex and -served-model to fit")
	}
	embeddingtest.Model(t)
	docs, texts := drawNTREX(t)
	snapshot := indextest.Snapshot(t, indextest.Open(t, index.Options{Model: embedding.Options{Dir: *servedModel}}, docs...))
	attributor := New(snapshot, snapshot.Model())
	var figures []translationFigures
	var right []float64
	var claims, expected, found float64
	for _, drawn := range texts {
		best := likeliestTranslation(t, attributor, drawn.text)
		if best.reading == nil {
			continue
		}
		metas, err := snapshot.Metas(t.Context(), []corpus.Ref{best.Doc})
		if err != nil {
			t.Fatal(err)
		}
		if figures, right = append(figures, best.figures), append(right, 0); metas[0].ID == drawn.source {
			right[len(right)-1] = 1
		}
		if p := confidence.Probability(best.logOdds); p >= DefaultMinConfidence {
			claims, expected, found = claims+1, expected+min(p, maxConfidence), found+right[len(right)-1]
		}
	}
	t.Logf("%d texts with a source and as many without; best weights %.1f", len(texts)/2, fitLogistic(figures, right))
	t.Logf("the shipped weights make %.0f claims, expect %.1f to be right, and %.0f are", claims, expected, found)
	// The slack is a few points, and two claims for a model that makes few.
	if found < 0.97*expected-2 {
		t.Error("the confidence of translations is too high for this model")
	}
}
