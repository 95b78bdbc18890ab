package record

import (
	"bytes"
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// quoted returns what stands between the next pair of quotes.
func (d *decoder) quoted() ([]byte, bool) {
	quote := d.peek()
	if quote != '"' && (quote != '\'' || !d.python) {
		return nil, false
	}
	rest := d.data[d.at+1:]
	for end := 0; ; end++ {
		next := bytes.IndexByte(rest[end:], quote)
		if next < 0 {
			return nil, false
		}
		end += next
		escaped := false
		for i := end - 1; i >= 0 && rest[i] == '\\'; i-- {
			escaped = !escaped
		}
		if !escaped {
			d.at += end + 2
			return rest[:end], true
		}
	}
}

// unescape decodes what quoted returned. Half a surrogate pair becomes U+FFFD.
// A raw tab, which JSON forbids and people type, is kept.
func (d *decoder) unescape(raw []byte) (string, bool) {
	next := bytes.IndexByte(raw, '\\')
	if next < 0 {
		return string(raw), true
	}
	var out strings.Builder
	out.Grow(len(raw))
	for ; next >= 0; next = bytes.IndexByte(raw, '\\') {
		out.Write(raw[:next])
		escape := raw[next+1]
		raw = raw[next+2:]
		switch escape {
		case 'n':
			out.WriteByte('\n')
		case '"', '\\', '/':
			out.WriteByte(escape)
		case 't', 'r', 'b', 'f':
			out.WriteByte("\t\r\b\f"[strings.IndexByte("trbf", escape)])
		case 'u':
			r, size := unicodeEscape(raw)
			if size == 0 {
				return "", false
			}
			out.WriteRune(r)
			raw = raw[size:]
		default:
			r, ok := hexRune(raw, 2)
			switch {
			case d.python && escape == '\'':
				out.WriteByte(escape)
			case d.python && escape == 'x' && ok:
				out.WriteRune(r)
				raw = raw[2:]
			default:
				return "", false
			}
		}
	}
	out.Write(raw)
	return out.String(), true
}

// unicodeEscape decodes what follows `\u`. The size is 0 if it is malformed.
func unicodeEscape(raw []byte) (r rune, size int) {
	r, ok := hexRune(raw, 4)
	if !ok {
		return 0, 0
	}
	if utf16.IsSurrogate(r) && bytes.HasPrefix(raw[4:], []byte(`\u`)) {
		low, _ := hexRune(raw[6:], 4)
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, 10
		}
	}
	return r, 4
}

// hexRune decodes two or four hex digits.
func hexRune(raw []byte, digits int) (rune, bool) {
	var b [2]byte
	if len(raw) < digits {
		return 0, false
	}
	if _, err := hex.Decode(b[2-digits/2:], raw[:digits]); err != nil {
		return 0, false
	}
	return rune(b[0])<<8 | rune(b[1]), true
}
