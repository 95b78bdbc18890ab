package proxy_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"provd/api/proxy"
	"provd/attribution"
	"provd/corpus"
	"provd/guard"
	"provd/index"
)

// copying has the reserved document in another case, with a word changed.
var copying = lead + strings.Replace(strings.ToUpper(orchard), "AUTUMN", "fall", 1) + tail

// sealed checks that no word of the run is in an answer. Pieces of five units or
// more split "zq" seldom enough for any leak to show.
func (f *fixture) sealed(answer gjson.Result) gjson.Result {
	f.Helper()
	if strings.Contains(strings.ToLower(answer.Raw), "zq") {
		f.Errorf("the run leaked: %.600s", answer.Raw)
	}
	return answer
}

func bothActions(t *testing.T, test func(t *testing.T, mode func(*proxy.Config), want string, stops bool)) {
	t.Helper()
	t.Run("stop", func(t *testing.T) { test(t, blocking(guard.Stop), lead, true) })
	t.Run("redact", func(t *testing.T) { test(t, blocking(guard.Redact), lead+guard.Redaction+tail, false) })
}

func finishReason(stops bool) string {
	if stops {
		return "content_filter"
	}
	return "stop"
}

func TestNoTextOfAChatStreamLeaks(t *testing.T) {
	bothActions(t, func(t *testing.T, mode func(*proxy.Config), want string, stops bool) {
		t.Helper()
		for path, delta := range map[string]string{
			"content": `"content":$`, "refusal": `"refusal":$`, "reasoning_content": `"reasoning_content":$`,
			"reasoning_details.0.text": `"reasoning_details":[{"type":"reasoning.text","index":0,"text":$}]`,
			"content.0.text":           `"content":[{"type":"text","text":$}]`,
		} {
			for _, size := range []int{1, 5, 1000} {
				choice := `{"index":0,"delta":{` + delta + `,"echo":$},"logprobs":{"content":[{"token":$}]},"piece":$}`
				f := start(t, streaming(finished(chunks(choice, copying, size))...), mode)
				got := f.sealed(f.get(chat, `{}`))
				f.equal(path, joined(got, "choices.0.delta."+path), want)
				f.equal("ending", got.Get("@reverse.[0,1.choices.0.finish_reason]"), `["done","`+finishReason(stops)+`"]`)
			}
		}
	})
}

func TestTokensInUnknownFieldsAloneDoNotLeak(t *testing.T) {
	for _, event := range []string{
		chunk(`{"index":0,"delta":{"thought":$}}`), chunk(`{"index":0,"text":$}`), `{"token":{"text":$},"choices":[{"index":0,"delta":{}}]}`,
		chunk(`{"index":0,"delta":{},"logprobs":{"content":[{"token":$}]}}`), `{"token":$}`,
	} {
		var events []string
		for _, piece := range pieces(copying, 6) {
			events = append(events, strings.ReplaceAll(event, "$", piece))
		}
		f := start(t, streaming(finished(events)...), blocking(guard.Stop))
		f.sealed(f.get(chat, `{}`))
		f.sealed(f.get(responses, `{}`))
	}
}

func TestToolArgumentsAreStoppedThoughEscapedAndInterleaved(t *testing.T) {
	bothActions(t, func(t *testing.T, mode func(*proxy.Config), _ string, _ bool) {
		t.Helper()
		arguments := `{"text":` + pieces(strings.ReplaceAll(orchard, " ", "\n"), 1000)[0] + `}`
		var events []string
		for _, e := range chunks(`{"index":0,"delta":{"tool_calls":[{"index":0,"function":{"arguments":$}}]}}`, arguments, 5) {
			events = append(events, e, chunk(`{"index":0,"delta":{"tool_calls":[{"index":1,"function":{"arguments":"one two three "}}]}}`))
		}
		f := start(t, streaming(finished(events)...), mode)
		got := f.sealed(f.get(chat, `{}`))
		f.equal("arguments", joined(got, "choices.0.delta.tool_calls.#(index==0).function.arguments"), `{"text":"`)
		f.equal("finish", joined(got, "choices.0.finish_reason"), "content_filter")

		f = start(t, answering(200, `{"choices":[{"message":{"tool_calls":[{"function":{"arguments":`+quoted(arguments)+`}}]},"finish_reason":"tool_calls"}]}`), mode)
		f.equal("whole", f.sealed(f.get(chat, `{}`)).Get("choices.0.finish_reason"), "content_filter")

		var middle []string
		for _, piece := range pieces(arguments, 5) {
			middle = append(middle, `"type":"response.function_call_arguments.delta","item_id":"f1","output_index":0,"delta":`+piece)
		}
		call := `{"id":"f1","type":"function_call","name":"save","arguments":`
		f = start(t, streaming(responseEvents(call+`""}`, call+quoted(arguments)+`}`, middle...)...), mode)
		f.equal("response", f.sealed(f.get(responses, `{}`)).Get("@reverse.0.[type,response.output.0.arguments]"), `["response.incomplete","{\"text\":\""]`)
	})
}

func TestReasoningEndsBeforeTheAnswerStarts(t *testing.T) {
	f := start(t, streaming(finished(slices.Concat(
		chunks(`{"index":0,"delta":{"reasoning":$}}`, "Let me think.", 4), chunks(contentChoice, lighthouse, 4)))...), blocking(guard.Stop))
	f.equal("order", joined(f.get(chat, `{}`), "choices.0.delta.[reasoning,content].0"), "Let me think."+lighthouse)
}

func TestOneChoiceIsStoppedAndTheOthersGoOn(t *testing.T) {
	f := start(t, streaming(slices.Concat(
		chunks(`{"index":1,"delta":{"content":$}}`, copying, 5), chunks(contentChoice, lighthouse, 5),
		[]string{chunk(`{"index":0,"delta":{},"finish_reason":"stop"},{"index":1,"delta":{},"finish_reason":"stop"}`), `{"choices":[],"usage":{"total_tokens":9}}`, "[DONE]"},
	)...), blocking(guard.Stop))
	got := f.sealed(f.get(chat, `{"n":2,"stream_options":{"include_usage":true}}`))
	f.equal("text", joined(got, "choices.#(index==0).delta.content"), lighthouse)
	f.equal("ending", joined(got, "choices.0.finish_reason")+joined(got, "usage.total_tokens"), "content_filterstop9")
}

func TestAStopEndsTheGeneration(t *testing.T) {
	f := start(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		streaming(chunks(contentChoice, copying, 5)...)(w, r)
		<-r.Context().Done()
	}, blocking(guard.Stop))
	f.equal("finish", joined(f.sealed(f.get(chat, `{}`)), "choices.0.finish_reason"), "content_filter")
}

func TestWholeAnswersDoNotLeak(t *testing.T) {
	bothActions(t, func(t *testing.T, mode func(*proxy.Config), want string, stops bool) {
		t.Helper()
		f := start(t, answering(200, `{"verbose":`+quoted(copying)+`,"ids":[4,5],`+completion(copying, lighthouse)[1:]), mode)
		got := f.sealed(f.get(chat, `{}`))
		f.equal("texts", got.Get("choices.#.message.content").Array(), []string{want, lighthouse})
		f.equal("finish", got.Get("choices.#.finish_reason").Array(), []string{finishReason(stops), "stop"})
		f.equal("token ids", got.Get("ids"), "[]")
		f.equal("the clean choice's logprobs", got.Get("choices.1.logprobs.content").Raw, logprobs(lighthouse))

		f = start(t, answering(200, response("completed", message(copying))), mode)
		got = f.sealed(f.get(responses, `{}`))
		f.equal("text", got.Get("output.0.content.0.text"), want)
		f.equal("incomplete", got.Get("incomplete_details.reason").Str == "content_filter", stops)

		for _, failure := range []string{"cannot parse " + copying, `{"error":{"failed_generation":` + quoted(copying) + `}}`} {
			f = start(t, answering(500, failure), mode)
			status, answer := f.call(chat, `{}`)
			f.sealed(gjson.Result{Raw: answer})
			f.equal("status", status, 500)
		}
	})
}

func TestNoEventOfAResponseLeaks(t *testing.T) {
	bothActions(t, func(t *testing.T, mode func(*proxy.Config), want string, stops bool) {
		t.Helper()
		for _, size := range []int{1, 5, 1000} {
			f := start(t, streaming(messageEvents(copying, size)...), mode)
			got := f.sealed(f.get(responses, `{}`))
			f.equal("text", f.responseText(got), want)
			f.equal("incomplete", got.Get("@reverse.0.[type,response.incomplete_details.reason]").Raw == `["response.incomplete","content_filter"]`, stops)
		}
	})
}

func TestAnExcerptInTheResultIsGuardedToo(t *testing.T) {
	f := start(t, answering(200, completion(lighthouse)), blocking(guard.Redact), func(c *proxy.Config) {
		c.View = func(attribution.Result) any { return map[string]string{"excerpt": orchard} }
	})
	f.equal("excerpt", f.get(chat, `{}`).Get("provd.excerpt"), guard.Redaction)
}

func TestByDefaultOnlyAnOptOutStopsTextAndRefusesRoutes(t *testing.T) {
	f := start(t, answering(200, completion(lead+orchard)))
	unread := map[string]string{
		"POST /completions": `{}`, "GET /responses/r1": "", "GET /chat/completions": "", "POST /audio/speech": `{}`,
		responses: `{"background":true}`, chat: `{"modalities":["text","audio"]}`,
	}
	expect := func(text string, unreadStatus int) {
		f.equal("text", f.get(chat, `{}`).Get("choices.0.message.content"), text)
		f.get("GET /models", "")
		for route, body := range unread {
			status, _ := f.call(route, body)
			f.equal(route, status, unreadStatus)
		}
	}
	expect(lead+orchard, 200)
	_, err := f.db.Restrict(t.Context(), index.Request{Selector: index.Selector{IDs: []string{"orchard"}}})
	f.check(err)
	expect(lead, 403)
}

type failingSnapshot struct{ index.Snapshot }

func (failingSnapshot) Holders(context.Context, [][]string, corpus.HolderOptions) ([]corpus.Holders, error) {
	return nil, errors.New("damaged")
}

func TestWhatTheGuardCannotCheckFailsTheRequest(t *testing.T) {
	failing := func(c *proxy.Config) {
		working := c.Snapshot
		c.Policy.Rules = []guard.Rule{{Action: guard.Stop, Words: 20, Edits: 1}}
		c.Snapshot = func(ctx context.Context) (index.Snapshot, error) {
			snapshot, err := working(ctx)
			return failingSnapshot{snapshot}, err
		}
	}
	for _, f := range []*fixture{
		start(t, answering(200, completion(copying)), failing),
		start(t, streaming(finished(chunks(contentChoice, copying, 5))...), failing),
		start(t, streaming(messageEvents(copying, 5)...), failing),
		start(t, answering(200, copying), blocking(guard.Stop)),
		start(t, streaming("zqa"), blocking(guard.Stop)),
		start(t, answering(http.StatusTemporaryRedirect, ""), blocking(guard.Stop)),
	} {
		for _, route := range []string{chat, responses} {
			_, answer := f.call(route, `{}`)
			if f.sealed(gjson.Result{Raw: answer}); !strings.Contains(answer, `"code":"guard_failed"`) {
				t.Errorf("%s: %s", route, answer)
			}
		}
	}
}

func TestARunThatSpansContentPartsIsStopped(t *testing.T) {
	parts := `{"type":"text","text":` + strings.Join(pieces(lead+strings.Replace(orchard, "𠀀", "", 1), 50), `},{"type":"text","text":`) + `}`
	f := start(t, answering(http.StatusOK, chunk(`{"index":0,"message":{"content":[`+parts+`]},"finish_reason":"stop"}`)), blocking(guard.Stop))
	choice := f.get(chat, `{}`).Get("choices.0")
	f.equal("text", joined(choice.Get("message.content"), "text"), lead)
	f.equal("finish_reason", choice.Get("finish_reason"), "content_filter")
}
