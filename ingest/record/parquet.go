package record

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"provd/ingest/input"
)

// pageBuffer is the size of a read from a column. The default of 4 KiB suits no disk.
const pageBuffer = 256 << 10

// Parquet reads the wanted columns a page at a time, however large a row group is.
func Parquet(s *input.Stream, columns Columns) Batches {
	return func(yield func(Batch, error) bool) {
		g := gatherer{yield: yield}
		if err := readParquet(s, columns, &g); !errors.Is(err, errStopped) {
			g.end(err)
		}
	}
}

var errStopped = errors.New("no more records are wanted")

func readParquet(s *input.Stream, columns Columns, g *gatherer) error {
	content, err := s.Random()
	if err != nil {
		return err
	}
	magic := make([]byte, len("PAR1"))
	if _, err := content.ReadAt(magic, content.Size()-int64(len(magic))); err != nil || string(magic) != "PAR1" {
		return input.ErrCutOff
	}
	file, err := openParquet(content)
	if err != nil {
		return fmt.Errorf("the Parquet file is damaged: %w", err)
	}
	var names []string
	var wanted []*parquet.Column
	for _, c := range file.Root().Columns() {
		if names = append(names, c.Name()); columns.Wanted == nil || columns.Wanted(c.Name()) {
			wanted = append(wanted, c)
		}
	}
	if columns.NoText != nil && !slices.ContainsFunc(names, columns.Text) {
		return columns.NoText(names)
	}
	line := 0
	for i, group := range file.RowGroups() {
		rows := rowAssembler{cursors: make([]*cursor, len(group.ColumnChunks())), open: func(column int) parquet.Pages {
			return file.pages(i, column)
		}}
		for range group.NumRows() {
			line++
			fields, err := rows.next(wanted)
			if rows.err != nil {
				rows.close()
				return fmt.Errorf("the Parquet file is damaged at row %d: %w", line, rows.err)
			}
			if !g.add(Record{Line: line, Fields: fields}, err, rows.size) {
				rows.close()
				return errStopped
			}
		}
		rows.close()
	}
	return nil
}

// cursor steps through the values of one leaf column.
type cursor struct {
	pages  parquet.Pages
	page   parquet.Page
	reader parquet.ValueReader
	buffer [128]parquet.Value
	values []parquet.Value
}

// peek returns the next value, whose bytes last until the next peek, or io.EOF.
func (c *cursor) peek() (parquet.Value, error) {
	for len(c.values) == 0 {
		if c.reader == nil {
			parquet.Release(c.page)
			var err error
			if c.page, err = c.pages.ReadPage(); err != nil {
				c.page = nil
				return parquet.Value{}, err
			}
			c.reader = c.page.Values()
		}
		n, err := c.reader.ReadValues(c.buffer[:])
		if err != nil && !errors.Is(err, io.EOF) {
			return parquet.Value{}, err
		}
		if c.values = c.buffer[:n]; err != nil || n == 0 {
			c.reader = nil
		}
	}
	return c.values[0], nil
}
