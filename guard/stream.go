package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// maxHeldBytes bounds the memory, and the rescanning, for a text that never ends a word.
const maxHeldBytes = 1 << 20

// A Stream filters one text as it is generated. What it sends does not depend on
// how the text is cut into pieces. After an error it sends nothing more.
type Stream struct {
	guard *Guard
	// readings has the text as written and, from its first backslash on, also with
	// JSON escapes decoded: tool arguments need one, TeX and code the other.
	readings []*reading
	// held is the text from the offset sent on. All offsets count bytes of the whole text.
	held []byte
	sent int
	// runs are found but not yet acted on; the last redaction reached redactedTo.
	runs       []run
	redactedTo int
	action     Action
	err        error
}

// A run is a forbidden stretch of the text, in bytes.
type run struct {
	start, end int
	action     Action
}

// Stream starts on a text.
func (g *Guard) Stream() *Stream {
	return &Stream{guard: g, readings: []*reading{newReading(g)}, action: Allow}
}

// Write takes the next piece, which may end inside a word or a character, and
// returns the text that can no longer be part of a forbidden run. At most N+k
// words stay behind.
func (s *Stream) Write(ctx context.Context, piece string) (string, error) {
	return s.advance(ctx, piece, false)
}

// Flush ends the text, and returns the rest of what may be sent. Should the text
// go on after all, a run is still found, but its words before the Flush are gone.
func (s *Stream) Flush(ctx context.Context) (string, error) {
	return s.advance(ctx, "", true)
}

// Action is Stop once the text has been stopped, else Redact once a run has been removed, else Allow.
func (s *Stream) Action() Action { return s.action }

func (s *Stream) advance(ctx context.Context, piece string, last bool) (string, error) {
	switch {
	case s.err != nil || s.action == Stop:
		return "", s.err
	case !s.guard.Blocks():
		return piece, nil
	}
	if len(s.readings) == 1 && strings.Contains(piece, `\`) {
		s.readings = append(s.readings, s.readings[0].unescaped())
	}
	s.held = append(s.held, piece...)
	decided := s.sent + len(s.held)
	for _, r := range s.readings {
		if s.runs, s.err = r.read(ctx, piece, last, s.runs); s.err != nil {
			return "", s.err
		}
		if !last {
			decided = min(decided, r.undecided())
		}
	}
	text := s.release(decided)
	if s.action != Stop && len(s.held) > maxHeldBytes {
		s.err = fmt.Errorf("over %d MiB of text in %d words", maxHeldBytes>>20, s.guard.window)
		return "", s.err
	}
	return text, nil
}

// release acts on the runs that start before an offset, and returns the text up to it.
// Waiting until then lets a run that starts earlier, but ends later, be found first.
func (s *Stream) release(decided int) string {
	slices.SortStableFunc(s.runs, func(a, b run) int { return a.start - b.start })
	var text []byte
	for len(s.runs) > 0 && s.runs[0].start < decided {
		r := s.runs[0]
		s.runs = s.runs[1:]
		text = append(text, s.take(r.start)...)
		if s.action = r.action; r.action == Stop {
			return string(text)
		}
		if r.start >= s.redactedTo {
			text = append(text, Redaction...)
		}
		s.take(r.end)
		s.redactedTo = max(s.redactedTo, r.end)
	}
	return string(append(text, s.take(decided)...))
}

// take removes the held text up to an offset.
func (s *Stream) take(end int) []byte {
	taken := s.held[:max(end-s.sent, 0)]
	s.held, s.sent = s.held[len(taken):], s.sent+len(taken)
	return taken
}
