package proxy

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A stage turns each JSON event of a stream into those that go on in its place.
type stage interface {
	take(event) []event
	// finish is called when the upstream has ended the stream in good order.
	finish() []event
}

// A guardStage keeps forbidden runs out of a stream.
type guardStage interface {
	stage
	// stopped reports whether nothing more from the upstream will be sent.
	stopped() bool
}

// A citeStage adds citations to a stream.
type citeStage interface {
	stage
	// abandon records the texts that were sent only in part.
	abandon()
}

// A relay is the body of a streamed answer. It reads an event from the upstream
// whenever the client has taken all that came before.
type relay struct {
	x        *exchange
	upstream io.Closer
	events   *bufio.Reader
	// guard is nil if nothing is forbidden. The citer sees only what it lets through.
	guard guardStage
	citer citeStage
	out   bytes.Buffer
	ended bool
	// sequence is the next sequence_number of the Responses API, once one has been seen.
	sequence int
}

func (x *exchange) newRelay(upstream io.ReadCloser) *relay {
	r := &relay{x: x, upstream: upstream, events: bufio.NewReader(upstream), citer: &chatCiter{x: x}}
	if x.route == responsesRoute {
		r.citer = x.newResponseCiter()
	}
	if x.screen != nil && x.route == responsesRoute {
		r.guard = &responseGuard{screen: x.screen}
	} else if x.screen != nil {
		r.guard = newChatGuard(x.screen, x.request())
	}
	return r
}

func (r *relay) Read(p []byte) (int, error) {
	for r.out.Len() == 0 && !r.ended {
		if err := r.step(); err != nil {
			r.fail(err)
		}
	}
	return r.out.Read(p)
}

// Close hangs up on the upstream, which ends its generation.
func (r *relay) Close() error {
	err := r.upstream.Close()
	r.citer.abandon()
	return err
}

func (r *relay) step() error {
	e, err := readEvent(r.events)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if e.other == endOfStream {
		return r.finish(e)
	}
	atEnd := err != nil
	events, err := r.guarded(e)
	if err != nil {
		return err
	}
	r.send(events)
	switch stopped := r.guard != nil && r.guard.stopped(); {
	case stopped && r.x.route == chatRoute:
		return r.finish(event{other: endOfStream})
	case stopped || atEnd:
		return r.finish(event{})
	}
	return nil
}

// guarded returns what may be sent in place of an event.
func (r *relay) guarded(e event) ([]event, error) {
	if r.guard == nil {
		return []event{e}, nil
	}
	if e.other != "" {
		return nil, fmt.Errorf("%w: an event is not JSON", errGuard)
	}
	for i, field := range e.fields {
		if strings.HasPrefix(field, "event:") || strings.HasPrefix(field, "error:") {
			e.fields[i] = r.x.screen.filter(field, false).text
		} else {
			e.fields[i] = ":" // still keeps the connection alive
		}
	}
	if e.data == nil {
		return []event{e}, r.x.screen.err
	}
	events := r.guard.take(e)
	return events, r.x.screen.err
}

func (r *relay) finish(last event) error {
	if r.guard != nil {
		events := r.guard.finish()
		if r.x.screen.err != nil {
			return r.x.screen.err
		}
		r.send(events)
	}
	r.write(append(r.citer.finish(), last))
	r.ended = true
	return nil
}

// fail ends the stream with an error that clients raise. What the guard holds is never sent.
func (r *relay) fail(err error) {
	code, message := r.x.explain(err)
	failure := event{data: object("error", errorObject(code, message))}
	if r.x.route == responsesRoute {
		failure = typedEvent(object("type", "error", "code", code, "message", message, "error", errorObject(code, message)))
	}
	r.write([]event{failure})
	r.ended = true
}

func (r *relay) send(events []event) {
	for _, e := range events {
		if e.data == nil {
			e.writeTo(&r.out)
		} else {
			r.write(r.citer.take(e))
		}
	}
}

// write keeps sequence numbers consecutive, though events come and go.
func (r *relay) write(events []event) {
	for _, e := range events {
		if given := e.data.get("sequence_number"); r.sequence == 0 && given.isNumber() {
			r.sequence = given.integer() + 1
		} else if r.sequence > 0 && e.data != nil {
			e.data.set("sequence_number", number(r.sequence))
			r.sequence++
		}
		e.writeTo(&r.out)
	}
}
