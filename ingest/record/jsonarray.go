package record

import (
	"bufio"
	"errors"
	"io"

	"provd/ingest/input"
)

// jsonValues reads the elements of an array, or else values that follow one
// another, holding only one at a time.
func jsonValues(r *bufio.Reader, array bool) Batches {
	return func(yield func(Batch, error) bool) {
		g, d := gatherer{yield: yield}, decoder{names: map[string]string{}}
		s := splitter{r: r, line: 1}
		for open := false; ; {
			c, err := r.ReadByte()
			switch {
			case errors.Is(err, io.EOF) && open:
				g.end(input.ErrCutOff)
				return
			case errors.Is(err, io.EOF):
				g.end(nil)
				return
			case err != nil:
				g.end(err)
				return
			case c == '\n':
				s.line++
			case isSpace(c), c == ',', c == '\x1a':
			case array && c == '[' && !open, c == ']' && open:
				open = !open
			default:
				record := Record{Line: s.line}
				if err := s.value(c); err != nil {
					if g.add(record, err, 0) {
						g.end(nil)
					}
					return
				}
				if err = ErrTooLarge; len(s.data) <= MaxSize {
					record.Fields, err = d.record(s.data)
				}
				if !g.add(record, err, len(s.data)) {
					return
				}
			}
		}
	}
}

// splitter finds where a value ends by its quotes and brackets alone, so that
// the values after a malformed one are still read.
type splitter struct {
	r    *bufio.Reader
	line int
	// data is the value, or its first MaxSize+1 bytes.
	data []byte
}

// value reads the value that starts with c.
func (s *splitter) value(c byte) (err error) {
	s.data = s.data[:0]
	depth, quoted, escaped := 0, false, false
	for {
		if len(s.data) <= MaxSize {
			s.data = append(s.data, c)
		}
		switch {
		case c == '\n':
			s.line++
			quoted, escaped = false, false // no string spans lines, so a stray quote spoils only one
		case escaped:
			escaped = false
		case c == '"':
			quoted = !quoted
		case quoted:
			escaped = c == '\\'
		case c == '{', c == '[':
			depth++
		case c == '}', c == ']':
			if depth--; depth <= 0 {
				return nil
			}
		}
		if c, err = s.r.ReadByte(); errors.Is(err, io.EOF) {
			return errors.New("the JSON ends inside this record: the file is cut off, or a quote or bracket is missing")
		} else if err != nil {
			return err
		}
		if depth == 0 && !quoted && (c == ',' || c == ']' || c == '{') {
			return s.r.UnreadByte()
		}
	}
}
