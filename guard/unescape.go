package guard

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Characters of two and three bytes that package words ignores.
const (
	softHyphen     = "\u00ad"
	zeroWidthSpace = "\u200b"
	padding        = softHyphen + zeroWidthSpace
)

// escapeBytes is the length of \uXXXX.
const escapeBytes = 6

// An unescaper decodes JSON's escapes in a growing text. Each is padded to its
// own length, so that offsets hold for the text as written.
type unescaper struct {
	// unfinished may be the start of an escape.
	unfinished string
}

func (u *unescaper) decode(piece string, last bool) string {
	text := u.unfinished + piece
	u.unfinished = ""
	var decoded strings.Builder
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 {
			return decoded.String() + text
		}
		decoded.WriteString(text[:at])
		text = text[at:]
		replacement, finished := decodeEscape(text)
		if !finished && !last {
			u.unfinished = text
			return decoded.String()
		}
		decoded.WriteString(replacement)
		text = text[len(replacement):]
	}
}

// decodeEscape returns what replaces as many bytes at the start of a text, and
// whether more text could not change that.
func decodeEscape(text string) (replacement string, finished bool) {
	if len(text) > 1 && strings.IndexByte(`"\/bfnrt`, text[1]) >= 0 {
		return "  ", true
	}
	r, size := codeUnit(text), escapeBytes
	if r < 0 {
		return " ", !mayBecomeCodeUnit(text)
	}
	if utf16.IsSurrogate(r) {
		rest := text[escapeBytes:]
		if r = utf16.DecodeRune(r, codeUnit(rest)); r == utf8.RuneError {
			return strings.Repeat(" ", escapeBytes), !mayBecomeCodeUnit(rest)
		}
		size *= 2
	}
	replacement = string(r)
	if (size-len(replacement))%2 == 1 {
		replacement += zeroWidthSpace
	}
	return replacement + strings.Repeat(softHyphen, (size-len(replacement))/2), true
}

// codeUnit returns the value of the \uXXXX that starts a text, or -1.
func codeUnit(text string) rune {
	if len(text) < escapeBytes || text[:2] != `\u` {
		return -1
	}
	unit, err := strconv.ParseUint(text[2:escapeBytes], 16, 16)
	if err != nil {
		return -1
	}
	return rune(unit)
}

func mayBecomeCodeUnit(text string) bool {
	return len(text) < escapeBytes && codeUnit(text+`\u0000`[len(text):]) >= 0
}
