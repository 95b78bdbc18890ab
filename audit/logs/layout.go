package logs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"provd/ingest/record"
)

// answerFields are what a table of prompts and answers calls the answer.
func answerFields() []string {
	return []string{"output", "completion", "response", "generated_text", "generation", "output_text"}
}

// conversationFields hold the turns in OpenAI's and Anthropic's formats,
// WildChat, ShareGPT and Claude's data export.
func conversationFields() []string {
	return []string{"messages", "conversation", "conversations", "chat_messages"}
}

// readExchange tells a record's layout by its fields, so one file may mix them.
func readExchange(fields record.Object, names *Fields) exchange {
	if names.Optional && len(names.Text) > 0 && !names.inRecord(fields) {
		names = &Fields{}
	}
	// A response of OpenAI's Responses API has a "text" too, but it holds settings.
	text := fields.Get("text")
	if _, isObject := text.(record.Object); len(names.Text) > 0 || text != nil && !isObject {
		return readPlain(fields, names)
	}
	found, ok := readCall(fields)
	if !ok {
		found, ok = readConversation(fields)
	}
	if !ok {
		found.err = unreadable(fields)
	}
	found.id = cmp.Or(first(fields, "custom_id", "id", "uuid"), found.id, first(fields, "conversation_id", "conversation_hash"))
	found.conversation = cmp.Or(
		first(fields, "conversation_id", "conversation.id", "response.conversation.id", "thread_id", "session_id"), found.conversation)
	if prompt := joined(fields, names.Prompt); prompt != "" {
		found.turns = withPreface(found.turns, prompt)
	}
	return found
}

// readPlain reads the line {"id", "text", "prompt"}, and none of its other fields.
func readPlain(fields record.Object, names *Fields) exchange {
	found := exchange{id: first(fields, "id"), scopes: []record.Object{fields}}
	textFields, promptFields := names.Text, names.Prompt
	if len(textFields) == 0 {
		textFields = []string{"text"}
		if _, ok := fields.Get("text").(string); !ok {
			found.err = errors.New(`the field "text" is not a string`)
		}
	} else if !names.inRecord(fields) {
		found.err = fmt.Errorf("no field %q; found %s", textFields[0], fieldNames(fields))
	}
	if len(promptFields) == 0 && !slices.Contains(textFields, "prompt") {
		promptFields = []string{"prompt"}
	}
	found.turns = chain([]turn{{text: joined(fields, promptFields)}, {text: joined(fields, textFields), role: answer}})
	return found
}

func joined(fields record.Object, names []string) string {
	var parts []string
	for _, name := range names {
		parts = appendText(parts, fields.Get(name), true)
	}
	return strings.Join(parts, turnBreak)
}

func unreadable(fields record.Object) error {
	if cause := first(fields, "error.message", "response.body.error.message", "response.error.message",
		"result.error.error.message", "result.error.message", "error", "result.type"); cause != "" {
		return fmt.Errorf("the logged request failed: %s", cause)
	}
	if slices.ContainsFunc(fields, func(f record.Field) bool { return record.Key(f.Name) == "text" }) {
		return errors.New(`the field "text" is not a string`)
	}
	return fmt.Errorf("no text field; found %s: pass --field text=NAME", fieldNames(fields))
}

func fieldNames(fields record.Object) string {
	const most = 12
	var names []string
	for _, field := range fields[:min(len(fields), most)] {
		names = append(names, strconv.Quote(field.Name))
	}
	return cmp.Or(strings.Join(names, ", "), "no fields")
}
