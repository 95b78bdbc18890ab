package view

import (
	"cmp"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// Unit is what an offset counts. The zero value is CodePoints.
type Unit string

// The units.
const (
	CodePoints Unit = "codepoints"
	UTF16      Unit = "utf16"
	Bytes      Unit = "bytes"
)

func (u Unit) converts() bool { return u == UTF16 || u == Bytes }

// convert rewrites offsets into a text from code points to UTF16 or Bytes, in
// one pass over it. An offset past the end becomes the end.
func convert(text string, unit Unit, offsets []*int) {
	slices.SortFunc(offsets, func(a, b *int) int { return cmp.Compare(*a, *b) })
	var points, bytes, units int
	for _, offset := range offsets {
		for ; points < *offset && bytes < len(text); points++ {
			r, size := utf8.DecodeRuneInString(text[bytes:])
			bytes += size
			units += utf16.RuneLen(r)
		}
		*offset = units
		if unit == Bytes {
			*offset = bytes
		}
	}
}
