package logs_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"provd/audit/logs"
	"provd/ingest"
)

func describe(t *testing.T, name string, data []byte, options logs.Options) string {
	t.Helper()
	var out strings.Builder
	for output, err := range logs.FromRecords(ingest.RecordsOfBytes(t.Context(), name, data, ingest.Options{}), options) {
		switch {
		case err != nil:
			t.Fatal(err)
		case output.Err != nil:
			fmt.Fprintf(&out, "%s ! %s\n", output.ID, output.Problem())
		default:
			fmt.Fprintf(&out, "%s %q <- %q %v\n", output.ID, output.Text, output.Prompt, output.Groups)
		}
	}
	return out.String()
}

// TestLayouts reads each log of layouts.txtar, and expects the file that follows it.
func TestLayouts(t *testing.T) {
	data, err := os.ReadFile("testdata/layouts.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for files := txtar.Parse(data).Files; len(files) > 0; files = files[2:] {
		got := describe(t, files[0].Name, files[0].Data, logs.Options{GroupBy: []string{"model"}})
		if got != string(files[1].Data) {
			t.Errorf("%s gave\n%swant\n%s", files[0].Name, got, files[1].Data)
		}
	}
}

func TestNamedFields(t *testing.T) {
	fields, err := logs.ParseFields([]string{"text=prompt", "text=answers.text", "id=task"})
	if err != nil {
		t.Fatal(err)
	}
	got := describe(t, "items.jsonl", []byte(`{"task": 7, "prompt": "Why?", "answers": {"text": ["Tides."]}}`+"\n"+`{"a": 1}`), logs.Options{Fields: fields})
	if want := `7 "Why?\n\nTides." <- "" []` + "\n" + `2 ! items.jsonl:2: no field "prompt"; found "a"` + "\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	for _, pair := range []string{"text", "title=a"} {
		if _, err := logs.ParseFields([]string{pair}); err == nil {
			t.Errorf("%q was accepted", pair)
		}
	}
}

func TestCallsOfOneChatShareAConversation(t *testing.T) {
	log := `{"messages": [{"role": "user", "content": "Hi"}], "response": "Hello"}
{"messages": [{"role": "user", "content": "Hi"}], "response": "Good day"}
{"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}, {"role": "user", "content": "Bye"}], "response": "Bye"}
{"text": "plain", "conversation_id": "not read"}`
	var names []string
	for output, err := range logs.FromRecords(ingest.RecordsOfBytes(t.Context(), "a.jsonl", []byte(log), ingest.Options{}), logs.Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, output.Conversation)
	}
	if names[0] == "" || names[0] == names[1] || names[0] != names[2] || names[3] != "" {
		t.Errorf("conversations: %q", names)
	}
}

func drawJSON(t *rapid.T, depth int) string {
	names := strings.Fields("text messages choices message content role output mapping parent response request input type object a")
	kind := rapid.IntRange(0, 2).Draw(t, "kind")
	if depth > 0 && (kind == 0 || depth > 3) {
		return rapid.SampledFrom([]string{`null`, `1`, `""`, `"a"`, `"assistant"`, `"response"`, `"tool_result"`}).Draw(t, "leaf")
	}
	isObject := depth == 0 || kind == 1
	parts := make([]string, rapid.IntRange(0, 3).Draw(t, "size"))
	for i := range parts {
		if parts[i] = drawJSON(t, depth+1); isObject {
			parts[i] = fmt.Sprintf("%q:%s", rapid.SampledFrom(names).Draw(t, "name"), parts[i])
		}
	}
	if isObject {
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + strings.Join(parts, ",") + "]"
}

func TestEveryRecordGivesALine(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		if line := drawJSON(r, 0); describe(t, "a.jsonl", []byte(line), logs.Options{}) == "" {
			r.Fatalf("%s gave nothing", line)
		}
	})
}
