package proxy

// placeFields are the fields by which an event of the Responses API says which text it is about.
func placeFields() []string {
	return []string{"item_id", "output_index", "content_index", "summary_index"}
}

// eventAt returns an event of a type, about the same text as another.
func eventAt(place *node, kind string, more ...any) event {
	return typedEvent(object("type", kind).merge(place.pick(placeFields()...)).merge(object(more...)))
}

// endsResponse reports whether an event's type is that of the last of a response.
func endsResponse(kind string) bool {
	return kind == "response.completed" || kind == "response.incomplete" || kind == "response.failed"
}

// A responseCiter cites the output_text parts of a response. A stream repeats each
// in its closing events, and they must all agree.
type responseCiter struct {
	x     *exchange
	cited map[string]citation
	// open has the texts that are being streamed, by their place.
	open map[string]*openText
}

type openText struct {
	transcript
	// annotations counts the upstream's own.
	annotations int
}

func (x *exchange) newResponseCiter() *responseCiter {
	return &responseCiter{x: x, cited: map[string]citation{}, open: map[string]*openText{}}
}

func (r *responseCiter) cite(text string) citation {
	if _, known := r.cited[text]; !known {
		r.cited[text] = r.x.cite(text)
	}
	return r.cited[text]
}

func responseAnnotations(c citation) (annotations []*node) {
	for _, link := range c.links {
		annotations = append(annotations, object("type", "url_citation").merge(link))
	}
	return annotations
}

// citePart returns the result for a content part, or nil if it is not output text.
func (r *responseCiter) citePart(part *node) *node {
	if part.get("type").text() != "output_text" {
		return nil
	}
	text := part.get("text").text()
	c := r.cite(text)
	if c.footer != "" {
		part.set("text", quote(text+c.footer))
	}
	part.push("annotations", responseAnnotations(c)...)
	return c.result
}

func (r *responseCiter) citeResponse(response *node) {
	var parts, results []*node
	for _, item := range response.get("output").list() {
		for _, part := range item.get("content").list() {
			if result := r.citePart(part); result != nil {
				parts, results = append(parts, part), append(results, result)
			}
		}
	}
	if len(results) > 0 {
		response.set("provd", results[0])
	}
	if len(results) > 1 {
		for i, part := range parts {
			part.set("provd", results[i])
		}
	}
}

func (r *responseCiter) take(e event) []event {
	switch kind := e.data.get("type").text(); {
	case kind == "response.output_text.delta":
		r.textAt(e.data).add(e.data.get("delta"))
	case kind == "response.output_text.annotation.added":
		r.textAt(e.data).annotations++
	case kind == "response.output_text.done":
		return append(r.closeText(e.data), e)
	case kind == "response.content_part.done":
		r.citePart(e.data.get("part"))
	case kind == "response.output_item.done":
		for _, part := range e.data.get("item").get("content").list() {
			r.citePart(part)
		}
	case endsResponse(kind):
		r.citeResponse(e.data.get("response"))
	}
	return []event{e}
}

func (r *responseCiter) textAt(data *node) *openText {
	place := data.pick(placeFields()...).String()
	if r.open[place] == nil {
		r.open[place] = &openText{}
	}
	return r.open[place]
}

// closeText returns the events that go before an output_text.done.
func (r *responseCiter) closeText(done *node) (events []event) {
	text, open := done.get("text").text(), r.textAt(done)
	open.Reset()
	c := r.cite(text)
	if c.footer != "" {
		done.set("text", quote(text+c.footer))
		events = append(events, eventAt(done, "response.output_text.delta", "delta", c.footer, "logprobs", array()))
	}
	for i, annotation := range responseAnnotations(c) {
		events = append(events, eventAt(done, "response.output_text.annotation.added", "annotation_index", open.annotations+i, "annotation", annotation))
	}
	return events
}

func (r *responseCiter) finish() []event { return nil }

func (r *responseCiter) abandon() {
	for _, open := range r.open {
		r.cite(open.drain())
	}
}
