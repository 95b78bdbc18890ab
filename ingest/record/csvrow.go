package record

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
)

var errOpenQuote = errors.New("a quoted cell is never closed: the file is cut off, or a quote is missing or not doubled")

// rowReader splits a table into rows. encoding/csv will not do for prose: it
// either refuses a quotation mark in a bare cell or, with LazyQuotes, lets one
// silently swallow the rows below, and it has no limit on a row's size.
type rowReader struct {
	r                  *bufio.Reader
	delimiter, newline byte
	line               int
	unread             []string // lines to read again, last first
	err                error
}

func newRowReader(r *bufio.Reader, head []byte, delimiter byte) *rowReader {
	rows := &rowReader{r: r, delimiter: delimiter, newline: '\n'}
	first, _, _ := bytes.Cut(head, []byte("\n"))
	if bytes.IndexByte(bytes.TrimRight(first, "\r"), '\r') >= 0 {
		rows.newline = '\r' // Excel's "CSV (Macintosh)"
	}
	return rows
}

// failure returns the error that ended the input, unless that was its end.
func (r *rowReader) failure() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// nextLine returns a line without its ending, io.EOF or ErrTooLarge.
func (r *rowReader) nextLine() (string, error) {
	r.line++
	if n := len(r.unread) - 1; n >= 0 {
		line := r.unread[n]
		r.unread = r.unread[:n]
		return line, nil
	}
	if r.err != nil {
		return "", io.EOF
	}
	var line strings.Builder
	for r.err = bufio.ErrBufferFull; errors.Is(r.err, bufio.ErrBufferFull); {
		var part []byte
		if part, r.err = r.r.ReadSlice(r.newline); line.Len() <= MaxSize {
			line.Write(part)
		}
	}
	switch {
	case line.Len() > MaxSize:
		return "", ErrTooLarge
	case line.Len() == 0, r.failure() != nil:
		return "", io.EOF
	}
	return strings.TrimRight(line.String(), "\r\n"), nil
}

// read returns the next row and its first line. It can go on after any error but io.EOF.
func (r *rowReader) read() (cells []string, line int, err error) {
	rest, err := r.nextLine()
	line = r.line
	delimiter := string(r.delimiter)
	for size, more := 0, true; more && err == nil; {
		var cell string
		quoted := false
		if after, ok := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`); ok {
			if cell, after, quoted, err = r.quotedCell(after); quoted {
				rest, more = strings.CutPrefix(after, delimiter)
			}
		}
		if !quoted {
			cell, rest, more = strings.Cut(rest, delimiter)
		}
		cells = append(cells, cell)
		if size += len(cell); size > MaxSize || len(cells) > maxValues {
			err = ErrTooLarge
		}
	}
	if err != nil {
		return nil, line, err
	}
	return cells, line, nil
}

// quotedCell reads on from an opening quote. It reports false if the quote
// proves to be the text's own, as in `"Yes," she said`.
func (r *rowReader) quotedCell(rest string) (cell, after string, quoted bool, err error) {
	var text strings.Builder
	var taken []string
	for err == nil {
		before, after, found := strings.Cut(rest, `"`)
		text.WriteString(before)
		if found && strings.HasPrefix(after, `"`) {
			text.WriteByte('"')
			rest = after[1:]
			continue
		}
		if found {
			if after = strings.TrimLeft(after, " "); after == "" || after[0] == r.delimiter {
				return text.String(), after, true, nil
			}
			break
		}
		if text.WriteByte('\n'); text.Len() > MaxSize || len(taken) > maxValues {
			return "", "", false, ErrTooLarge
		}
		if rest, err = r.nextLine(); err == nil {
			taken = append(taken, rest)
		} else if r.line--; !errors.Is(err, io.EOF) {
			r.line++
			return "", "", false, err
		}
	}
	if err != nil && r.delimiter != '\t' {
		return "", "", false, errOpenQuote
	}
	slices.Reverse(taken)
	r.unread, r.line = append(r.unread, taken...), r.line-len(taken)
	if len(taken) > 0 && r.delimiter != '\t' { // tab-separated files often have no quoting at all
		return "", "", false, errOpenQuote
	}
	return "", "", false, nil
}
