package logs

import (
	"slices"

	"provd/ingest/record"
)

// readConversation reads a record that holds a whole conversation.
func readConversation(fields record.Object) (exchange, bool) {
	found := exchange{scopes: []record.Object{fields}}
	if nodes := record.AsObject(fields.Get("mapping")); nodes != nil {
		found.turns = readTree(nodes)
		return found, true
	}
	for _, name := range conversationFields() {
		if messages, ok := record.Expand(fields.Get(name)).([]any); ok {
			turns := []turn{{text: joined(fields, []string{"system", "system_prompt"})}}
			for _, message := range messages {
				turns = appendMessage(turns, message)
			}
			found.turns = chain(turns)
			return found, true
		}
	}
	return found, false
}

// readTree reads ChatGPT's export, whose messages are nodes that name their
// parents. Every branch is read, since every branch was shown.
func readTree(nodes record.Object) []turn {
	known := make(map[string]bool, len(nodes))
	for _, node := range nodes {
		known[node.Name] = true
	}
	children := map[string][]record.Field{}
	for _, node := range nodes {
		parent := first(record.AsObject(node.Value), "parent")
		if !known[parent] {
			parent = ""
		}
		children[parent] = append(children[parent], node)
	}

	type visit struct {
		node   record.Field
		parent int
	}
	var turns []turn
	var stack []visit
	descend := func(name string) {
		for _, child := range slices.Backward(children[name]) {
			stack = append(stack, visit{child, len(turns) - 1})
		}
		delete(children, name) // so that a repeated name makes no loop
	}
	for descend(""); len(stack) > 0; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		found := readMessage(record.AsObject(next.node.Value).Get("message"))
		found.parent = next.parent
		turns = append(turns, found)
		descend(next.node.Name)
	}
	return turns
}
