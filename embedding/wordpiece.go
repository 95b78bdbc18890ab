package embedding

import (
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/unicode/norm"
)

const (
	// maxWordLength is the most characters that BERT splits; a longer word is unknown.
	maxWordLength = 100
	// maxPieceBytes bounds the search for a word's next piece. BERT's longest has 18.
	maxPieceBytes = 32
)

// AppendRows appends the rows of word, split as BERT's WordPiece does. word is
// one word or one CJK character, already case-folded and in NFKC. Unknown words
// and tokens of no weight add nothing. It allocates only to grow rows.
func (m *Model) AppendRows(rows []Row, word string) []Row {
	if token := m.find(tokenKey(word, false)); token.key != 0 {
		return token.appendRow(rows)
	}
	var buffer [(maxWordLength + 8) * utf8.UTFMax]byte
	part, length := buffer[:0], 0
	for i, r := range word {
		switch {
		case isPunctuation(r):
			rows = m.appendPieces(rows, part, length)
			rows = m.appendPieces(rows, utf8.AppendRune(buffer[:0], r), 1)
			part, length = buffer[:0], 0
		case length > maxWordLength:
		case r < utf8.RuneSelf:
			part, length = append(part, byte(r)), length+1
		default:
			end := len(part)
			part = appendUnaccented(part, r, word[i:])
			length += utf8.RuneCount(part[end:])
		}
	}
	return m.appendPieces(rows, part, length)
}

// Rank returns roughly where word stands among English words, 1 being the
// commonest, or 0 if it is not one whole token of the vocabulary. A lone
// character outside ASCII has no rank.
func (m *Model) Rank(word string) int { return int(m.find(tokenKey(word, false)).rank) }

// appendPieces splits a word of length characters, longest piece first. If any
// of it is left over, the whole word is unknown.
func (m *Model) appendPieces(rows []Row, word []byte, length int) []Row {
	if length > maxWordLength {
		return rows
	}
	text, before := unsafe.String(unsafe.SliceData(word), len(word)), len(rows)
	for start := 0; start < len(text); {
		end := min(len(text), start+maxPieceBytes)
		for ; end > start; end-- {
			if end < len(text) && !utf8.RuneStart(text[end]) {
				continue
			}
			if token := m.find(tokenKey(text[start:end], start > 0)); token.key != 0 {
				rows = token.appendRow(rows)
				break
			}
		}
		if end == start {
			return rows[:before]
		}
		start = end
	}
	return rows
}

func (s *slot) appendRow(rows []Row) []Row {
	if s.row == noRow {
		return rows
	}
	return append(rows, s.row)
}

// appendUnaccented appends r, the first character of text, decomposed and
// without its accents. The norm package's own appenders allocate.
func appendUnaccented(word []byte, r rune, text string) []byte {
	// Hangul syllables decompose by arithmetic (Unicode, section 3.12).
	const syllables, leads, vowels, tails = 0xac00, 0x1100, 0x1161, 0x11a7
	const leadCount, vowelCount, tailCount = 19, 21, 28
	if s := r - syllables; s >= 0 && s < leadCount*vowelCount*tailCount {
		word = utf8.AppendRune(word, leads+s/(vowelCount*tailCount))
		word = utf8.AppendRune(word, vowels+s/tailCount%vowelCount)
		if s%tailCount != 0 {
			word = utf8.AppendRune(word, tails+s%tailCount)
		}
		return word
	}
	parts := norm.NFD.PropertiesString(text).Decomposition()
	if parts == nil {
		return appendUnlessMark(word, r)
	}
	for _, part := range string(parts) {
		word = appendUnlessMark(word, part)
	}
	return word
}

func appendUnlessMark(word []byte, r rune) []byte {
	if unicode.Is(unicode.Mn, r) {
		return word
	}
	return utf8.AppendRune(word, r)
}

// isPunctuation follows BERT, which counts the ASCII symbols too.
func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	return unicode.IsPunct(r)
}
