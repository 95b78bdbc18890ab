package proxy

import "slices"

// chunkHeader lists the fields that every chunk of a chat completion repeats.
func chunkHeader() []string {
	return []string{"id", "object", "created", "model", "system_fingerprint", "service_tier"}
}

// newChunk returns a chunk with the header of another, for one choice.
func newChunk(like *node, index int, delta *node) *node {
	chunk := like.pick(chunkHeader()...)
	chunk.set("choices", array(object("index", index, "delta", delta, "finish_reason", literal("null"))))
	return chunk
}

func finishes(choice *node) bool { return choice.get("finish_reason").text() != "" }

func chatAnnotations(c citation) (annotations []*node) {
	for _, link := range c.links {
		annotations = append(annotations, object("type", "url_citation", "url_citation", link))
	}
	return annotations
}

// citeCompletion cites each choice of a whole chat completion.
func (x *exchange) citeCompletion(completion *node) {
	choices := completion.get("choices").list()
	for i, choice := range choices {
		message := choice.get("message")
		content := message.get("content")
		c := x.cite(contentText(content, ""))
		if c.footer != "" && content.isArray() {
			message.push("content", object("type", "text", "text", c.footer))
		} else if c.footer != "" {
			message.set("content", quote(content.text()+c.footer))
		}
		if len(c.links) > 0 {
			message.push("annotations", chatAnnotations(c)...)
		}
		if i == 0 {
			completion.set("provd", c.result)
		}
		if len(choices) > 1 {
			choice.set("provd", c.result)
		}
	}
}

// A chatCiter passes chunks on at once, and cites each choice in a chunk of its
// own, just before the one with its finish_reason.
type chatCiter struct {
	x       *exchange
	last    *node
	choices []*citedChoice
}

type citedChoice struct {
	index int
	transcript
}

func (c *chatCiter) take(e event) (events []event) {
	for _, choice := range e.data.get("choices").list() {
		c.last = e.data
		cited, delta := c.choice(choice.get("index").integer()), choice.get("delta")
		before := cited.Len()
		if cited.add(delta.get("content")); !finishes(choice) {
			continue
		}
		if cited.Len() > before { // the last words must come before their citations
			events = append(events, event{fields: e.fields, data: newChunk(e.data, cited.index, delta)})
			choice.set("delta", object())
		}
		events = append(events, c.citations(cited)...)
	}
	return append(events, e)
}

func (c *chatCiter) choice(index int) *citedChoice {
	at := slices.IndexFunc(c.choices, func(choice *citedChoice) bool { return choice.index == index })
	if at < 0 {
		at, c.choices = len(c.choices), append(c.choices, &citedChoice{index: index})
	}
	return c.choices[at]
}

func (c *chatCiter) citations(choice *citedChoice) []event {
	cited := c.x.cite(choice.drain())
	if cited.result == nil {
		return nil
	}
	delta := object()
	if cited.footer != "" {
		delta.set("content", quote(cited.footer))
	}
	if len(cited.links) > 0 {
		delta.push("annotations", chatAnnotations(cited)...)
	}
	chunk := newChunk(c.last, choice.index, delta)
	chunk.set("provd", cited.result)
	return []event{{data: chunk}}
}

func (c *chatCiter) finish() (events []event) {
	for _, choice := range c.choices {
		events = append(events, c.citations(choice)...)
	}
	return events
}

func (c *chatCiter) abandon() { c.finish() }
