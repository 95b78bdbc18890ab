package proxy

import (
	"errors"
	"slices"

	"provd/guard"
)

// contentFilter is the reason given for an answer that the guard stopped.
const contentFilter = "content_filter"

// guardCompletion screens a whole chat completion.
func guardCompletion(s *screen, completion *node) {
	anyBlocked := false
	for _, choice := range completion.get("choices").list() {
		refuseAudio(s, choice.get("message"))
		s.blocked = false // one choice's run costs the others nothing
		uniteBlockedParts(s, choice.get("message").get("content"))
		if s.generated(choice.get("message")) == guard.Stop {
			choice.set("finish_reason", quote(contentFilter))
		}
		s.whole(choice)
		anyBlocked = anyBlocked || s.blocked
	}
	s.blocked = anyBlocked
	for name, value := range completion.all {
		if name != "choices" {
			s.strings(value)
			s.dropTokens(value, name, false)
		}
	}
}

// uniteBlockedParts moves the text of a list of content parts into the first, if
// it holds a run. Clients read the parts as one text, so a run may span them.
func uniteBlockedParts(s *screen, content *node) {
	text := contentText(content, "")
	if !content.isArray() || !s.filter(text, false).action.Blocks() {
		return
	}
	for _, part := range content.list() {
		if part.get("text").isString() {
			part.set("text", quote(text))
			text = ""
		}
	}
}

func refuseAudio(s *screen, message *node) {
	if !message.get("audio").isNull() {
		s.fail(errors.New("the answer has audio"))
	}
}

// A chatGuard screens the chunks of a chat completion. It sends each choice in chunks of its own.
type chatGuard struct {
	screen  *screen
	choices []*guardedChoice
	// expected is the number of choices asked for. After a stop, the rest of the
	// stream is read only if it ends with usage that the client wants.
	expected   int
	wantsUsage bool
	failed     bool
}

func newChatGuard(s *screen, request *node) *chatGuard {
	return &chatGuard{screen: s, expected: request.get("n").integer(), wantsUsage: request.get("stream_options").get("include_usage").isTrue()}
}

func (g *chatGuard) take(e event) (events []event) {
	g.failed = g.failed || !e.data.get("error").isNull()
	choices := e.data.get("choices")
	if len(choices.list()) == 0 {
		return g.takeOther(e)
	}
	// What belongs to the chunk and to no one choice is sent once, after them.
	shared := e.data.extract(func(name string, value *node) bool { return (name == "usage" || name == "error") && !value.isNull() })
	g.screen.strings(shared)
	for i, choice := range choices.list() {
		chunk := e.data
		if i > 0 {
			chunk = chunk.pick(chunkHeader()...)
		}
		chunk.set("choices", array(choice))
		for _, sent := range g.choice(choice.get("index").integer()).take(chunk, choice) {
			events = append(events, event{fields: e.fields, data: sent})
		}
	}
	if len(shared.list()) > 0 && len(events) == 0 {
		events = []event{{data: e.data.pick(chunkHeader()...)}}
		events[0].data.set("choices", array())
	}
	if len(events) > 0 {
		events[len(events)-1].data.merge(shared)
	}
	return events
}

// takeOther screens an event without choices: usage, an error, or an upstream's own.
func (g *chatGuard) takeOther(e event) []event {
	unfinished := slices.IndexFunc(g.choices, func(c *guardedChoice) bool { return !c.finished })
	midway := unfinished >= 0 || len(g.choices) == 0
	if !g.failed && (midway || g.screen.blocked) {
		unknown := extractUnknown(e.data, append(chunkHeader(), "usage", "obfuscation")...)
		if len(g.choices) == 0 {
			g.choice(0).postpone(unknown, object(), object())
		} else if midway {
			g.choices[unfinished].postpone(unknown, object(), object())
		}
		if len(e.data.list()) == 0 {
			return nil
		}
	}
	g.screen.whole(e.data)
	return []event{e}
}

func (g *chatGuard) choice(index int) *guardedChoice {
	at := slices.IndexFunc(g.choices, func(c *guardedChoice) bool { return c.index == index })
	if at < 0 {
		at, g.choices = len(g.choices), append(g.choices, &guardedChoice{screen: g.screen, index: index, repeated: object()})
	}
	return g.choices[at]
}

func (g *chatGuard) finish() (events []event) {
	for _, choice := range g.choices {
		if g.failed || choice.stopped() { // a text that broke off may end in the start of a run
			continue
		}
		for _, chunk := range choice.end(nil) {
			events = append(events, event{data: chunk})
		}
	}
	return events
}

func (g *chatGuard) stopped() bool {
	return !g.wantsUsage && len(g.choices) >= g.expected &&
		slices.ContainsFunc(g.choices, (*guardedChoice).stopped) &&
		!slices.ContainsFunc(g.choices, func(c *guardedChoice) bool { return !c.finished })
}
