package record

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"provd/ingest/input"
)

// maxTitleRows is how far down a table's header is looked for.
const maxTitleRows = 20

// header is where a table's names stand, and how its cells are parted.
type header struct {
	names     []string
	line      int
	delimiter byte
	hasText   bool
	// spaced says that a space follows each delimiter, as in "id, text".
	spaced bool
}

// findHeader tries each delimiter on the first rows. The header is the row with
// a text column and the most wanted names; failing that, the first of the fullest.
func findHeader(s *input.Stream, columns Columns) header {
	var best header
	bestScore := 0
	for _, delimiter := range []byte(",\t;|") {
		rows := newRowReader(bufio.NewReader(bytes.NewReader(s.Head)), s.Head, delimiter)
		for range maxTitleRows {
			cells, line, err := rows.read()
			if errors.Is(err, io.EOF) {
				break
			}
			h := header{names: cells, line: line, delimiter: delimiter, hasText: slices.ContainsFunc(cells, columns.Text)}
			if score := h.score(columns); score > bestScore || score == bestScore && line < best.line {
				best, bestScore = h, score
			}
		}
	}
	for i, name := range best.names {
		best.spaced = i > 0 && strings.HasPrefix(name, " ")
		best.names[i] = strings.TrimSpace(name)
	}
	if len(best.names) == 1 && s.Ext() != ".tsv" {
		best.delimiter = '\n' // a single column, whose commas need no quotes
	} else if len(best.names) == 1 {
		best.delimiter = '\t'
	}
	return best
}

func (h header) score(columns Columns) int {
	const maxNameSize, textScore = 64, 1000
	filled, wanted := 0, 0
	for _, name := range h.names {
		if strings.TrimSpace(name) != "" && len(name) <= maxNameSize {
			filled++
		}
		if columns.Wanted != nil && columns.Wanted(name) {
			wanted++
		}
	}
	if h.hasText {
		return textScore + 2*wanted + min(filled, 2)
	}
	return min(filled, 2) // a title fills one cell
}

// LooksLikeTable reports whether a file whose name says nothing opens with a
// row of plain names, one of them a text column's.
func LooksLikeTable(s *input.Stream, columns Columns) bool {
	first, _, _ := bytes.Cut(s.Head, []byte("\n"))
	names := strings.FieldsFunc(string(first), func(r rune) bool { return strings.ContainsRune(",;\t\"\r", r) })
	return len(names) > 1 && slices.ContainsFunc(names, columns.Text) &&
		!slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, " ") })
}

// CSV reads a table with a header, whether commas, tabs, semicolons or bars part its cells.
func CSV(s *input.Stream, columns Columns) Batches {
	return func(yield func(Batch, error) bool) {
		h := findHeader(s, columns)
		if !utf8.ValidString(strings.Join(h.names, "")) {
			yield(Rejected(h.line, ErrNotUTF8), nil)
			return
		}
		if !h.hasText && columns.NoText != nil {
			yield(Rejected(h.line, columns.NoText(h.names)), nil)
			return
		}
		g, rows := gatherer{yield: yield}, newRowReader(s.Reader, s.Head, h.delimiter)
		for {
			cells, line, err := rows.read()
			if errors.Is(err, io.EOF) {
				g.end(rows.failure())
				return
			}
			if err == nil && (line <= h.line || isBlank(cells) || slices.Equal(cells, h.names)) || line < h.line {
				continue
			}
			r, size := Record{Line: line}, 0
			if err == nil {
				r.Fields, size, err = h.fields(cells)
			}
			if !g.add(r, err, size) {
				return
			}
		}
	}
}

// fields names the cells of a row. A row with too few cells is refused, since
// it is as likely half of a text that lacks its quotes.
func (h header) fields(cells []string) (fields Object, size int, err error) {
	common := min(len(cells), len(h.names))
	if !isBlank(cells[common:]) || !isBlank(h.names[common:]) {
		return nil, 0, fmt.Errorf("the row has %d cells but the header has %d: put a cell that holds a delimiter or line break in double quotes",
			len(cells), len(h.names))
	}
	fields = make(Object, 0, common)
	for i, cell := range cells[:common] {
		if !utf8.ValidString(cell) {
			return nil, 0, ErrNotUTF8
		}
		if h.spaced {
			cell = strings.TrimPrefix(cell, " ")
		}
		if size += len(cell); h.names[i] != "" {
			fields = append(fields, Field{h.names[i], cell})
		}
	}
	return fields, size, nil
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(cell, " \t\x1a") != "" })
}
