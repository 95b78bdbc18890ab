package record_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"provd/ingest/record"
)

func TestParseJSONAgreesWithEncodingJSON(t *testing.T) {
	pieces := rapid.SampledFrom([]string{`a`, `é`, `\"`, `\\`, `\/`, `\n`, `\t`, `\b`, `\f`, `\r`, `\u00e9`, `\ud83d`, `\uDE00`, `\u0000`, `'`, `}`, `,`})
	var value func(t *rapid.T, depth int) string
	value = func(t *rapid.T, depth int) string {
		var parts []string
		switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
		case depth == 0 || kind == 0 && depth < 3:
			for i := range rapid.IntRange(0, 3).Draw(t, "fields") {
				parts = append(parts, `"`+pieces.Draw(t, "name")+strings.Repeat("k", i)+`" :`+value(t, depth+1))
			}
			return "{" + strings.Join(parts, ", ") + "}"
		case kind == 1 && depth < 3:
			for range rapid.IntRange(0, 3).Draw(t, "elements") {
				parts = append(parts, value(t, depth+1))
			}
			return "[" + strings.Join(parts, ",") + " ]"
		case kind == 2:
			return rapid.SampledFrom([]string{"null", "true", "false", "0", "-1.5e3", "12345678901234567890"}).Draw(t, "literal")
		}
		return `"` + strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "string"), "") + `"`
	}
	rapid.Check(t, func(t *rapid.T) {
		valid := []byte(value(t, 0))
		agree(t, valid)
		for i := range valid {
			agree(t, valid[:i])
			for _, c := range []byte(`"\,:[]{}x0 `) {
				if damaged := bytes.Clone(valid); valid[i] < 0x80 {
					damaged[i] = c
					agree(t, damaged)
				}
			}
		}
	})
}

func agree(t *rapid.T, data []byte) {
	var want map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	valid := json.Valid(data) && decoder.Decode(&want) == nil
	got, err := record.ParseJSON(data)
	if valid != (err == nil) || valid && !reflect.DeepEqual(got.Map(), want) {
		t.Fatalf("%s reads as %#v, %v; want %#v", data, got, err, want)
	}
}

func TestGet(t *testing.T) {
	fields, err := record.ParseJSON([]byte(`{"Source URL": "u", "a.b": 1, "choices": [{"text": "t"}], "meta": "{\"k\": true}", "score": NaN}`))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"source_url": "u", "a.b": "1", "choices.0.text": "t", "choices.1.text": "", "meta.k": "true", "score": "", "a": ""} {
		if got := record.String(fields.Get(name)); got != want {
			t.Errorf("Get(%q) = %q, want %q", name, got, want)
		}
	}
}
