package proxy_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"provd/api/proxy"
	"provd/guard"
)

const quoting = lead + lighthouse + tail

// citesLighthouse checks a link against the code points of quoting.
func (f *fixture) citesLighthouse(link gjson.Result) {
	f.Helper()
	f.equal("url", link.Get("url"), "https://example.org/lens")
	f.equal("title", link.Get("title"), "The lens")
	f.equal("cited text", strings.TrimSuffix(string([]rune(quoting)[link.Get("start_index").Int():link.Get("end_index").Int()]), ".")+".", lighthouse)
}

// bothModes runs a test with a policy that forbids nothing, and with one that guards.
func bothModes(t *testing.T, test func(t *testing.T, mode func(*proxy.Config))) {
	t.Helper()
	t.Run("citing", func(t *testing.T) { test(t, func(*proxy.Config) {}) })
	t.Run("guarding", func(t *testing.T) { test(t, blocking(guard.Stop)) })
}

func TestEachChoiceOfACompletionIsCited(t *testing.T) {
	bothModes(t, func(t *testing.T, mode func(*proxy.Config)) {
		t.Helper()
		f := start(t, answering(200, completion(quoting, "Nothing of note.")), mode)
		got := f.get(chat, `{}`)
		f.citesLighthouse(got.Get(`choices.0.message.annotations.#(type=="url_citation").url_citation`))
		f.equal("verdicts", got.Get(`[provd.verdict,choices.#.provd.verdict]`), `["verbatim",["verbatim","none"]]`)
		f.equal("unknown field", got.Get("big").Raw, "12345678901234567890")
		f.equal("logprobs", got.Get("choices.0.logprobs.content").Raw, logprobs(quoting))
		f.equal("results recorded", len(f.recorded), 2)
	})
}

func TestAChatStreamIsCitedJustBeforeItFinishes(t *testing.T) {
	bothModes(t, func(t *testing.T, mode func(*proxy.Config)) {
		t.Helper()
		for _, size := range []int{1, 7, 1000} {
			events := chunks(contentChoice, quoting, size)
			events[len(events)-1] = strings.Replace(events[len(events)-1], `"finish_reason":null`, `"finish_reason":"length"`, 1)
			f := start(t, streaming(append(events, `{"choices":[],"usage":{"total_tokens":9}}`, "[DONE]")...), mode)
			got := f.get(chat, `{}`)
			var escaped string // a piece may be half a character
			for _, piece := range got.Get("#.choices.0.delta.content").Array() {
				escaped += piece.Raw[1 : len(piece.Raw)-1]
			}
			f.equal("text", gjson.Parse(`"`+escaped+`"`).Str, quoting)
			last := got.Get("@reverse")
			f.equal("ending", last.Get(`[0,1.usage.total_tokens,2.choices.0.finish_reason,3.provd.verdict,3.id]`), `["done",9,"length","verbatim","c1"]`)
			f.citesLighthouse(last.Get("3.choices.0.delta.annotations.0.url_citation"))
		}
	})
}

func TestChoicesToolCallsAndUnknownFieldsSurviveAStream(t *testing.T) {
	bothModes(t, func(t *testing.T, mode func(*proxy.Config)) {
		t.Helper()
		const arguments, reasoning = `{"city":"Besançon","days":3}`, "The user wants the weather, so I shall look it up."
		f := start(t, streaming(slices.Concat(
			chunks(`{"index":1,"delta":{"reasoning_content":$}}`, reasoning, 5),
			[]string{`{"vendor":{"a":1},"choices":[{"index":1,"rank":2,"delta":{"mood":"calm","tool_calls":[{"index":0,"id":"t1","type":"function","function":{"name":"weather","arguments":""}}]}}]}`},
			chunks(`{"index":1,"delta":{"tool_calls":[{"index":0,"function":{"arguments":$}}]}}`, arguments, 4),
			chunks(`{"index":0,"delta":{"content":$},"logprobs":{"content":[{"token":$}]}},{"index":1,"delta":{}}`, lighthouse, 9),
			[]string{chunk(`{"index":1,"delta":{},"finish_reason":"tool_calls","stop_reason":"eos"}`)}, finished(nil),
		)...), mode)
		choices := f.get(chat, `{"n":2}`).Get("#.choices|@flatten")
		first, second := choices.Get("#(index==0)#"), choices.Get("#(index==1)#")
		f.equal("content", joined(first, "delta.content"), lighthouse)
		f.equal("logprobs", joined(first, "logprobs.content.0.token"), lighthouse)
		f.equal("annotations", joined(choices, "delta.annotations.#"), 1)
		f.equal("reasoning", joined(second, "delta.reasoning_content"), reasoning)
		f.equal("call", joined(second, "delta.tool_calls.0.function.name")+joined(second, "delta.tool_calls.0.function.arguments"), "weather"+arguments)
		f.equal("unknown fields", joined(second, "delta.mood")+joined(second, "rank")+joined(second, "stop_reason"), "calm2eos")
		f.equal("unknown top-level field", joined(f.get(chat, `{"n":2}`), "vendor"), `{"a":1}`)
		f.equal("finish", joined(choices, "finish_reason"), "tool_callsstop")
	})
}

func TestResponsesAreCited(t *testing.T) {
	bothModes(t, func(t *testing.T, mode func(*proxy.Config)) {
		t.Helper()
		f := start(t, answering(200, response("completed", message(quoting))), mode)
		got := f.get(responses, `{}`)
		f.citesLighthouse(got.Get(`output.0.content.0.annotations.#(type=="url_citation")`))
		f.equal("verdict", got.Get("provd.verdict"), "verbatim")

		f = start(t, streaming(messageEvents(quoting, 8)...), mode)
		got = f.get(responses, `{}`)
		f.equal("text", f.responseText(got), quoting)
		f.equal("logprobs", joined(got.Get(`#(type=="response.output_text.delta")#`), "logprobs.0.token"), quoting)
		for _, path := range []string{
			`#(type=="response.output_text.annotation.added").annotation`, `#(type=="response.content_part.done").part.annotations.0`,
			`#(type=="response.output_item.done").item.content.0.annotations.0`, `@reverse.0.response.output.0.content.0.annotations.0`,
		} {
			f.citesLighthouse(got.Get(path))
		}
		f.equal("verdict", got.Get("@reverse.0.response.provd.verdict"), "verbatim")
		f.equal("results recorded", len(f.recorded), 1)
	})
}

func TestFootnotesAreAppendedToAllButJSON(t *testing.T) {
	const want = lighthouse + "\n\nSources:\n\n1. [The lens](https://example.org/lens). Licence: CC-BY-4.0."
	f := start(t, answering(200, completion(lighthouse)), footnotes)
	f.equal("completion", f.get(chat, `{}`).Get("choices.0.message.content"), want)
	f.equal("JSON", f.get(chat, `{"response_format":{"type":"json_object"}}`).Get("choices.0.message.content"), lighthouse)
	f = start(t, streaming(finished(chunks(contentChoice, lighthouse, 9))...), footnotes)
	f.equal("chat stream", joined(f.get(chat, `{}`), "choices.0.delta.content"), want)
	f = start(t, streaming(messageEvents(lighthouse, 9)...), footnotes)
	f.equal("response stream", f.responseText(f.get(responses, `{}`)), want)
}

func TestOnlyTheUsersTurnsAreThePrompt(t *testing.T) {
	article := quoted(lighthouse)
	chatting, responding := start(t, answering(200, completion(lighthouse))), start(t, answering(200, response("completed", message(lighthouse))))
	for body, sources := range map[string]int{
		`{"messages":[{"role":"user","content":` + article + `},{"role":"user","content":"Again"}]}`: 0,
		`{"messages":[{"role":"user","content":[{"type":"text","text":` + article + `}]}]}`:          0,
		`{"messages":[{"role":"system","content":` + article + `}]}`:                                 1,
		`{"messages":[{"role":"tool","content":` + article + `}]}`:                                   1,
	} {
		chatting.equal(body, chatting.get(chat, body).Get("provd.sources.#"), sources)
		body = strings.Replace(body, "messages", "input", 1)
		responding.equal(body, responding.get(responses, body).Get("provd.sources.#"), sources)
	}
	responding.equal("input", responding.get(responses, `{"input":`+article+`}`).Get("provd.sources.#"), 0)
	responding.equal("instructions", responding.get(responses, `{"instructions":`+article+`}`).Get("provd.sources.#"), 1)
}

func TestAnAllowedSourceIsRecordedButNotCited(t *testing.T) {
	f := start(t, answering(200, completion(lighthouse)), func(c *proxy.Config) { c.Policy.Rules = []guard.Rule{{Action: guard.Allow}} })
	f.equal("annotations", f.get(chat, `{}`).Get("choices.0.message.annotations").Exists(), false)
	f.equal("recorded", (<-f.recorded).Sources[0].ID, "lens")
}

func TestRequestsAndErrorsPassAsTheyAre(t *testing.T) {
	bothModes(t, func(t *testing.T, mode func(*proxy.Config)) {
		t.Helper()
		f := start(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			w.WriteHeader(http.StatusTooManyRequests)
			fmt.Fprint(w, r.URL, "|", r.Header.Get("Authorization"), "|", r.Header.Get("X-Provd-Key"), "|", string(body))
		}, mode)
		status, answer := f.call(chat+"?v=2", `{"odd": 1.0}`)
		f.equal("answer", fmt.Sprint(status, " ", answer), `429 /base/v1/chat/completions?v=2|Bearer theirs||{"odd": 1.0}`)
		status, _ = f.call("GET /models/%2e%2e/%2e%2e/admin", "")
		f.equal("outside the base URL", status, 404)

		f = start(t, streaming(append(chunks(contentChoice, "So far", 3), `{"error":{"message":"overloaded"}}`)...), mode)
		f.equal("error in a stream", joined(f.get(chat, `{}`), "error.message"), "overloaded")

		f = start(t, func(w http.ResponseWriter, r *http.Request) {
			streaming(chunks(contentChoice, "So far", 3)...)(w, r)
			panic(http.ErrAbortHandler)
		}, mode)
		f.equal("broken stream", f.get(chat, `{}`).Get("@reverse.0.error.code"), "upstream_failed")
	})
}

func TestTextPassesAtOnceAndAHangUpEndsTheGeneration(t *testing.T) {
	ended := make(chan struct{})
	f := start(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		streaming(chunks(contentChoice, lighthouse, 1000)...)(w, r)
		<-r.Context().Done()
		close(ended)
	})
	ctx, hangUp := context.WithCancel(t.Context())
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, f.url+"/chat/completions", strings.NewReader(`{}`))
	f.check(err)
	answer, err := http.DefaultClient.Do(request)
	f.check(err)
	defer answer.Body.Close()
	first, err := bufio.NewReader(answer.Body).ReadString('\n')
	f.check(err)
	f.equal("first chunk", first, "data: "+chunks(contentChoice, lighthouse, 1000)[0]+"\n")
	hangUp()
	<-ended
	f.equal("what was sent is recorded", (<-f.recorded).Sources[0].ID, "lens")
}
