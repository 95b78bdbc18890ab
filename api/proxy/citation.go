package proxy

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"provd/attribution"
	"provd/cite"
)

// attributeTimeout bounds the tracing of one text, which goes on for the ledger's
// sake after a client hangs up.
const attributeTimeout = time.Minute

// A citation is what the proxy adds to one text.
type citation struct {
	// links are the bodies of url_citation annotations, in the order of the text.
	links  []*node
	footer string
	// result is the value of the provd field. It is nil for a text without words.
	result *node
}

// cite traces a text that is being sent, and records the result. A failure costs
// the client only the citations.
func (x *exchange) cite(text string) citation {
	if strings.TrimSpace(text) == "" {
		return citation{}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(x.ctx), attributeTimeout)
	defer cancel()
	result, err := x.attributor.Attribute(ctx, attribution.Request{Text: text, Prompt: x.prompt()})
	if err != nil {
		return x.uncited(err)
	}
	x.Record(ctx, result)
	shown, err := json.Marshal(x.View(result))
	if err != nil {
		return x.uncited(err)
	}
	c := citation{result: literal(string(shown))}
	sources := slices.DeleteFunc(slices.Clone(result.Sources), func(source attribution.Source) bool {
		words := 0
		for _, match := range source.Matches {
			words += match.Words
		}
		return !x.Policy.Cites(&source.Meta, words)
	})
	if x.Footnotes && !x.wantsJSON() {
		c.footer = cite.Footer(text, sources)
	} else {
		c.links = links(sources)
	}
	if x.screen != nil { // an excerpt or a title can hold a run that the text only paraphrases
		x.screen.strings(array(append([]*node{c.result}, c.links...)...))
		if c.footer = x.screen.filter(c.footer, false).text; x.screen.err != nil {
			return x.uncited(x.screen.err)
		}
	}
	return c
}

func (x *exchange) uncited(err error) citation {
	if x.ctx.Err() == nil {
		x.Log.Error("proxy: tracing an answer", "error", err)
	}
	return citation{result: object("error", "the text could not be traced")}
}

// links returns one link for each match with a source that has a web address.
func links(sources []attribution.Source) (links []*node) {
	for _, source := range sources {
		address := cite.Link(&source.Meta)
		if address == "" {
			continue
		}
		for _, match := range source.Matches {
			links = append(links, object("start_index", match.Start, "end_index", match.End, "url", address, "title", cite.Title(&source.Meta)))
		}
	}
	slices.SortFunc(links, func(a, b *node) int { return a.get("start_index").integer() - b.get("start_index").integer() })
	return links
}

// A transcript collects a text as it is sent.
type transcript struct {
	joiner
	strings.Builder
}

func (t *transcript) add(piece *node) {
	t.WriteString(t.decode(piece))
	for _, part := range piece.list() {
		t.WriteString(t.decode(part.get("text")))
	}
}

// drain returns the text so far, and forgets it.
func (t *transcript) drain() string {
	defer t.Reset()
	return t.String()
}
