package attribution_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"provd/attribution"
	"provd/document"
	"provd/index/indextest"
)

func traceCode(t *testing.T, attributor *attribution.Attributor, text, prompt string) attribution.Result {
	t.Helper()
	result, err := attributor.Attribute(t.Context(), attribution.Request{Text: text, Prompt: prompt})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func idioms(t *testing.T) []string {
	t.Helper()
	text, err := os.ReadFile("testdata/idioms.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(text), "----")
}

// goPackages is a few packages, as documents.
func goPackages(t *testing.T) []document.Document {
	t.Helper()
	return goFiles(t, "archive", "bufio", "compress", "container", "encoding/csv", "sort", "text/tabwriter")
}

func attributorOf(t *testing.T, docs ...document.Document) *attribution.Attributor {
	t.Helper()
	return attribution.New(indextest.Snapshot(t, indextest.New(t, docs...)), nil)
}

func TestDisguisedFunctionsAreFound(t *testing.T) {
	docs, random := goPackages(t), rand.New(rand.NewPCG(1, 2))
	attributor := attributorOf(t, docs...)
	functions := slices.DeleteFunc(drawFunctions(docs, random, 150), func(f goFunction) bool { return f.tokens < 130 || f.tokens > 600 })
	var found, tight int
	for _, f := range functions {
		disguised := disguise(t, f.text, random, false)
		result := traceCode(t, attributor, inAnswer(disguised), "")
		if len(result.Sources) == 0 {
			continue
		}
		source := result.Sources[0]
		if found++; !names(source, f.file) || result.Verdict != attribution.NearVerbatim {
			t.Errorf("a function of %s is %s from %s", f.file, result.Verdict, source.ID)
		}
		m, size, sourceSize := source.Matches[0], utf8.RuneCountInString(disguised), utf8.RuneCountInString(f.text)
		if m.Start < len(answerOpening) || m.End > len(answerOpening)+size {
			t.Errorf("a match in %s runs into the prose: %+v", f.file, m)
		}
		if 10*(m.End-m.Start) >= 9*size && m.SourceStart == f.start && m.SourceEnd <= f.start+sourceSize {
			tight++
		}
	}
	if len(functions) < 30 || 10*found < 9*len(functions) || 10*tight < 9*found {
		t.Errorf("of %d functions, %d were found and %d marked from end to end", len(functions), found, tight)
	}
}

func TestIdiomsAndOtherCodeAreNotClaimed(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	attributor, texts := attributorOf(t, goPackages(t)...), idioms(t)
	for _, f := range drawFunctions(goFiles(t, "go/scanner", "net/url", "regexp/syntax"), random, 50) {
		texts = append(texts, f.text, disguise(t, f.text, random, false))
	}
	for _, text := range texts {
		if result := traceCode(t, attributor, inAnswer(text), ""); len(result.Sources) > 0 {
			t.Errorf("%s is claimed for:\n%s", result.Sources[0].ID, text)
		}
	}
}

const (
	tideTable = `import math

def tide_table(gauges, day, step=15):
    """Return the turning points of the tide,
    for each gauge that has a reading on that day."""
    table = {}
    for gauge in sorted(gauges, key=lambda g: g.berth):
        heights = [sum(w.size * math.cos(w.speed * t - w.lag) for w in gauge.waves) for t in range(0, 1440, step)]
        turns = []
        for k in range(1, len(heights) - 1):
            # the slope changes sign
            if (heights[k] - heights[k - 1]) * (heights[k + 1] - heights[k]) < 0:
                turns.append((day + k * step, round(heights[k] + gauge.datum, 2)))
        table[gauge.name] = turns or None
    return table
`
	peaks = `def peaks(sensors, start, dt=15):
  '''Find the extremes.'''
  out = {}
  for s in sorted(sensors, key=lambda x: x.slot):
    ys = [
      sum(h.amp * math.cos(h.freq * m - h.phase) for h in s.parts)
      for m in range(0, 1440, dt)
    ]
    found = []
    for i in range(1, len(ys) - 1):
      if (ys[i] - ys[i-1]) * (ys[i+1] - ys[i]) < 0:  # it's a peak or a trough
        found.append((start + i * dt, round(ys[i] + s.base, 2),))
    out[s.label] = found or None
  return out`
)

func sourceFile(id, date, text string) document.Document {
	return document.Document{Meta: document.Meta{ID: id, Date: date}, Text: text}
}

func TestRenamedCodeIsCreditedToItsOrigin(t *testing.T) {
	docs := []document.Document{sourceFile("tides.py", "2019-03-01", tideTable), sourceFile("renamed.py", "2021", strings.ReplaceAll(tideTable, "gauge", "post"))}
	for i := range 12 {
		docs = append(docs, sourceFile(fmt.Sprint("fork", i), "2020", fmt.Sprintf("# fork %d\n%s", i, tideTable)))
	}
	for name, text := range map[string]string{"bare": peaks, "fenced": "Try this:\n```python\n" + peaks + "\n```\nIt's quick.", "CRLF": strings.ReplaceAll(peaks, "\n", "\r\n")} {
		result := traceCode(t, attributorOf(t, docs...), text, "")
		if len(result.Sources) != 1 || result.Sources[0].ID != "tides.py" || result.Sources[0].CopiesTotal < 12 || result.Sources[0].Evidence.CodeTokens < 150 {
			t.Fatalf("%s: %+v", name, result)
		}
		m := result.Sources[0].Matches[0]
		if got := text[m.Start:m.End]; !strings.HasPrefix(got, "def peaks") || !strings.HasSuffix(got, "return out") ||
			!strings.HasPrefix(m.SourceText, "def tide_table") || m.SourceText != tideTable[m.SourceStart:m.SourceEnd] {
			t.Errorf("%s: %q is matched with %q", name, got, m.SourceText)
		}
	}
}

func TestUnchangedCodeIsVerbatim(t *testing.T) {
	result := traceCode(t, attributorOf(t, sourceFile("tides.py", "", tideTable)), tideTable, "")
	if result.Verdict != attribution.Verbatim || len(result.Sources[0].Matches) != 1 {
		t.Errorf("%+v", result)
	}
}

func TestCodeOfThePromptIsNotCredited(t *testing.T) {
	attributor := attributorOf(t, sourceFile("tides.py", "", tideTable))
	result := traceCode(t, attributor, peaks, "Give this better names:\n```\n"+tideTable+"```")
	if len(result.Sources) > 0 || len(result.Related) != 1 || !result.Related[0].InPrompt {
		t.Errorf("renamed on request: %+v", result)
	}
	opening, _, _ := strings.Cut(tideTable, "    for gauge")
	if result := traceCode(t, attributor, peaks, "Finish this:\n"+opening); len(result.Sources) != 1 {
		t.Errorf("continued beyond the prompt: %+v", result)
	}
}
