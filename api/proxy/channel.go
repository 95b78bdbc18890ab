package proxy

import (
	"encoding/json"
	"strings"

	"provd/guard"
)

// A channel is one text that arrives in pieces: a choice's content, its reasoning, a call's arguments.
type channel struct {
	screen *screen
	stream *guard.Stream
	joiner
	// name tells it from the other channels of its answer.
	name string
	// like is the event or delta that a piece of this text is modelled on.
	like *node
	// arguments is nil unless the text is a tool's; then it is all of it so far.
	arguments *strings.Builder
	sent      strings.Builder
	// open is true while text may be held back.
	open bool
}

func (s *screen) newChannel(name string, like *node, arguments bool) *channel {
	c := &channel{screen: s, stream: s.guardFor(arguments).Stream(), name: name, like: like}
	if arguments {
		c.arguments = &strings.Builder{}
	}
	return c
}

// pass replaces a piece, which is a JSON string, with the text that may be sent now.
func (c *channel) pass(piece *node) {
	text := c.decode(piece)
	c.open = c.open || text != ""
	released := c.note(c.stream.Write(c.screen.ctx, text))
	if c.arguments != nil {
		c.arguments.WriteString(text)
		// Nothing can follow a closed object, and clients take the next call as the end of this one.
		if strings.HasSuffix(strings.TrimSpace(text), "}") && json.Valid([]byte(c.arguments.String())) {
			c.arguments.Reset()
			released += c.flush()
		}
	}
	*piece = *quote(released)
}

// flush returns the text that is still held.
func (c *channel) flush() string {
	c.open = false
	return c.note(c.stream.Flush(c.screen.ctx))
}

func (c *channel) note(released string, err error) string {
	c.screen.fail(err)
	c.screen.blocked = c.screen.blocked || c.blocked()
	c.sent.WriteString(released)
	return released
}

func (c *channel) blocked() bool { return c.stream.Action().Blocks() }
func (c *channel) stopped() bool { return c.stream.Action() == guard.Stop }
