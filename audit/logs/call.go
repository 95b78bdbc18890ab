package logs

import (
	"slices"
	"strings"

	"provd/ingest/record"
)

// readCall reads one call of a model: a response, bare or wrapped as the batch
// APIs and logging proxies do, with its request if that was logged too.
func readCall(fields record.Object) (exchange, bool) {
	request := fields
	for _, name := range []string{"request.body", "request", "body", "params"} {
		if object := record.AsObject(fields.Get(name)); object != nil {
			request = object
			break
		}
	}
	response, context, answers := findResponse(fields)
	if len(answers) == 0 {
		return exchange{}, false
	}
	turns := chain(append(readRequest(request), context...))
	found := exchange{
		id: first(response, "id"), scopes: []record.Object{response, fields, request},
		conversation: opening(turns, answers[0].text),
	}
	last := len(turns) - 1
	for _, alternative := range answers {
		alternative.role, alternative.parent = answer, last
		turns = append(turns, alternative)
	}
	found.turns = turns
	return found, true
}

func findResponse(fields record.Object) (response record.Object, context, answers []turn) {
	candidates := []record.Object{fields}
	for _, name := range []string{"response.body", "response", "result.message", "message"} {
		candidates = append(candidates, record.AsObject(fields.Get(name)))
	}
	for _, response := range candidates {
		if context, answers = readResponse(response); len(answers) > 0 {
			return response, context, answers
		}
	}
	for _, name := range answerFields() {
		if text, ok := fields.Get(name).(string); ok {
			return fields, nil, []turn{{text: text}}
		}
		if messages, _ := fields.Get(name).([]any); len(messages) > 0 { // a training set's list of the assistant's messages
			if context, answers = readResponse(record.Object{{Name: "output", Value: messages}}); len(answers) > 0 {
				return fields, context, answers
			}
		}
	}
	return nil, nil, nil
}

// readResponse returns a response's alternative answers, and what its tools supplied.
func readResponse(response record.Object) (context, answers []turn) {
	for _, item := range listOf(response.Get("choices")) { // chat and text completions
		choice, _ := item.(record.Object)
		if message := choice.Get("message"); message != nil {
			answers = append(answers, turn{text: strings.Join(appendText(nil, message, false), ""), message: choice})
		} else if text, ok := choice.Get("text").(string); ok {
			answers = append(answers, turn{text: text, message: choice})
		}
	}
	if len(answers) > 0 {
		return nil, answers
	}
	var turns []turn
	if items := listOf(response.Get("output")); first(response, "object") == "response" || slices.ContainsFunc(items, isMessage) {
		turns = append(turns, turn{role: ignored}) // the Responses API
		for _, item := range items {
			if first(record.AsObject(item), "type") != "reasoning" {
				turns = appendMessage(turns, item)
			}
		}
	} else if first(response, "role") == "assistant" { // Anthropic's messages
		turns = appendMessage(nil, response)
	}
	if len(turns) == 0 {
		return nil, nil
	}
	var said []string
	for _, t := range turns {
		if t.role == answer {
			said = append(said, t.text)
		} else {
			context = append(context, t)
		}
	}
	return context, []turn{{text: strings.Join(said, turnBreak)}}
}

func isMessage(item any) bool { return first(record.AsObject(item), "role") == "assistant" }

// readRequest returns what was sent. Earlier answers in it were outputs of
// earlier calls, so they are neither outputs again nor prompt.
func readRequest(request record.Object) []turn {
	turns := []turn{{text: joined(request, []string{"system", "system_prompt", "instructions", "instruction", "context", "prompt", "question"})}}
	for _, name := range []string{"messages", "input"} {
		messages := listOf(request.Get(name))
		if !slices.ContainsFunc(messages, func(message any) bool { return record.AsObject(message) != nil }) {
			messages = []any{joined(request, []string{name})}
		}
		for _, message := range messages {
			turns = appendMessage(turns, message)
		}
	}
	for i := range turns {
		if turns[i].role == answer {
			turns[i].role = ignored
		}
	}
	return turns
}

// opening names a chat by its first question and answer, which every later
// request of that chat sends again. It is "" for a call that is no chat.
func opening(request []turn, reply string) string {
	question := ""
	for _, t := range request {
		if t.role == ignored && t.text != "" {
			reply = t.text
			break
		}
		if question == "" && first(t.message, "role") == "user" {
			question = t.text
		}
	}
	if question == "" {
		return ""
	}
	return question + "\x00" + reply
}
