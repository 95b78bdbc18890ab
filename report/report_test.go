package report_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"provd/attribution"
	"provd/report"
)

func render(t *testing.T, page report.Page) string {
	t.Helper()
	var out strings.Builder
	if err := page.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func everyBlock(text, link string) report.Page {
	cell := report.Cell{Text: text, Link: link, Detail: text}
	plot := report.Plot{Title: text, Axis: text, Labels: []string{text, text}, Series: []report.Series{
		{Name: text, Values: []float64{1, math.NaN()}}, {Name: text, Values: []float64{0, 3, 4}},
	}}
	return report.Page{Title: text, Lead: text, Sections: []report.Section{{Title: "Left out"}, {Title: text, Blocks: []report.Block{
		report.Heading(text), report.Paragraph(text), report.Note(text),
		report.Figures{{Value: text, Label: text, Detail: text}}, report.Facts{{Name: text, Cell: cell}},
		report.Table{Headers: []string{text}, Rows: [][]report.Cell{{cell}}},
		report.Marked{{Text: text, Marked: true, Label: text}},
		report.Comparison{Caption: text, TextLabel: cell, SourceLabel: cell, Text: text, Source: "other"},
		report.Bars{Title: text, Bars: []report.Bar{{Label: text, Text: text, Value: 1, High: 2}, {}}},
		report.Columns(plot), report.Lines(plot), report.Columns{}, report.Lines{Percent: true},
	}}}}
}

func TestTextStaysText(t *testing.T) {
	page := render(t, everyBlock(`"></title></svg><script>alert(1)</script><img src=x>`, "javascript:alert(1)"))
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		if node.Type == html.ElementNode && slices.Contains([]string{"script", "img", "a"}, node.Data) {
			t.Errorf("the page has a <%s>", node.Data)
		}
	}
	for _, unwanted := range []string{"NaN", "ZgotmplZ", "Left out"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
}

func TestPageHasLinksAndTheCaveatAndRepeats(t *testing.T) {
	page := render(t, everyBlock("Tides", "https://example.org/a?b=1"))
	if !strings.Contains(page, `href="https://example.org/a?b=1"`) || !strings.Contains(page, attribution.Caveat) {
		t.Error("the link or the caveat is missing")
	}
	if page != render(t, everyBlock("Tides", "https://example.org/a?b=1")) {
		t.Error("the same page gave other bytes")
	}
}

func unmarked(t interface{ Errorf(string, ...any) }, pieces report.Marked, text string) []string {
	var whole, kept strings.Builder
	for _, piece := range pieces {
		whole.WriteString(piece.Text)
		if !piece.Marked {
			kept.WriteString(piece.Text)
		}
	}
	if whole.String() != text {
		t.Errorf("the pieces give %q, not %q", whole.String(), text)
	}
	return strings.Fields(kept.String())
}

func naiveLength(a, b []string) int {
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	if a[0] == b[0] {
		return 1 + naiveLength(a[1:], b[1:])
	}
	return max(naiveLength(a[1:], b), naiveLength(a, b[1:]))
}

func TestDifferencesLeaveTheLongestCommonSubsequence(t *testing.T) {
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"ebb", "flow", "tide"}), 0, 9)
	rapid.Check(t, func(t *rapid.T) {
		a, b := text.Draw(t, "a"), text.Draw(t, "b")
		left, right := report.Differences(strings.Join(a, " "), strings.Join(b, " "))
		kept := unmarked(t, left, strings.Join(a, " "))
		if !slices.Equal(kept, unmarked(t, right, strings.Join(b, " "))) || len(kept) != naiveLength(a, b) {
			t.Fatalf("kept %v", kept)
		}
	})
}

func TestDifferencesOfLongTexts(t *testing.T) {
	source := ""
	for day := range 2000 {
		source += "tide " + strconv.Itoa(day) + " turned at noon "
	}
	text := strings.ReplaceAll(source, "at noon", "at about noon")
	left, _ := report.Differences(text, source)
	if kept := unmarked(t, left, text); !slices.Equal(kept, strings.Fields(source)) {
		t.Errorf("kept %d words of 10000", len(kept))
	}
}

func TestFormats(t *testing.T) {
	for _, pair := range [][2]string{
		{report.Percent(0), "0%"}, {report.Percent(1), "100%"}, {report.Percent(0.1234), "12.3%"},
		{report.Percent(0.0000123), "0.0012%"}, {report.Percent(0.99999), ">99.9%"}, {report.Count(1234567), "1,234,567"},
		{report.Shorten("ebb and flow", 12), "ebb and flow"}, {report.Shorten("ebb and flow", 9), "ebb and…"},
		{report.Shorten("潮汐潮汐", 2), "潮汐…"}, {report.SafeURL("//example.org"), ""},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %q, want %q", pair[0], pair[1])
		}
	}
}
