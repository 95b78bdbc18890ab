package attribution_test

import (
	"strings"
	"testing"

	"provd/attribution"
	"provd/document"
	"provd/embedding"
	"provd/embedding/embeddingtest"
	"provd/index"
)

// servedTracer traces to documents whose vectors come from a stand-in server.
func servedTracer(t *testing.T, docs ...document.Document) (tracer, *embeddingtest.Server) {
	t.Helper()
	embeddingtest.Model(t)
	server := embeddingtest.NewServer(t)
	return newTracer(t, index.Options{Model: embedding.Options{Dir: server.Model("a")}}, docs), server
}

// translated keeps each sentence's capital, by which it is told from the one before.
func translated(text string) string {
	sentences := strings.SplitAfter(text, ". ")
	for i, sentence := range sentences {
		letters := []rune(embeddingtest.Translate(sentence))
		sentences[i] = strings.ToUpper(string(letters[0])) + string(letters[1:])
	}
	return strings.Join(sentences, "")
}

func TestATranslationIsTracedToItsOriginal(t *testing.T) {
	tr, _ := servedTracer(t, doc("ferry", filler(1, 200)+ferry+"\n\n"+filler(2, 200)), doc("bees", bees))
	own := translated(unrelated) + "\n\n"
	result := tr.expect(attribution.Request{Text: own + translated(ferry)}, attribution.Paraphrase, "ferry")
	if m := result.Sources[0].Matches[0]; m.Start != len([]rune(own)) || m.SourceText != ferry {
		t.Errorf("the match is %+v", m)
	}
	tr.expect(attribution.Request{Text: translated(bees + " " + ferry)}, attribution.Paraphrase, "bees", "ferry")
	tr.expect(attribution.Request{Text: translated(sameTopic)}, attribution.None)

	asked := tr.expect(attribution.Request{Text: translated(ferry), Prompt: "Translate this: " + ferry}, attribution.None)
	if len(asked.Related) == 0 || asked.Related[0].ID != "ferry" || !asked.Related[0].InPrompt {
		t.Errorf("a translation of the prompt is related to %+v", asked.Related)
	}
}

func TestATranslationIsCreditedToTheEarliestCopy(t *testing.T) {
	first, repost := doc("first", filler(1, 130)+ferry+"\n\n"+filler(2, 50)), doc("a-repost", ferry)
	first.Date, repost.Date = "1999-01-01", "2020-01-01"
	tr, _ := servedTracer(t, repost, first)
	source := tr.expect(attribution.Request{Text: translated(ferry)}, attribution.Paraphrase, "first").Sources[0]
	if len(source.Copies) != 1 || source.Matches[0].SourceText != ferry {
		t.Errorf("got %+v", source)
	}
}

func TestATranslatedLicenceIsCommon(t *testing.T) {
	tr, _ := servedTracer(t, doc("licensed", bees+"\n\n"+mit+"."))
	tr.expect(attribution.Request{Text: translated(mit)}, attribution.Common)
}

func TestTracingFailsWithoutTheServer(t *testing.T) {
	tr, server := servedTracer(t, doc("ferry", ferry))
	server.Close()
	if result, err := tr.attributor.Attribute(t.Context(), attribution.Request{Text: translated(ferry)}); err == nil {
		t.Errorf("got %+v", result)
	}
}
