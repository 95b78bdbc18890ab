package logs

import (
	"slices"
	"strings"

	"provd/ingest/record"
)

// role is what a turn means to an audit.
type role int

const (
	// supplied text comes from the user, the system or a tool: it is prompt.
	supplied role = iota
	// answer is an output.
	answer
	// ignored is the assistant's, but no output: a tool call, or history sent back in a request.
	ignored
)

// turn is one message. Turns form a tree, since an answer can be regenerated.
type turn struct {
	text string
	role role
	// parent is the index of an earlier turn, or -1.
	parent  int
	message record.Object
}

const turnBreak = "\n\n"

// chain makes each turn the parent of the next.
func chain(turns []turn) []turn {
	for i := range turns {
		turns[i].parent = i - 1
	}
	return turns
}

// withPreface puts supplied text before every turn.
func withPreface(turns []turn, text string) []turn {
	for i := range turns {
		turns[i].parent++
	}
	return slices.Insert(turns, 0, turn{text: text, parent: -1})
}

func promptOf(turns []turn, at int) string {
	var parts []string
	for at = turns[at].parent; at >= 0; at = turns[at].parent {
		if turns[at].role == supplied && turns[at].text != "" {
			parts = append(parts, turns[at].text)
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, turnBreak)
}

// readMessage reads a message in any of the layouts.
func readMessage(value any) turn {
	message, ok := value.(record.Object)
	if !ok {
		return turn{text: record.String(value)}
	}
	speaker := strings.ToLower(first(message, "role", "from", "sender", "author.role"))
	isAssistant := slices.Contains([]string{"assistant", "gpt", "chatgpt", "bot", "chatbot", "model", "ai", "bard", "bing", "claude"}, speaker)
	if !isAssistant {
		return turn{text: strings.Join(appendText(nil, message, true), turnBreak), message: message}
	}
	// Citations cut a sentence into several blocks, so nothing is put between them.
	found := turn{text: strings.Join(appendText(nil, message, false), ""), role: answer, message: message}
	recipient := first(message, "recipient") // ChatGPT addresses its tools by name
	if strings.TrimSpace(found.text) == "" || recipient != "" && recipient != "all" {
		found.role = ignored
	}
	return found
}

// appendText collects the text of a message, a block or a list of them. Of what
// the assistant wrote it takes only what the user is shown; of what was supplied,
// also documents, attachments and tools' results.
func appendText(parts []string, value any, isSupplied bool) []string {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			parts = appendText(parts, item, isSupplied)
		}
	case record.Object:
		return appendBlock(parts, value, isSupplied)
	default:
		if text := record.String(value); text != "" {
			parts = append(parts, text)
		}
	}
	return parts
}

func appendBlock(parts []string, block record.Object, isSupplied bool) []string {
	kind := first(block, "type", "content_type")
	if !isSupplied && !slices.Contains([]string{"", "message", "text", "output_text", "multimodal_text", "refusal"}, kind) {
		return parts
	}
	names := []string{"content", "parts", "text", "value", "refusal"}
	if isSupplied {
		names = append(names, "output", "result", "results", "extracted_content", "source", "user_instructions")
		if parts = appendText(parts, block.Get("attachments"), true); kind == "text" {
			names = append(names, "data") // a plain-text document; other kinds of data are base64
		}
	}
	// Claude's export has each text twice, so the first field with any is enough.
	for _, name := range names {
		if more := appendText(parts, block.Get(name), isSupplied); len(more) > len(parts) {
			return more
		}
	}
	return parts
}

// appendMessage adds a message as turns. The results of tools that the server
// ran are blocks of the assistant's own message, but are supplied to it.
func appendMessage(turns []turn, value any) []turn {
	found := readMessage(value)
	if blocks, ok := found.message.Get("content").([]any); ok && found.role != supplied {
		for _, block := range blocks {
			if block, ok := block.(record.Object); ok && strings.HasSuffix(first(block, "type"), "tool_result") {
				turns = append(turns, readMessage(block))
			}
		}
	}
	return append(turns, found)
}

// listOf returns the list that a value is, or that a table's cell holds as JSON.
func listOf(value any) []any {
	list, _ := record.Expand(value).([]any)
	return list
}
