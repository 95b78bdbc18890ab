package proxy

import (
	"slices"
	"strings"
)

// deltaFields are the fields of a delta that the guard reads as they come.
func deltaFields() []string {
	return []string{"role", "content", "refusal", "reasoning", "reasoning_content", "reasoning_text", "reasoning_details", "tool_calls", "function_call"}
}

// isStreamedText reports whether, within deltaFields, a string of that name comes in pieces.
func isStreamedText(name string) bool {
	return isArguments(name) || slices.Contains([]string{"content", "refusal", "reasoning", "reasoning_content", "reasoning_text", "text", "summary"}, name)
}

func isReasoning(c *channel) bool { return strings.HasPrefix(c.name, "reasoning") }

// A step leads from an object or array to one of its members.
type step struct {
	parent   *node
	name     string
	position int
}

// passTexts puts each streamed text under a value through its channel, and filters
// any other string whole. It reports whether more than reasoning was released.
func (c *guardedChoice) passTexts(value *node, path []step) (answered bool) {
	position := 0
	for name, member := range value.all {
		here := slices.Concat(path, []step{{value, name, position}})
		position++
		switch {
		case !member.isString():
			answered = c.passTexts(member, here) || answered
		case !isStreamedText(name):
			c.screen.strings(member)
		case member.raw != `""`:
			text := c.channelAt(here)
			text.pass(member)
			if isReasoning(text) {
				c.interleaved = c.answering
			} else {
				c.answering, answered = true, answered || member.raw != `""`
			}
		}
	}
	return answered
}

// channelAt names a channel by its path, with each element of a list named by its index field.
func (c *guardedChoice) channelAt(path []step) *channel {
	var names []string
	for _, s := range path {
		if s.parent.isObject() {
			names = append(names, s.name)
		} else if index := s.parent.list()[s.position].get("index"); index != nil {
			names = append(names, index.raw)
		}
	}
	name := strings.Join(names, ".")
	if at := slices.IndexFunc(c.channels, func(text *channel) bool { return text.name == name }); at >= 0 {
		return c.channels[at]
	}
	like := quote("")
	for i, s := range slices.Backward(path) {
		if s.parent.isArray() {
			like = array(like)
			continue
		}
		wrapper := object()
		if i > 0 {
			wrapper = s.parent.pick("index", "type")
		}
		wrapper.set(s.name, like)
		like = wrapper
	}
	c.channels = append(c.channels, c.screen.newChannel(name, like, isArguments(path[len(path)-1].name)))
	return c.channels[len(c.channels)-1]
}

// flush returns a chunk with the held text of each chosen channel, until one is stopped.
func (c *guardedChoice) flush(chosen func(*channel) bool) (chunks []*node) {
	for _, text := range c.channels {
		if !text.open || !chosen(text) || c.stopped() {
			continue
		}
		if rest := text.flush(); rest != "" {
			delta := text.like.clone()
			eachString(delta, "", func(_ string, leaf *node) {
				if leaf.raw == `""` {
					*leaf = *quote(rest)
				}
			})
			chunks = append(chunks, newChunk(c.header, c.index, delta))
		}
	}
	return chunks
}
