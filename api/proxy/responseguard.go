package proxy

import (
	"errors"
	"slices"
	"strings"

	"provd/guard"
)

// guardResponse screens a whole response. Its output ends with the first item that is stopped.
func guardResponse(s *screen, response *node) {
	output := response.get("output").list()
	for i, item := range output {
		if s.generated(item) == guard.Stop {
			item.set("status", quote("incomplete"))
			response.set("output", array(output[:i+1]...))
			markStopped(response)
			break
		}
	}
	s.whole(response)
}

func markStopped(response *node) {
	response.set("status", quote("incomplete"))
	response.set("incomplete_details", object("reason", contentFilter))
}

// A responseGuard screens the events of a streamed response. Deltas go through the
// guard as they come. The closing events repeat whole texts, of which the guard
// gives the same again. Whatever else could carry a token waits for the next
// closing event, and is sent only if nothing was blocked.
type responseGuard struct {
	screen    *screen
	channels  []*channel
	postponed []*node
	// response and items are the upstream's latest events about them, from which a stop is closed.
	response       *node
	items          []*node
	ended, aborted bool
}

func (g *responseGuard) take(e event) []event {
	switch kind := e.data.get("type").text(); {
	case kind == "response.audio.delta":
		g.screen.fail(errors.New("the answer has audio"))
		return nil
	case strings.HasSuffix(kind, ".delta") && e.data.get("delta").isString():
		return g.takeDelta(e, kind)
	case strings.HasSuffix(kind, ".done") || endsResponse(kind):
		events := g.flush(e.data)
		if g.ended {
			return events
		}
		return append(events, g.takeWhole(e, kind))
	case kind == "error" || !e.data.get("error").isNull():
		g.aborted = true
	case kind == "response.output_item.added" || strings.HasSuffix(kind, "_part.added"):
	case g.holding() || len(extractUnknown(e.data.clone(), append(placeFields(), "type", "response")...).list()) > 0:
		g.postponed = append(g.postponed, e.data)
		return nil
	}
	return []event{g.takeWhole(e, e.data.get("type").text())}
}

func (g *responseGuard) takeDelta(e event, kind string) []event {
	like := e.data.pick(append(placeFields(), "type")...)
	name := like.String()
	at := slices.IndexFunc(g.channels, func(c *channel) bool { return c.name == name })
	if at < 0 {
		at, g.channels = len(g.channels), append(g.channels, g.screen.newChannel(name, like, isArguments(argumentsField(kind))))
	}
	text := g.channels[at]
	text.pass(e.data.get("delta"))
	if others := extractUnknown(e.data, append(placeFields(), "type", "delta", "obfuscation")...); len(others.list()) > 0 {
		g.postponed = append(g.postponed, deltaEvent(text, "").data.merge(others).clone())
		if others.get("logprobs") != nil {
			e.data.set("logprobs", array())
		}
	}
	if text.stopped() {
		return append([]event{e}, g.stop()...)
	}
	return []event{e}
}

func deltaEvent(text *channel, piece string) event {
	kind := text.like.get("type").text()
	e := eventAt(text.like, kind, "delta", piece)
	if kind == "response.output_text.delta" {
		e.data.set("logprobs", array())
	}
	return e
}

// takeWhole screens an event whose texts are whole.
func (g *responseGuard) takeWhole(e event, kind string) event {
	if response := e.data.get("response"); response.isObject() {
		guardResponse(g.screen, response)
		g.response = response.clone()
		if kind == "response.completed" && response.get("incomplete_details").get("reason").text() == contentFilter {
			e.data.set("type", quote("response.incomplete"))
			e = typedEvent(e.data)
		}
	} else {
		g.screen.generated(e.data)
	}
	g.screen.whole(e.data)
	if strings.HasPrefix(kind, "response.output_item.") {
		if at := slices.IndexFunc(g.items, func(item *node) bool { return samePlace(item, e.data) }); at >= 0 {
			g.items[at] = e.data.clone()
		} else {
			g.items = append(g.items, e.data.clone())
		}
	}
	return e
}

// samePlace reports whether two events agree on every part of a place that both give.
func samePlace(a, b *node) bool {
	part := func(data *node, name string) *node {
		if value := data.get(name); value != nil || name != "item_id" {
			return value
		}
		return data.get("item").get("id")
	}
	return !slices.ContainsFunc(placeFields(), func(name string) bool {
		x, y := part(a, name), part(b, name)
		return x != nil && y != nil && x.raw != y.raw
	})
}

func (g *responseGuard) holding() bool {
	return slices.ContainsFunc(g.channels, func(c *channel) bool { return c.open })
}

// flush returns the events that go before a closing one: the held text of what it
// closes and, if no other is held, the postponed events.
func (g *responseGuard) flush(closing *node) (events []event) {
	for _, text := range g.channels {
		if !text.open || !samePlace(text.like, closing) {
			continue
		}
		if rest := text.flush(); rest != "" {
			events = append(events, deltaEvent(text, rest))
		}
		if text.stopped() {
			return append(events, g.stop()...)
		}
	}
	if g.holding() {
		return events
	}
	if postponed := array(g.postponed...); !g.screen.blocked && !g.screen.spellsRun(postponed) {
		g.screen.strings(postponed)
		for _, data := range g.postponed {
			events = append(events, typedEvent(data))
		}
	}
	g.postponed = nil
	return events
}

func (g *responseGuard) finish() []event {
	if g.ended || g.aborted { // a text that broke off may end in the start of a run
		return nil
	}
	return g.flush(nil)
}

func (g *responseGuard) stopped() bool { return g.ended }
