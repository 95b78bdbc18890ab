// Package words splits text into the normalised words that provd matches on.
// A word's key ignores case, Unicode form, invisible characters and look-alike
// letters; punctuation, markup and white space only separate words. In scripts
// written without spaces each character is a word. It imports nothing else of
// provd.
package words

import (
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Version changes whenever the same text would give other keys. Segments record it.
const Version = 1

// A Scanner reads the words of a text one by one, without allocating for most of them.
type Scanner struct {
	// Start and End are the current word's byte offsets in the text.
	Start, End int
	// Key is the normalised word. It is valid only until the next call of Next.
	Key string

	text   string
	buffer []byte
}

// Reset starts the scanner on a text. Invalid UTF-8 separates words.
func (s *Scanner) Reset(text string) {
	s.text, s.Start, s.End = text, 0, 0
}

// Next moves to the next word, and reports whether there is one.
func (s *Scanner) Next() bool {
	text, i := s.text, s.End
	for i < len(text) && byteKinds[text[i]] == 0 {
		i++
	}
	start := i
	var seen uint8
	for i < len(text) && byteKinds[text[i]]&(lowerByte|upperByte) != 0 {
		seen |= byteKinds[text[i]]
		i++
	}
	if i < len(text) && text[i] >= utf8.RuneSelf {
		return s.nextUnicode(start)
	}
	s.Start, s.End, s.Key = start, i, text[start:i]
	if seen&upperByte != 0 {
		s.buffer = append(s.buffer[:0], s.Key...)
		for j := range s.buffer {
			s.buffer[j] |= 'a' - 'A' // digits have this bit already
		}
		s.keyFromBuffer()
	}
	return i > start
}

// nextUnicode is Next for any text, starting at a byte offset.
func (s *Scanner) nextUnicode(i int) bool {
	s.buffer = s.buffer[:0]
	var seen traits
	for i < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[i:])
		c := classify(r)
		started := seen&letter != 0
		if started && (c.traits == 0 || c.traits&letter != 0 && (c.traits|seen)&unspaced != 0) {
			break
		}
		if c.traits&letter != 0 || started && c.traits&mark != 0 {
			if !started {
				s.Start = i
			}
			seen |= c.traits
			s.buffer = utf8.AppendRune(s.buffer, c.folded)
			s.End = i + size
		}
		i += size
	}
	if seen&letter == 0 {
		s.Start, s.End = i, i
		return false
	}
	s.keyFromBuffer()
	if scripts := seen & anyScript; seen&irregular != 0 || scripts&(scripts-1) != 0 {
		s.Key = normalise(s.text[s.Start:s.End])
	}
	return true
}

func (s *Scanner) keyFromBuffer() {
	s.Key = unsafe.String(unsafe.SliceData(s.buffer), len(s.buffer))
}

// normalise gives the key of any word. The scanner's fast paths agree with it.
func normalise(word string) string {
	return fold(unmix(compose(word)))
}

// compose drops invisible characters and applies NFKC.
func compose(word string) string {
	visible := make([]byte, 0, len(word))
	for _, r := range word {
		if classify(r).traits&invisible == 0 {
			visible = utf8.AppendRune(visible, r)
		}
	}
	return string(norm.NFKC.Bytes(visible))
}

func fold(word string) string {
	return norm.NFKC.String(cases.Fold().String(word))
}
