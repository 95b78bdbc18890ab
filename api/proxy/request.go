package proxy

import (
	"net/http"
	"slices"
	"strings"
)

// request is the client's body. In cite mode nothing asks for it before the text is whole.
func (x *exchange) request() *node {
	if x.parsed == nil {
		x.parsed = parse(x.body)
	}
	return x.parsed
}

// refusal names what a request asks for that the guard could not read, or is "".
// Other routes are allowed by name, since upstreams have many ways to generate
// text and to fetch a stored answer.
func (x *exchange) refusal(method, route string) string {
	switch {
	case x.screen == nil,
		method == http.MethodGet && (route == "/models" || strings.HasPrefix(route, "/models/")),
		method == http.MethodPost && (route == "/embeddings" || route == "/moderations"):
		return ""
	case x.route == "":
		return "this route"
	case x.request().get("background").isTrue():
		return "a background response"
	case slices.ContainsFunc(x.request().get("modalities").list(), func(kind *node) bool { return kind.text() == "audio" }):
		return "audio"
	}
	return ""
}

// prompt is the text of the user's own turns. What a system, developer or tool
// message brings in was retrieved, not supplied, and is cited like any other text.
func (x *exchange) prompt() string {
	turns := x.request().get("messages")
	if x.route == responsesRoute {
		if turns = x.request().get("input"); turns.isString() {
			return turns.text()
		}
	}
	var texts []string
	for _, turn := range turns.list() {
		if turn.get("role").text() == "user" {
			texts = append(texts, contentText(turn.get("content"), "\n\n"))
		}
	}
	return strings.Join(texts, "\n\n")
}

// contentText reads content that is a string or a list of parts.
func contentText(content *node, separator string) string {
	texts := []string{}
	for _, part := range content.list() {
		texts = append(texts, part.get("text").text())
	}
	return content.text() + strings.Join(texts, separator)
}

// wantsJSON reports whether a program will parse the text, so that footnotes would break it.
func (x *exchange) wantsJSON() bool {
	return strings.HasPrefix(x.request().get("response_format").get("type").text(), "json") ||
		strings.HasPrefix(x.request().get("text").get("format").get("type").text(), "json")
}
