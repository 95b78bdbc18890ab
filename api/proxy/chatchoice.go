package proxy

import "slices"

// A guardedChoice screens one choice of a streamed chat completion. Texts that it
// knows go through the guard as they come. Whatever else could carry a token, log
// probabilities above all, waits for the choice's end, and is sent only if nothing was blocked.
type guardedChoice struct {
	screen   *screen
	index    int
	header   *node
	channels []*channel
	// postponed are chunks with only those other fields; repeated has the last value of each top-level one.
	postponed []*node
	repeated  *node
	// answering is set by the first text that is not reasoning, and interleaved by reasoning after that.
	answering, interleaved bool
	finished               bool
}

func (c *guardedChoice) stopped() bool { return slices.ContainsFunc(c.channels, (*channel).stopped) }

// take returns the chunks to send for a chunk that has only this choice.
func (c *guardedChoice) take(chunk, choice *node) (chunks []*node) {
	if c.stopped() {
		return nil
	}
	c.header = chunk
	delta := choice.get("delta")
	refuseAudio(c.screen, delta)
	inDelta := extractUnknown(delta, deltaFields()...)
	if c.passTexts(delta, nil) && !c.interleaved {
		// The answer is under way, so the reasoning is over and its last words go first.
		if chunks = c.flush(isReasoning); slices.ContainsFunc(c.channels, func(text *channel) bool { return isReasoning(text) && text.stopped() }) {
			return append(chunks, c.end(nil)...)
		}
	}
	if finishes(choice) || c.stopped() {
		c.postpone(object(), object(), inDelta)
		if len(delta.list()) > 0 {
			chunks = append(chunks, newChunk(chunk, c.index, delta))
		}
		choice.set("delta", object())
		return append(chunks, c.end(chunk)...)
	}
	inChunk, inChoice := extractOthers(chunk, choice)
	c.postpone(inChunk, inChoice, inDelta)
	return append(chunks, chunk)
}

func extractOthers(chunk, choice *node) (inChunk, inChoice *node) {
	return extractUnknown(chunk, append(chunkHeader(), "choices", "obfuscation")...), extractUnknown(choice, "index", "delta", "finish_reason")
}

// postpone keeps fields of a chunk, of its choice and of its delta for the end.
func (c *guardedChoice) postpone(inChunk, inChoice, inDelta *node) {
	inChunk.extract(func(name string, value *node) bool {
		defer c.repeated.set(name, value)
		return c.repeated.get(name).String() == value.String()
	})
	if len(inChunk.list())+len(inChoice.list())+len(inDelta.list()) == 0 {
		return
	}
	chunk := newChunk(nil, c.index, inDelta).merge(inChunk)
	chunk.get("choices").list()[0].merge(inChoice)
	c.postponed = append(c.postponed, chunk.clone())
}

// end returns the held texts, the postponed chunks if they may be sent, and the
// last chunk. That is nil if the upstream sent none.
func (c *guardedChoice) end(last *node) []*node {
	chunks, postponed := c.flush(func(*channel) bool { return true }), c.postponed
	c.finished, c.postponed = true, nil
	if c.stopped() {
		last = newChunk(c.header, c.index, object())
		last.get("choices").list()[0].set("finish_reason", quote(contentFilter))
		return append(chunks, last)
	}
	if last != nil {
		postponed = append(postponed, last)
	}
	others := array(postponed...)
	if !slices.ContainsFunc(c.channels, (*channel).blocked) && !c.screen.spellsRun(others) {
		c.screen.strings(others)
		for _, chunk := range postponed {
			chunk.merge(c.header.pick(chunkHeader()...))
		}
		return append(chunks, postponed...)
	}
	if last != nil {
		extractOthers(last, last.get("choices").list()[0])
		chunks = append(chunks, last)
	}
	return chunks
}
