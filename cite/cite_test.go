package cite_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"provd/attribution"
	"provd/cite"
	"provd/document"
)

func source(ends ...int) attribution.Source {
	s := attribution.Source{Meta: document.Meta{
		ID: "tides", URL: "https://example.org/tides", Title: "Tides", Author: "Harbour Desk",
		Publisher: "Harbour Gazette", Date: "2019-05-01", License: "CC-BY-4.0",
	}}
	for _, end := range ends {
		s.Matches = append(s.Matches, attribution.Match{End: end})
	}
	return s
}

const credit = "[Tides](https://example.org/tides) by Harbour Desk, Harbour Gazette, 2019-05-01. Licence: CC-BY-4.0."

func ExampleMarkdown() {
	fmt.Print(cite.Markdown("The tide turns at noon. Bring boots.", []attribution.Source{source(22)}))
	// Output:
	// The tide turns at noon.[^1] Bring boots.
	//
	// [^1]: [Tides](https://example.org/tides) by Harbour Desk, Harbour Gazette, 2019-05-01. Licence: CC-BY-4.0.
}

func TestMarkPlacement(t *testing.T) {
	for _, c := range []struct{ text, want string }{ // ‸ is where the match ends
		{"naïve 🌊 café‸, then", "naïve 🌊 café,[^1] then"},
		{"潮水在中午转向‸。带上靴子。", "潮水在中午转向。[^1]带上靴子。"},
		{"see [the tide‸ table](http://example.org) now", "see [the tide table](http://example.org) [^1] now"},
		{"at https://example.org/a‸.", "at https://example.org/a. [^1]"},
		{"run `go‸ vet` first", "run `go vet`[^1] first"},
		{"```go\nx := 1‸\n```\nNext.", "```go\nx := 1\n```\n\n[^1]\n\nNext."},
		{"````\nx := 1‸", "````\nx := 1\n````\n\n[^1]"},
		{"| a | b |\n|---|---|\n| c‸ | d |", "| a | b |\n|---|---|\n| c[^1] | d |"},
		{"$$\na‸ + b\n$$\n\nSo.", "$$\na + b\n$$\n\n[^1]\n\nSo."},
		{"# Tides‸ #\r\n\r\nText", "# Tides[^1] #\r\n\r\nText"},
	} {
		before, after, _ := strings.Cut(c.text, "‸")
		got := cite.Markdown(before+after, []attribution.Source{source(utf8.RuneCountInString(before))})
		if want := c.want + "\n\n[^1]: " + credit + "\n"; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestFootnotesAreNumberedAsReadAndKeptApartFromTheTextsOwn(t *testing.T) {
	other := source(3)
	other.Meta = document.Meta{ID: "notes/7"}
	got := cite.Markdown("One two[^1] three.\n\n[^1]: Mine.", []attribution.Source{source(16, 17), other})
	want := "One[^source-1] two[^1] three.[^source-2]\n\n[^1]: Mine.\n\n[^source-1]: “notes/7”. Licence: unknown.\n[^source-2]: " + credit + "\n"
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestMarksNeverChangeHowTheTextRenders(t *testing.T) {
	blocks := []string{
		"Plain words, and more! (Aside): end.", "**bold** *it* _u_ ~~gone~~ a * b **x.**y", "line one  \nline two\\\nthree",
		"[a link](http://example.org \"a title\") ![an image](x.png) [ref] [b][ref]", "[ref]: http://example.org/r",
		"www.example.org, <http://example.org> a@example.org. https://example.org/a_b.", "`a b` ``c ` d`` &amp; \\* end\\",
		"```go\nx := `a b`\n\ny\n```", "~~~\nopen fence", "    indented code", "# Head #", "Title\n=====", "---",
		"| a | b |\n|:--|--:|\n| `c d` | [e f](g) |\n| h \\| i | |", "a | b\n-|-\nc | d", "- one\n- [ ] two\n  ```\n  in list\n  ```\n- three",
		"1. one\n\n   two\n2. three", "> quoted\n> more\n>\n> ```\n> code", "<div>\nraw text\n</div>", "x <a href=\"y\">in link</a> z",
		"<!-- open comment", "<pre>\nopen", "潮水，转向。好", "$$\na b\n$$",
	}
	marks := regexp.MustCompile(`(?s)<sup id="fnref.*?</sup>|<div class="footnotes".*`)
	tidy := strings.NewReplacer("<p></p>", "", " ", "", "\n", "", "--&gt;", "", "&lt;/pre&gt;", "")
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		var text string
		for range 1 + random.IntN(4) {
			text += blocks[random.IntN(len(blocks))] + []string{"\n\n", "\n\n", "\n"}[random.IntN(3)]
		}
		text = text[:len(text)-random.IntN(2)]
		length := utf8.RuneCountInString(text)
		sources := []attribution.Source{source(random.IntN(length+1), random.IntN(length+1))}
		got := cite.HTML(text, sources)
		if !strings.Contains(got, `">Tides</a>`) || tidy.Replace(marks.ReplaceAllString(got, "")) != tidy.Replace(cite.HTML(text, nil)) {
			t.Fatalf("text:\n%s\ncited:\n%s\nrenders as:\n%s", text, cite.Markdown(text, sources), got)
		}
	}
}

func TestTextAndMetadataStayText(t *testing.T) {
	hostile := source(1)
	hostile.Meta = document.Meta{
		Title: "a](javascript:alert(1)) <script>x</script>\n\n# b\x1b", URL: "javascript:alert(1)",
		Author: "![i](http://example.net/i) www.example.net", License: "<img src=x>",
	}
	odd := source(1)
	odd.URL = `https://example.org/a_(b)?c="><script>&copy;`
	got := cite.HTML("A <b onclick=x>b</b> [c](javascript:x) <javascript:y>\n\n<script>z</script>", []attribution.Source{hostile, odd})
	for _, markup := range []string{"<script", "<img", "<b ", "<h1", `href="javascript`, `href="http://www`, `href="http://example.net`, "\x1b"} {
		if strings.Contains(got, markup) {
			t.Errorf("%q in %s", markup, got)
		}
	}
	for _, text := range []string{"&lt;script&gt;z", "a](javascript:alert(1))", `href="https://example.org/a_%28b%29?c=%22%3E%3Cscript%3E&amp;copy;"`} {
		if !strings.Contains(got, text) {
			t.Errorf("no %q in %s", text, got)
		}
	}
}

func TestATangledTextIsShownUnparsed(t *testing.T) {
	text, sources := strings.Repeat(">", 1<<20), []attribution.Source{source(9)}
	if got := cite.Markdown(text, sources); got != text+"\n\n[^1]\n\n[^1]: "+credit+"\n" {
		t.Errorf("Markdown ends %q", got[len(got)-200:])
	}
	if got := cite.HTML(text, sources); !strings.HasPrefix(got, "<pre>&gt;") || !strings.Contains(got, ">Tides</a>") {
		t.Errorf("HTML ends %q", got[len(got)-400:])
	}
}

func TestFooter(t *testing.T) {
	if got, want := cite.Footer("```\ncut off", []attribution.Source{source(5)}), "\n```\n\nSources:\n\n1. "+credit; got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if got := cite.Footer("text", nil) + cite.Markdown("```\nopen", nil); got != "```\nopen" {
		t.Errorf("without sources: %q", got)
	}
}
