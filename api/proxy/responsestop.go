package proxy

import "strings"

// argumentsField names the field of a call's item that deltas of a type build up,
// which is the last word of the type: response.function_call_arguments.delta.
func argumentsField(deltaType string) string {
	subject := strings.TrimSuffix(deltaType, ".delta")
	return subject[strings.LastIndexAny(subject, "._")+1:]
}

// stop ends a streamed response as incomplete. Its closing events are built from
// what was sent, and the upstream's own are never read.
func (g *responseGuard) stop() (events []event) {
	g.ended = true
	output := array()
	for _, latest := range g.items {
		item := latest.get("item")
		if latest.get("type").text() != "response.output_item.done" {
			for _, text := range g.channels {
				if samePlace(text.like, latest) {
					events = append(events, closeText(text, item)...)
				}
			}
			item.set("status", quote("incomplete"))
			events = append(events, eventAt(latest, "response.output_item.done", "item", item.clone()))
		}
		output.members = append(output.members, item)
	}
	response := g.response
	if response == nil {
		response = object("object", "response")
	}
	response.set("output", output)
	markStopped(response)
	return append(events, eventAt(nil, "response.incomplete", "response", response))
}

// closeText puts what was sent of a text in its item, and returns the events that
// close it if it is output text that the upstream has not closed.
func closeText(text *channel, item *node) []event {
	sent := text.sent.String()
	switch kind := text.like.get("type").text(); kind {
	case "response.output_text.delta":
		part := object("type", "output_text", "text", sent, "annotations", array())
		if item.push("content", part); text.open || text.stopped() {
			return []event{
				eventAt(text.like, "response.output_text.done", "text", sent, "logprobs", array()),
				eventAt(text.like, "response.content_part.done", "part", part.clone()),
			}
		}
	case "response.refusal.delta":
		item.push("content", object("type", "refusal", "refusal", sent))
	case "response.reasoning_text.delta":
		item.push("content", object("type", "reasoning_text", "text", sent))
	case "response.reasoning_summary_text.delta":
		item.push("summary", object("type", "summary_text", "text", sent))
	default:
		if field := argumentsField(kind); isArguments(field) {
			item.set(field, quote(sent))
		}
	}
	return nil
}
