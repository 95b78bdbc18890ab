package export_test

import (
	"strings"
	"testing"

	"provd/curate/export"
	"provd/ingest"
)

func readBenchmark(t *testing.T, lines string, fields ...string) (*export.Benchmark, error) {
	t.Helper()
	return export.ReadBenchmark(ingest.RecordsOfBytes(t.Context(), "test.jsonl", []byte(lines), ingest.Options{}), fields)
}

func TestOverlapIsThirteenWordsOrAWholeItem(t *testing.T) {
	b, err := readBenchmark(t, `{"question": "a b c d e f g h i j k l m n o", "license": "free for all to use as they see fit"}
{"choices": [{"text": "one two three four five six seven eight nine"}]}
{"question": "what is the capital of France"}`)
	if err != nil || b.Records != 3 || b.TooShort != 1 {
		t.Fatalf("%+v, %v", b, err)
	}
	for text, want := range map[string]bool{
		"So: C, d e f g h i j k l m n O":                     true,
		"x b c d e f g h i j k l m x":                        false,
		"One two three four five six seven eight nine, ten.": true,
		"one two three four five six seven eight":            false,
		"what is the capital of France":                      false,
		"free for all to use as they see fit":                false,
	} {
		if b.Overlaps(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestABenchmarkThatCannotProtectIsRefused(t *testing.T) {
	const good = `{"question": "a b c d e f g h i", "answer": "yes"}` + "\n"
	for _, c := range []struct{ lines, field, want string }{
		{good + "{broken", "question", "test.jsonl:2"},
		{good, "prompt", `the field "prompt"`},
		{good, "answer", "no text of 8 words"},
	} {
		if _, err := readBenchmark(t, c.lines, c.field); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
