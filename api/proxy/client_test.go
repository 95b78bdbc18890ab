// The official client takes minutes to compile, so these tests are asked for by tag.

//go:build openai

package proxy_test

import (
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	openairesponses "github.com/openai/openai-go/v3/responses"

	"provd/api/proxy"
	"provd/document"
	"provd/index/indextest"
)

// upstreamVariable names the base URL of an OpenAI-compatible server with a chat model.
const upstreamVariable = "PROVD_TEST_UPSTREAM"

// A reading asks for a text with the official client, and returns it with the addresses that are cited.
type reading func(f *fixture, client openai.Client) (text string, cited []string)

const question = "Describe how a lighthouse keeper spends the night."

func chatParams() openai.ChatCompletionNewParams {
	return openai.ChatCompletionNewParams{
		Model: "any", Temperature: openai.Float(0), MaxTokens: openai.Int(48),
		Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(question)},
	}
}

func responseParams() openairesponses.ResponseNewParams {
	return openairesponses.ResponseNewParams{
		Model: "any", Temperature: openai.Float(0), MaxOutputTokens: openai.Int(48),
		Input: openairesponses.ResponseNewParamsInputUnion{OfString: openai.String(question)},
	}
}

func readCompletion(f *fixture, client openai.Client) (text string, cited []string) {
	completion, err := client.Chat.Completions.New(f.Context(), chatParams())
	f.check(err)
	for _, annotation := range completion.Choices[0].Message.Annotations {
		cited = append(cited, annotation.URLCitation.URL)
	}
	return completion.Choices[0].Message.Content, cited
}

func readChatStream(f *fixture, client openai.Client) (text string, cited []string) {
	stream := client.Chat.Completions.NewStreaming(f.Context(), chatParams())
	var whole openai.ChatCompletionAccumulator
	for stream.Next() {
		f.equal("chunk accepted", whole.AddChunk(stream.Current()), true)
		for _, choice := range stream.Current().Choices {
			var annotations []openai.ChatCompletionMessageAnnotation
			if field, ok := choice.Delta.JSON.ExtraFields["annotations"]; ok {
				f.check(json.Unmarshal([]byte(field.Raw()), &annotations))
			}
			for _, annotation := range annotations {
				cited = append(cited, annotation.URLCitation.URL)
			}
		}
	}
	f.check(stream.Err())
	return whole.Choices[0].Message.Content, cited
}

func readResponse(f *fixture, client openai.Client) (text string, cited []string) {
	answer, err := client.Responses.New(f.Context(), responseParams())
	f.check(err)
	for _, annotation := range answer.Output[0].Content[0].Annotations {
		cited = append(cited, annotation.AsURLCitation().URL)
	}
	return answer.OutputText(), cited
}

func readResponseStream(f *fixture, client openai.Client) (text string, cited []string) {
	stream := client.Responses.NewStreaming(f.Context(), responseParams())
	for stream.Next() {
		switch e := stream.Current(); e.Type {
		case "response.output_text.delta":
			text += e.Delta
		case "response.content_part.done":
			for _, annotation := range e.AsResponseContentPartDone().Part.Annotations {
				cited = append(cited, annotation.URL)
			}
		}
	}
	f.check(stream.Err())
	return text, cited
}

func (f *fixture) client() openai.Client {
	return openai.NewClient(option.WithBaseURL(f.url), option.WithAPIKey("unused"), option.WithMaxRetries(0))
}

func TestTheOfficialClientReadsAnnotations(t *testing.T) {
	bothModes(t, func(t *testing.T, mode func(*proxy.Config)) {
		t.Helper()
		for _, c := range []struct {
			read     reading
			upstream http.HandlerFunc
		}{
			{readCompletion, answering(200, completion(lighthouse))},
			{readChatStream, streaming(finished(chunks(contentChoice, lighthouse, 6))...)},
			{readResponse, answering(200, response("completed", message(lighthouse)))},
			{readResponseStream, streaming(messageEvents(lighthouse, 6)...)},
		} {
			f := start(t, c.upstream, mode)
			text, cited := c.read(f, f.client())
			f.equal("text", text, lighthouse)
			f.equal("cited", cited, []string{"https://example.org/lens"})
		}
	})
}

// The model's own answer is ingested, so that at temperature 0 it quotes the corpus when asked again.
func TestTheOfficialClientReadsAnnotationsOfARealModel(t *testing.T) {
	if os.Getenv(upstreamVariable) == "" {
		t.Skip("set " + upstreamVariable + " to run this")
	}
	f := startBefore(t, os.Getenv(upstreamVariable))
	answer, cited := readCompletion(f, f.client())
	f.equal("cited before the corpus has it", len(cited), 0)
	const address = "https://example.org/keeper"
	indextest.Ingest(t, f.db, document.Document{Meta: document.Meta{ID: "keeper", URL: address}, Text: answer})
	for _, read := range []reading{readCompletion, readChatStream, readResponse, readResponseStream} {
		if text, cited := read(f, f.client()); !slices.Contains(cited, address) {
			t.Errorf("%q cites %v; the corpus has %q", text, cited, answer)
		}
	}
}
