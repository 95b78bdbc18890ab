package proxy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"provd/api/proxy"
	"provd/attribution"
	"provd/document"
	"provd/guard"
	"provd/index"
	"provd/index/indextest"
)

const (
	// lighthouse may be quoted with credit.
	lighthouse = "The Skerry lens weighs two tonnes and floats in a trough of mercury, so that one keeper can turn it " +
		"with a fingertip. Its clockwork, wound every forty minutes, was shipped from a café in Besançon in 1871 and " +
		"has outlasted nine lanterns, three roofs and the harbour board that ordered it."
	// orchard is reserved. Each of its words with a "zq" appears nowhere else.
	orchard = "Zqa grafted zqb quinces onto zqc rootstock, while zqd wasps 𠀀 patrolled zqe windfalls.\nBy zqf autumn " +
		"zqg presses groaned; zqh barrels, zqi crates and zqj señoras crowded zqk lanes until zql frost silenced " +
		"zqm mills, zqn carters, zqo hounds and finally zqp"
	lead = "Voilà 🌊: "
	tail = " That is all that I know of it."
)

type fixture struct {
	*testing.T
	url      string
	db       *index.Local
	recorded chan attribution.Result
}

func blocking(action guard.Action) func(*proxy.Config) {
	return func(c *proxy.Config) {
		c.Policy.Rules = []guard.Rule{{Tiers: []document.Tier{document.Reserved}, Action: action, Words: 20, Edits: 2}}
	}
}

func footnotes(c *proxy.Config) { c.Footnotes = true }

// start serves a proxy in front of a mock upstream.
func start(t *testing.T, upstream http.HandlerFunc, options ...func(*proxy.Config)) *fixture {
	t.Helper()
	mock := httptest.NewServer(upstream)
	t.Cleanup(mock.Close)
	return startBefore(t, mock.URL+"/base/v1", options...)
}

func startBefore(t *testing.T, upstream string, options ...func(*proxy.Config)) *fixture {
	t.Helper()
	f := &fixture{T: t, recorded: make(chan attribution.Result, 1000)}
	f.db = indextest.New(t,
		document.Document{Text: lighthouse, Meta: document.Meta{ID: "lens", URL: "https://example.org/lens", Title: "The lens", License: "CC-BY-4.0", Tier: document.Attribution}},
		document.Document{Text: orchard, Meta: document.Meta{ID: "orchard", URL: "https://example.net/orchard", Tier: document.Reserved}},
	)
	base, err := proxy.ParseUpstream(upstream)
	f.check(err)
	config := proxy.Config{
		Upstream: base, Snapshot: f.db.Snapshot, Log: slog.New(slog.DiscardHandler),
		View:   func(result attribution.Result) any { return result },
		Record: func(_ context.Context, result attribution.Result) { f.recorded <- result },
	}
	for _, option := range options {
		option(&config)
	}
	handler, err := proxy.New(t.Context(), config)
	f.check(err)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	f.url = server.URL + "/v1"
	return f
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) equal(what string, got, want any) {
	f.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.Errorf("%s:\ngot  %v\nwant %v", what, got, want)
	}
}

// call sends a request such as "POST /responses".
func (f *fixture) call(route, body string) (status int, answer string) {
	f.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(f.Context(), method, f.url+path, strings.NewReader(body))
	f.check(err)
	request.Header.Set("Authorization", "Bearer theirs")
	request.Header.Set("X-Provd-Key", "ours")
	response, err := http.DefaultClient.Do(request)
	f.check(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	f.check(err)
	return response.StatusCode, string(content)
}

const (
	chat      = "POST /chat/completions"
	responses = "POST /responses"
)

// get returns an answer as JSON; a stream becomes the array of its events.
func (f *fixture) get(route, body string) gjson.Result {
	f.Helper()
	status, answer := f.call(route, body)
	if status != http.StatusOK {
		f.Fatalf("status %d: %s", status, answer)
	}
	if !strings.HasPrefix(answer, "{") {
		var events []string
		for line := range strings.Lines(answer) {
			if data, ok := strings.CutPrefix(line, "data: "); ok {
				events = append(events, strings.ReplaceAll(data, "[DONE]", `"done"`))
			}
		}
		answer = "[" + strings.Join(events, ",") + "]"
	}
	if !json.Valid([]byte(answer)) {
		f.Fatalf("not JSON: %s", answer)
	}
	return gjson.Parse(answer)
}

// joined puts the strings at a path of each event end to end.
func joined(events gjson.Result, path string) (text string) {
	for _, e := range events.Array() {
		text += e.Get(path).String()
	}
	return text
}

func quoted(text string) string { return string(gjson.AppendJSONString(nil, text)) }

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// streaming sends events in writes that end anywhere, inside a character too.
func streaming(events ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
		for _, data := range events {
			e := "data: " + data + "\r\n\r\n"
			if kind := gjson.Get(data, "type").Str; kind != "" {
				e = "event: " + kind + "\r\n" + e
			}
			cut := max(strings.IndexFunc(e, func(r rune) bool { return r > 127 })+1, 3)
			for _, part := range []string{e[:cut], e[cut:]} {
				_, _ = io.WriteString(w, part)
				w.(http.Flusher).Flush()
			}
		}
	}
}

// pieces cuts a text into JSON strings of so many UTF-16 units, all escaped, so
// that a piece may end inside a word or between the halves of a character.
func pieces(text string, size int) (list []string) {
	for units := range slices.Chunk(utf16.Encode([]rune(text)), size) {
		piece := ""
		for _, unit := range units {
			if unit < 128 || unit == 'é' {
				piece += strings.TrimSuffix(quoted(string(rune(unit)))[1:], `"`)
			} else {
				piece += fmt.Sprintf(`\u%04x`, unit)
			}
		}
		list = append(list, `"`+piece+`"`)
	}
	return list
}

func chunk(choices string) string {
	return `{"id":"c1","object":"chat.completion.chunk","created":1,"model":"m","choices":[` + choices + `]}`
}

// chunks streams a text through a choice in which each $ stands for the piece.
func chunks(choice, text string, size int) (events []string) {
	for _, piece := range pieces(text, size) {
		events = append(events, chunk(strings.ReplaceAll(choice, "$", piece)))
	}
	return events
}

const contentChoice = `{"index":0,"delta":{"content":$},"finish_reason":null}`

func finished(events []string) []string {
	return append(events, chunk(`{"index":0,"delta":{},"finish_reason":"stop"}`), "[DONE]")
}

func logprobs(text string) string {
	return `[{"token":` + strings.Join(pieces(text, 7), `,"logprob":-1},{"token":`) + `,"logprob":-1}]`
}

func completion(texts ...string) string {
	var choices []string
	for i, text := range texts {
		choices = append(choices, fmt.Sprintf(`{"index":%d,"message":{"role":"assistant","content":%s},"logprobs":{"content":%s},"finish_reason":"stop"}`, i, quoted(text), logprobs(text)))
	}
	return `{"id":"c1","object":"chat.completion","big":12345678901234567890,"choices":[` + strings.Join(choices, ",") + `]}`
}

func outputText(text string) string {
	return `{"type":"output_text","text":` + quoted(text) + `,"annotations":[],"logprobs":` + logprobs(text) + `}`
}

func message(text string) string {
	return `{"id":"m1","type":"message","role":"assistant","status":"completed","content":[` + outputText(text) + `]}`
}

func response(status, items string) string {
	return `{"id":"r1","object":"response","status":"` + status + `","output":[` + items + `]}`
}

// responseEvents numbers the events of one item, and wraps them in those of a response.
func responseEvents(added, done string, middle ...string) (events []string) {
	for i, e := range slices.Concat([]string{
		`"type":"response.created","response":` + response("in_progress", ""),
		`"type":"response.output_item.added","output_index":0,"item":` + added,
	}, middle, []string{
		`"type":"response.output_item.done","output_index":0,"item":` + done,
		`"type":"response.completed","response":` + response("completed", done),
	}) {
		events = append(events, fmt.Sprintf(`{%s,"sequence_number":%d}`, e, i))
	}
	return events
}

func messageEvents(text string, size int) []string {
	const place = `"item_id":"m1","output_index":0,"content_index":0,`
	middle := []string{place + `"type":"response.content_part.added","part":{"type":"output_text","text":"","annotations":[]}`}
	for _, piece := range pieces(text, size) {
		middle = append(middle, place+`"type":"response.output_text.delta","delta":`+piece+`,"logprobs":[{"token":`+piece+`,"logprob":-1}]`)
	}
	return responseEvents(`{"id":"m1","type":"message","role":"assistant","status":"in_progress","content":[]}`, message(text), append(middle,
		place+`"type":"response.output_text.done","text":`+quoted(text)+`,"logprobs":`+logprobs(text),
		place+`"type":"response.content_part.done","part":`+outputText(text))...)
}

// responseText returns the text of a streamed response, having checked that every event agrees on it.
func (f *fixture) responseText(events gjson.Result) string {
	f.Helper()
	text := joined(events.Get(`#(type=="response.output_text.delta")#`), "delta")
	for _, path := range []string{
		`#(type=="response.output_text.done").text`, `#(type=="response.content_part.done").part.text`,
		`#(type=="response.output_item.done").item.content.0.text`, `@reverse.0.response.output.0.content.0.text`,
	} {
		f.equal(path, events.Get(path), text)
	}
	for i, e := range events.Array() {
		f.equal("sequence_number", e.Get("sequence_number"), i)
	}
	return text
}
