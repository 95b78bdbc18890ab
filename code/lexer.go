// Package code reads source code as token shapes, which survive new names,
// comments and layout. It knows no grammar: one lexer serves Python and the
// languages that look like C. It may import only words.
package code

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// Shape is what renaming leaves of a token: its class, its keyword, or its punctuation mark.
type Shape uint8

// The classes of token. Any other shape is an ASCII mark or, from firstKeyword on, a keyword.
const (
	Name Shape = iota + 1
	Number
	String
	// fence is a Markdown fence, which only ends a block.
	fence

	firstKeyword Shape = 128
)

// Token is a name, literal, keyword or punctuation mark. Commas and semicolons
// are left out, since formatters add and remove them.
type Token struct {
	// Start and End are bytes of the text.
	Start, End int32
	// Value tells names and literals apart. A member, as in x.name, differs from a plain name.
	Value uint32
	Shape Shape
	// opensLine and spaced say that a line break, or nothing but space, precedes it.
	opensLine, spaced bool
}

// keywords lists only words that are rarely a name in any of the languages,
// since renaming one would change its shape.
const keywords = "if else elif for while do switch case default break continue goto return yield func function def fn lambda" +
	" var let const struct class interface enum range go defer select chan map try catch except finally throw raise with" +
	" await async import package nil null NULL None true false True False and or not len append make sizeof void static"

var keywordShapes = sync.OnceValue(func() map[string]Shape {
	shapes := map[string]Shape{}
	for i, keyword := range strings.Fields(keywords) {
		shapes[keyword] = firstKeyword + Shape(i)
	}
	return shapes
})

// A lexer finds its feet within a line or two wherever it starts, so an excerpt
// that begins in a comment or string gives the same tokens as the whole file.
type lexer struct {
	text string
	at   int
	last Token
	// keywords gives the shape of each keyword.
	keywords map[string]Shape
	// unclosed holds the closing marks that the rest of the text lacks.
	unclosed map[string]bool
	// lineEnd is where the current line ends.
	lineEnd int
}

func newLexer(text string) *lexer {
	return &lexer{text: text, keywords: keywordShapes(), unclosed: map[string]bool{}, lineEnd: -1}
}

// next moves last to the next token, and reports whether there is one.
func (l *lexer) next() bool {
	opensLine, spaced := l.at == 0, true
	for l.at < len(l.text) {
		if l.at > l.lineEnd {
			l.lineEnd = len(l.text)
			if n := strings.IndexAny(l.text[l.at:], "\n\r"); n >= 0 {
				l.lineEnd = l.at + n
			}
		}
		start := l.at
		switch c := l.text[start]; c {
		case '\n', '\r':
			opensLine = true
			l.at++
		case ',', ';', '\\':
			spaced = false
			l.at++
		case ' ', '\t':
			l.at++
		default:
			if shape, value := l.scan(c); shape != 0 {
				l.last = Token{int32(start), int32(l.at), value, shape, opensLine, spaced}
				return true
			}
		}
	}
	return false
}

// scan moves past whatever starts with c. The shape is 0 if that is no token.
func (l *lexer) scan(c byte) (Shape, uint32) {
	rest, touchesDot := l.text[l.at:], l.last.Shape == '.' && int(l.last.End) == l.at
	if size := nameSize(rest); size > 0 {
		l.at += size
		if '0' <= c && c <= '9' {
			return Number, hash(rest[:size])
		} else if shape := l.keywords[rest[:size]]; shape != 0 && !touchesDot {
			return shape, 0
		} else if l.last.Shape == '.' {
			return Name, ^hash(rest[:size])
		}
		return Name, hash(rest[:size])
	}
	switch {
	case c == '#' && !touchesDot, strings.HasPrefix(rest, "//"):
		l.at = l.lineEnd
	case strings.HasPrefix(rest, "/*"):
		l.skip("/*", "*/")
	case strings.HasPrefix(rest, "```"), strings.HasPrefix(rest, "~~~"):
		l.at += 3 + nameSize(rest[3:])
		return fence, 0
	case strings.HasPrefix(rest, `"""`), strings.HasPrefix(rest, "'''"):
		if l.expectsValue() || l.last.Shape == Name && int(l.last.End) == l.at && l.last.End-l.last.Start == 1 {
			l.skip(rest[:3], rest[:3])
		} else {
			l.at += 3
		}
	case c == '"' || c == '\'' || c == '`':
		return l.quoted(rest)
	case c < ' ' || c > '~':
		_, size := utf8.DecodeRuneInString(rest)
		l.at += size
	default:
		l.at++
		return Shape(c), 0
	}
	return 0, 0
}

// quoted reads a string. Only one in backquotes may run past its line.
func (l *lexer) quoted(rest string) (Shape, uint32) {
	quote, start := rest[0], l.at
	for i := 1; i < l.lineEnd-start; i++ {
		if rest[i] == quote {
			l.at += i + 1
			return String, hash(rest[1:i])
		} else if rest[i] == '\\' && quote != '`' {
			i++
		}
	}
	if quote == '`' && l.expectsValue() {
		l.skip("`", "`")
		return String, hash(l.text[start:l.at])
	}
	l.at++
	return 0, 0
}

// expectsValue tells the mark that opens a long string from the one that closes it.
func (l *lexer) expectsValue() bool {
	return l.last.Shape == 0 || l.last.Shape == fence || l.last.Shape >= firstKeyword || strings.IndexByte(":=([+", byte(l.last.Shape)) >= 0
}

// skip moves past an opening mark and, if there is a closing one, past that.
func (l *lexer) skip(opening, closing string) {
	if l.at += len(opening); l.unclosed[closing] {
		return
	}
	if n := strings.Index(l.text[l.at:], closing); n >= 0 {
		l.at += n + len(closing)
	} else {
		l.unclosed[closing] = true
	}
}

// nameSize is the length of the name or number that a text starts with.
func nameSize(text string) int {
	for i, r := range text {
		ascii := 'a' <= r|' ' && r|' ' <= 'z' || '0' <= r && r <= '9' || r == '_' || r == '$'
		if !ascii && (r < utf8.RuneSelf || !unicode.IsLetter(r) && (i == 0 || !unicode.In(r, unicode.Mark, unicode.Cf))) {
			return i
		}
	}
	return len(text)
}

func hash(s string) uint32 { return uint32(xxh3.HashString(s)) }
