// Package extract takes the text and metadata out of works as they are written
// and published: text, Markdown, HTML, feeds, web archives, PDF, DOCX and EPUB.
// Each becomes a record whose fields are named as a document's. Of provd it
// imports only ingest/input and ingest/record.
package extract

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"provd/ingest/record"
)

// MaxFileSize bounds a file that is parsed whole and is mostly pictures or many
// works: a PDF, DOCX, EPUB or feed.
const MaxFileSize = 512 << 20

// ErrNoText is the cause of rejecting a file in which there is nothing to read.
var ErrNoText = errors.New("the file holds no text")

var errBinary = fmt.Errorf("%w: it is binary", ErrNoText)

// Text reads plain text or source code. Every line ending becomes "\n".
func Text(data []byte) (record.Object, error) {
	text, err := plainText(data)
	return fields("text", text), err
}

func plainText(data []byte) (string, error) {
	if isBinary(data) {
		return "", errBinary
	}
	if !utf8.Valid(data) {
		return "", record.ErrNotUTF8
	}
	return unixLines(string(data)), nil
}

// isBinary lets a stray NUL pass in what is otherwise text.
func isBinary(data []byte) bool {
	const bytesPerStrayNUL = 16
	nuls := bytes.Count(data, []byte{0})
	return nuls*bytesPerStrayNUL > len(data) || nuls > 0 && !utf8.Valid(data)
}

func unixLines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// fields makes a record of names and values in turn. Of two that share a name,
// the first that is not empty counts.
func fields(pairs ...string) record.Object {
	object := make(record.Object, 0, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		if name, value := pairs[i], pairs[i+1]; value != "" || name == "text" {
			object = append(object, record.Field{Name: name, Value: strings.ToValidUTF8(value, "\ufffd")})
		}
	}
	return object
}

func isWebURL(s string) bool {
	return strings.HasPrefix(s, "https://") || strings.HasPrefix(s, "http://")
}
