package export

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
)

// Format is a file format, named by its extension.
type Format string

// The formats.
const (
	JSONLines     Format = "jsonl"
	JSONLinesGzip Format = "jsonl.gz"
	JSONLinesZstd Format = "jsonl.zst"
	Parquet       Format = "parquet"
)

// rowGroupBytes is how much text a Parquet row group holds: readers load one at a time.
const rowGroupBytes = 64 << 20

// format is the one asked for, or else that of the file's name, or else JSON Lines.
func (o *Options) format() (Format, error) {
	formats := []Format{JSONLines, JSONLinesGzip, JSONLinesZstd, Parquet}
	if slices.Contains(formats, o.Format) {
		return o.Format, nil
	}
	if o.Format != "" {
		return "", fmt.Errorf("%q is no format: use one of %s", o.Format, formats)
	}
	name := strings.ToLower(o.Path)
	switch {
	case strings.HasSuffix(name, ".parquet"):
		return Parquet, nil
	case strings.HasSuffix(name, ".gz"):
		return JSONLinesGzip, nil
	case strings.HasSuffix(name, ".zst"):
		return JSONLinesZstd, nil
	case slices.ContainsFunc([]string{".csv", ".tsv", ".xlsx", ".arrow", ".zip", ".bz2", ".xz"}, func(end string) bool { return strings.HasSuffix(name, end) }):
		return "", fmt.Errorf("%s names a format that is not written: end it in one of %s", o.Path, formats)
	}
	return JSONLines, nil
}

// An encoder writes rows in a format. Close ends the format and leaves the file open.
type encoder interface {
	encode(*rendered) error
	io.Closer
}

func newEncoder(w io.Writer, format Format, goldfish bool) (encoder, error) {
	switch format {
	case Parquet:
		return newTableEncoder(w, goldfish), nil
	case JSONLinesGzip:
		compressor := gzip.NewWriter(w)
		return lineEncoder{compressor, compressor.Close}, nil
	case JSONLinesZstd:
		compressor, err := zstd.NewWriter(w, zstd.WithZeroFrames(true))
		return lineEncoder{compressor, compressor.Close}, err
	default:
		return lineEncoder{w, func() error { return nil }}, nil
	}
}

type lineEncoder struct {
	out   io.Writer
	close func() error
}

func (e lineEncoder) encode(r *rendered) error {
	_, err := e.out.Write(r.line)
	return err
}

func (e lineEncoder) Close() error { return e.close() }

type tableEncoder struct {
	*parquet.Writer
	// shape gives the part of a row that the schema has.
	shape      func(*maskedRow) any
	groupBytes int
}

func newTableEncoder(w io.Writer, goldfish bool) *tableEncoder {
	shape := func(row *maskedRow) any { return &row.Row }
	if goldfish {
		shape = func(row *maskedRow) any { return row }
	}
	// The least and greatest text of a page would be whole documents.
	return &tableEncoder{shape: shape, Writer: parquet.NewWriter(w, parquet.SchemaOf(shape(new(maskedRow))),
		parquet.Compression(&parquet.Zstd), parquet.SkipPageBounds("text"), parquet.DataPageStatistics(false))}
}

func (e *tableEncoder) encode(r *rendered) error {
	if err := e.Write(e.shape(&r.row)); err != nil {
		return err
	}
	if e.groupBytes += len(r.row.Text); e.groupBytes < rowGroupBytes {
		return nil
	}
	e.groupBytes = 0
	return e.Flush()
}
