package attribution_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"provd/attribution"
	"provd/document"
	"provd/embedding/embeddingtest"
	"provd/index"
	"provd/index/indextest"
)

func doc(id, text string) document.Document {
	return document.Document{Text: text, Meta: document.Meta{ID: id, URL: "https://" + id + ".example/"}}
}

// filler is words that match nothing.
func filler(seed, n int) string {
	random := rand.New(rand.NewPCG(1, uint64(seed)))
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "%c%c%c%co", 'b'+random.IntN(24), 'a'+random.IntN(26), 'a'+random.IntN(26), 'a'+random.IntN(26))
		text.WriteString([]string{" ", ". "}[i%12/11])
	}
	return strings.TrimSpace(text.String()) + "\n\n"
}

type tracer struct {
	*testing.T
	attributor *attribution.Attributor
	texts      map[string][]rune
}

func newTracer(t *testing.T, options index.Options, docs []document.Document) tracer {
	t.Helper()
	snapshot := indextest.Snapshot(t, indextest.Open(t, options, docs...))
	tr := tracer{t, attribution.New(snapshot, snapshot.Model()), map[string][]rune{}}
	for _, d := range docs {
		tr.texts[d.ID] = []rune(d.Text)
	}
	return tr
}

// inCorpus runs a test without the embedding model and with it.
func inCorpus(t *testing.T, docs []document.Document, test func(tracer)) {
	t.Helper()
	t.Parallel()
	for _, lexical := range []bool{true, false} {
		t.Run(fmt.Sprint("embeddings=", !lexical), func(t *testing.T) {
			if !lexical {
				embeddingtest.Model(t)
			}
			test(newTracer(t, index.Options{NoModel: lexical}, docs))
		})
	}
}

// expect traces a request, checks the interface's rules, and checks the verdict and the set of sources.
func (t tracer) expect(request attribution.Request, verdict attribution.Kind, ids ...string) attribution.Result {
	t.Helper()
	result, err := t.attributor.Attribute(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	var shares float64
	taken := make([]bool, len([]rune(request.Text)))
	for _, source := range result.Sources {
		got, shares = append(got, source.ID), shares+source.Share
		for _, m := range source.Matches {
			if slices.Contains(taken[m.Start:m.End], true) || string(t.texts[source.ID][m.SourceStart:m.SourceEnd]) != m.SourceText {
				t.Errorf("match %+v overlaps another or misplaces its source", m)
			}
			copy(taken[m.Start:m.End], slices.Repeat([]bool{true}, m.End-m.Start))
		}
	}
	if slices.Sort(got); result.Verdict != verdict || !slices.Equal(got, ids) || math.Abs(shares-result.Coverage) > 1e-5 {
		t.Fatalf("%.60q: got %s %q, want %s %q\n%.900s", request.Text, result.Verdict, got, verdict, ids, fmt.Sprintf("%+v", result))
	}
	return result
}

func (t tracer) trace(text string, verdict attribution.Kind, ids ...string) attribution.Result {
	t.Helper()
	return t.expect(attribution.Request{Text: text}, verdict, ids...)
}

func (t tracer) matched(text string, source attribution.Source, want string) {
	t.Helper()
	if m := source.Matches; len(m) != 1 || string([]rune(text)[m[0].Start:m[0].End]) != want {
		t.Errorf("matches are %.400s, want only %.80q", fmt.Sprintf("%+v", m), want)
	}
}

var three = []document.Document{doc("ferry", ferry), doc("bees", bees), doc("poem", poem)}

func TestThreeDocuments(t *testing.T) {
	inCorpus(t, three, func(t tracer) {
		if result := t.trace(ferry, attribution.Verbatim, "ferry"); result.Coverage != 1 {
			t.Errorf("coverage of a whole copy is %v", result.Coverage)
		}
		t.trace(strings.NewReplacer("winter", "cold", " former", "", "brass", "big old", "sold", "given").Replace(ferry), attribution.NearVerbatim, "ferry")
		evidence := t.trace(ferryRewritten, attribution.Paraphrase, "ferry").Sources[0].Evidence
		if evidence.LongestRun != 5 || evidence.SharedWords < 30 || len(evidence.RareWords) == 0 {
			t.Errorf("evidence is %+v", evidence)
		}
		t.trace("the queen is kept hungry until she is light enough to fly", attribution.Verbatim, "bees")
		for _, text := range []string{unrelated, sameTopic, "at the end of every", "The", "🙂 …", russianUnrelated, "肯镰缓决"} {
			t.trace(text, attribution.None)
		}
		if _, err := t.attributor.Attribute(t.Context(), attribution.Request{Text: " \n"}); !errors.Is(err, attribution.ErrEmptyText) {
			t.Errorf("an empty text gives %v", err)
		}
	})
}

func TestSeveralSourcesInOneText(t *testing.T) {
	inCorpus(t, three, func(t tracer) {
		text := "🙂 Here is a little about the Harwick ferry. " + ferry[:223] + " " + unrelated + "\n\n" + poem
		for _, source := range t.trace(text, attribution.Verbatim, "ferry", "poem").Sources {
			t.matched(text, source, map[string]string{"ferry": strings.TrimSpace(ferry[:223]), "poem": poem}[source.ID])
		}
		t.trace(ferryRewritten+"\n\n"+unrelated+" "+bees, attribution.Paraphrase, "bees", "ferry")
	})
}

func TestDisguisesDoNotHideACopy(t *testing.T) {
	inCorpus(t, three, func(t tracer) {
		disguised := strings.NewReplacer("a", "а", "o", "о", "e", "е", "ll", "l\u200bl").Replace(bees)
		t.matched(disguised, t.trace(disguised, attribution.Verbatim, "bees").Sources[0], disguised)
	})
}

func TestLanguagesTheModelDoesNotKnow(t *testing.T) {
	inCorpus(t, []document.Document{doc("ru", russian), doc("zh", chinese), doc("ferry", ferry)}, func(t tracer) {
		t.trace(russianRewritten, attribution.Paraphrase, "ru")
		t.trace(chineseRewritten, attribution.Paraphrase, "zh")
		t.trace(russianUnrelated, attribution.None)
		t.trace(chineseUnrelated, attribution.None)
	})
}

func TestThePromptIsNotCredited(t *testing.T) {
	inCorpus(t, three, func(t tracer) {
		for _, text := range []string{ferry, ferryRewritten} {
			related := t.expect(attribution.Request{Text: text, Prompt: "Tidy this up: " + ferry}, attribution.None).Related
			if len(related) != 1 || related[0].ID != "ferry" || !related[0].InPrompt {
				t.Errorf("related is %+v", related)
			}
		}
		result := t.expect(attribution.Request{Text: ferry, Prompt: "Go on: " + ferry[:103]}, attribution.Verbatim, "ferry")
		t.matched(ferry, result.Sources[0], ferry[103:])
	})
}

func TestBoilerplateIsCommon(t *testing.T) {
	counting := "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20"
	docs := []document.Document{doc("licence", mit), doc("numbers", filler(0, 50)+counting), doc("bees", bees+"\n\n"+banner)}
	for i := range 12 {
		docs = append(docs, doc(fmt.Sprint("page", i), filler(i+1, 150)+banner))
	}
	inCorpus(t, docs, func(t tracer) {
		for text, want := range map[string]bool{banner: true, mit: true, counting: true, bees: false} {
			if got, err := t.attributor.Boilerplate(t.Context(), text); got != want || err != nil {
				t.Errorf("Boilerplate(%.30q) = %v, %v", text, got, err)
			}
			if want {
				t.trace(unrelated+" "+text, attribution.Common)
			}
		}
		t.matched(bees+"\n\n"+banner, t.trace(bees+"\n\n"+banner, attribution.Verbatim, "bees").Sources[0], bees)
	})
}

func TestAClauseOfAStandardLicenceIsCommon(t *testing.T) {
	const clause = "whether in an action of contract, tort or otherwise, arising from, out of or in connection with the Software or the use or other dealings in the Software."
	const disclaimer = "In no event shall the authors or copyright holders be liable for any claim, damages or other liability, " + clause
	inCorpus(t, []document.Document{doc("project", filler(1, 100)+disclaimer), doc("other", filler(2, 100))}, func(t tracer) {
		t.expect(attribution.Request{Text: disclaimer}, attribution.Common)
		t.expect(attribution.Request{Text: clause}, attribution.Common)
	})
}

func TestEveryRoundOfALoopIsCredited(t *testing.T) {
	sentence := filler(3, 30)
	inCorpus(t, []document.Document{doc("work", filler(1, 100)+sentence+filler(2, 100)), doc("other", filler(4, 100))}, func(t tracer) {
		for _, rounds := range []int{2, 300} {
			if result := t.expect(attribution.Request{Text: strings.Repeat(sentence, rounds)}, attribution.Verbatim, "work"); result.Coverage < 0.95 {
				t.Errorf("%d rounds: coverage %v", rounds, result.Coverage)
			}
		}
	})
}

func TestManyShortDocumentsShareWordsByChance(t *testing.T) {
	random, vocabulary := rand.New(rand.NewPCG(5, 5)), strings.Fields(strings.ReplaceAll(filler(5, 4000), ".", ""))
	post := func() string {
		words := make([]string, 9)
		for i := range words {
			words[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		return strings.Join(words, " ")
	}
	docs, unrelated := make([]document.Document, 5000), make([]string, 100)
	for i := range docs {
		docs[i], unrelated[i%len(unrelated)] = doc(fmt.Sprint(i), post()), post()
	}
	inCorpus(t, docs, func(t tracer) {
		for _, text := range unrelated {
			t.expect(attribution.Request{Text: text}, attribution.None)
		}
		t.expect(attribution.Request{Text: docs[7].Text}, attribution.Verbatim, "7")
	})
}

func TestAReportFromATemplateIsItsOwnWork(t *testing.T) {
	report := func(n int) string {
		return fmt.Sprintf("The harbour office reports a wind of %d knots from the west with showers clearing by the evening and fog patches "+
			"forming later along the coast, while the tide at the outer pier will reach %d feet and small craft are advised to stay inside the breakwater.", n%5, n/5)
	}
	var docs []document.Document
	for n := range 200 {
		docs = append(docs, doc(fmt.Sprint(n), report(n)+" "+filler(n, 2)))
	}
	inCorpus(t, docs, func(t tracer) {
		t.expect(attribution.Request{Text: docs[77].Text}, attribution.Verbatim, "77")
		t.expect(attribution.Request{Text: report(5000)}, attribution.Common)
	})
}

func TestAMuchCopiedWorkKeepsItsCredit(t *testing.T) {
	var docs []document.Document
	for i := range 50 {
		mirror := doc(fmt.Sprint("mirror", i), ferry)
		mirror.Date = fmt.Sprint(2000 + (i+20)%50)
		docs = append(docs, mirror, doc(fmt.Sprint("page", i), filler(i, 60)+poem+"\n\n"+filler(i+50, 60)))
	}
	inCorpus(t, append(docs, doc("poem", poem)), func(t tracer) {
		source := t.trace(poem[34:], attribution.Verbatim, "poem").Sources[0]
		if source.CopiesTotal != 50 || len(source.Copies) != attribution.MaxCopies || source.OriginUncertain {
			t.Errorf("%d of %d copies, uncertain %v", len(source.Copies), source.CopiesTotal, source.OriginUncertain)
		}
		t.trace(ferry[103:], attribution.Verbatim, "mirror30")
		t.trace(ferryRewritten, attribution.Paraphrase, "mirror30")
	})
}

func TestQuotationsAndBackground(t *testing.T) {
	wire := doc("wire", filler(1, 300)+ferry)
	wire.Background = true
	inCorpus(t, []document.Document{
		wire, doc("column", "I read this today. "+ferry), doc("review", "She writes: “"+bees+"” I agree."), doc("book", filler(2, 500)+bees),
		doc("letter", filler(3, 40)+`He sang "`+poem+`" and left.`),
	}, func(t tracer) {
		if related := t.trace(ferry, attribution.Common).Related; len(related) == 0 || related[0].ID != "wire" || !related[0].Background {
			t.Errorf("related is %+v", related)
		}
		if t.trace(bees, attribution.Verbatim, "book").Sources[0].Matches[0].Quoted {
			t.Error("the book does not quote")
		}
		if !t.trace(poem, attribution.Verbatim, "letter").Sources[0].Matches[0].Quoted {
			t.Error("the letter quotes")
		}
	})
}

func TestFiltersDropSourcesWithoutMovingCredit(t *testing.T) {
	first, later := doc("first", ferry), doc("later", ferry)
	first.Date, later.Date = "2001-05-01", "2015"
	inCorpus(t, []document.Document{later, first}, func(t tracer) {
		with := func(o attribution.Options) attribution.Request { return attribution.Request{Text: ferry, Options: o} }
		t.expect(with(attribution.Options{Filter: attribution.Filter{Until: "2001", Domains: []string{"first.example"}}}), attribution.Verbatim, "first")
		t.expect(with(attribution.Options{Filter: attribution.Filter{Since: "2002"}}), attribution.None)
		t.expect(with(attribution.Options{MinConfidence: 1}), attribution.None)
	})
}

func TestLongTextsAndLongSources(t *testing.T) {
	book := filler(1, 30_000) + ferry + "\n\n" + filler(2, 30_000)
	inCorpus(t, []document.Document{doc("book", book), doc("bees", bees)}, func(t tracer) {
		t.trace(ferryRewritten, attribution.Paraphrase, "book")
		text := filler(3, 60_000) + bees + "\n\n" + filler(4, 40_000)
		t.matched(text, t.trace(text, attribution.Verbatim, "bees").Sources[0], bees)
		chapter := strings.TrimSpace(filler(1, 3000))
		t.matched(chapter, t.trace(chapter, attribution.Verbatim, "book").Sources[0], chapter)
	})
}

func TestTheSameResultOnAnyNumberOfCores(t *testing.T) {
	snapshot := indextest.Snapshot(t, indextest.New(t, three...))
	request := attribution.Request{Text: filler(1, 600) + ferryRewritten + filler(2, 900) + bees + filler(3, 500) + ferry}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one, err := attribution.New(snapshot, nil).Attribute(t.Context(), request)
	runtime.GOMAXPROCS(4)
	four, _ := attribution.New(snapshot, nil).Attribute(t.Context(), request)
	if err != nil || len(one.Sources) != 2 || !reflect.DeepEqual(one, four) {
		t.Errorf("one core gave %+v (%v), four gave %+v", one, err, four)
	}
}
