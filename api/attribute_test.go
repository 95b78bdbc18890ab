package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf16"

	"provd/api"
	"provd/api/keys"
	"provd/api/view"
	"provd/attribution"
	"provd/index"
	"provd/index/indextest"
)

func (f *fixture) trace(token string, body any) view.Result {
	f.t.Helper()
	return decode[view.Result](f.ok(token, "POST /v1/attribute", body))
}

func TestAnAdminGetsTheLibrarysResult(t *testing.T) {
	f := start(t, api.Limits{})
	tracer := attribution.New(indextest.Snapshot(t, f.Database()), nil)
	for text, verdict := range map[string]attribution.Kind{tides: attribution.Verbatim, "Nothing like it.": attribution.None} {
		want := must(tracer.Attribute(t.Context(), attribution.Request{ID: "q", Text: text}))
		got := f.ok("", "POST /v1/attribute", object{"id": "q", "text": text, "prompt": nil, "model": "ignored"}).Body.String()
		if want.Verdict != verdict || got != string(must(json.Marshal(want)))+"\n" {
			t.Errorf("got %s, want %+v", got, want)
		}
	}
}

func TestBadRequestsAreProblems(t *testing.T) {
	f := start(t, api.Limits{})
	for body, status := range map[string]int{
		`{"text": ""}`: 422, `{"text": " \n\u00a0"}`: 422, `{}`: 422, `[]`: 422, `{"text": 1}`: 422,
		`{"text": "a", "offsets": "words"}`: 422, `{"text": "a", "since": "May"}`: 422, `{"text": "a", "tiers": ["free"]}`: 422,
		``: 400, `{"text": "a"`: 400, "{\"text\": \"caf\xe9\"}": 400, strings.Repeat("[", 100_000): 400,
		"\uFEFF{\"text\": \"a\"}\r\n": 200,
	} {
		f.expect(status, request("", "POST /v1/attribute", body))
	}
	for media, status := range map[string]int{"application/x-www-form-urlencoded": 200, "application/json; charset=utf-8": 200, "text/plain": 415} {
		r := request("", "POST /v1/attribute", `{"text": "a"}`)
		r.Header.Set("Content-Type", media)
		f.expect(status, r)
	}
}

func TestOffsetsInEveryUnit(t *testing.T) {
	f := start(t, api.Limits{})
	text, source := "👩‍🔬 日本語 e\u0301: "+tides, documents()[0].Text
	var passages []string
	for unit, slice := range map[string]func(string, int, int) string{
		"codepoints": func(s string, from, to int) string { return string([]rune(s)[from:to]) },
		"utf16":      func(s string, from, to int) string { return string(utf16.Decode(utf16.Encode([]rune(s))[from:to])) },
		"bytes":      func(s string, from, to int) string { return s[from:to] },
	} {
		match := f.trace("", object{"text": text, "offsets": unit}).Sources[0].Matches[0]
		passages = append(passages, slice(text, match.Start, match.End), slice(source, match.SourceStart, match.SourceEnd))
	}
	for _, passage := range passages {
		if strings.TrimSuffix(passage, ".") != strings.TrimSuffix(tides, ".") {
			t.Errorf("the offsets select %q", passage)
		}
	}
}

func TestExcerptsFollowTheRole(t *testing.T) {
	f := start(t, api.Limits{})
	for _, c := range []struct {
		role         keys.Role
		text         string
		unmask       bool
		has, hasNot  string
		sourceOfFile bool
	}{
		{keys.Reader, tides, true, "The harbour board", "Tenders", false},
		{keys.Reader, orchard, true, "", "Grafting", false},
		{keys.Creator, tides, false, "The harbour board", "Café", false},
		{keys.Creator, orchard, false, "••••••@•••••••.•••••••.••• for budwood", "pomona", false},
		{keys.Creator, orchard, true, "pomona@", "•", false},
		{keys.Auditor, tides, false, "Quillhaven", "•", true},
		{keys.Admin, orchard, false, "strangled", "pomona", true},
	} {
		result := f.trace(f.key(c.role), object{"text": c.text, "excerpts": true, "unmask": c.unmask})
		shown := fmt.Sprint(result.Excerpts)
		if !strings.Contains(shown, c.has) || strings.Contains(shown, c.hasNot) || (result.Sources[0].File != "") != c.sourceOfFile {
			t.Errorf("%+v: %+v", c, result)
		}
	}

	reader := f.key(keys.Reader)
	must(f.Database().Restrict(t.Context(), index.Request{Selector: index.Selector{IDs: []string{"news/1"}}}))
	if result := f.trace(reader, object{"text": tides, "excerpts": true}); len(result.Sources) != 1 || len(result.Excerpts) != 0 {
		t.Errorf("after an opt-out: %+v", result)
	}
}

func TestCitedOutputAndFilters(t *testing.T) {
	f := start(t, api.Limits{})
	for format, want := range map[string]string{"markdown": "[^1]", "html": `href="https://harbour.example.org/dredging-zq7"`} {
		if cited := f.trace("", object{"text": tides, "format": format}).Cited; !strings.Contains(cited, want) {
			t.Errorf("%s: %q", format, cited)
		}
	}
	if sources := f.trace("", object{"text": tides + "\n\n" + orchard, "domains": []string{"example.net"}}).Sources; len(sources) != 1 || sources[0].ID != "quince" {
		t.Errorf("filtered: %+v", sources)
	}
}

func TestBatchKeepsOrderAndGoesOnAfterABadLine(t *testing.T) {
	f := start(t, api.Limits{})
	body := fmt.Sprintf("\uFEFF{\"id\": 7, \"text\": %q}\r\n{broken\n{\"text\": \" \"}\n{\"text\": %q}", tides, orchard)
	var got []string
	for line := range strings.Lines(f.ok(f.key(keys.Reader), "POST /v1/attribute/batch?tiers=attribution&tiers=permissive", body).Body.String()) {
		var result struct{ ID, Verdict, Error string }
		if err := json.Unmarshal([]byte(line), &result); err != nil || strings.Contains(line, "/srv") {
			t.Fatalf("%q: %v", line, err)
		}
		got = append(got, fmt.Sprint(result.ID, " ", result.Verdict, " ", result.Error != ""))
	}
	if fmt.Sprint(got) != "[7 verbatim false 2  true 3  true 4 none false]" {
		t.Errorf("got %q", got)
	}
	f.expect(http.StatusBadRequest, request(f.key(keys.Reader), "POST /v1/attribute/batch", "\x1f\x8b"))
}
