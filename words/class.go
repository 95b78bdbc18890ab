package words

import (
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// traits say what a character does in a word. A separator has none.
type traits uint8

const (
	letter    traits = 1 << iota // a letter or digit
	mark                         // belongs to the letter before it
	invisible                    // neither part of a word nor a separator
	unspaced                     // a word by itself
	irregular                    // its key depends on its neighbours, or is not one character
	latin
	cyrillic
	greek

	anyScript = latin | cyrillic | greek
)

type class struct {
	folded rune
	traits traits
}

const (
	lowerByte = 1 << iota
	upperByte
	wideByte
)

var byteKinds = func() (kinds [256]uint8) {
	for b := range kinds {
		switch {
		case b >= utf8.RuneSelf:
			kinds[b] = wideByte
		case unicode.IsUpper(rune(b)):
			kinds[b] = upperByte
		case unicode.IsLower(rune(b)) || unicode.IsDigit(rune(b)):
			kinds[b] = lowerByte
		}
	}
	return kinds
}()

const pageSize = 64

// pages memoises describe. Filling all of Unicode would cost a cold start 100 ms.
var pages [(unicode.MaxRune + 1) / pageSize]atomic.Pointer[[pageSize]class]

func classify(r rune) class {
	page := pages[r/pageSize].Load()
	if page == nil {
		page = new([pageSize]class)
		for i := range page {
			page[i] = describe(r/pageSize*pageSize + rune(i))
		}
		pages[r/pageSize].Store(page)
	}
	return page[r%pageSize]
}

func describe(r rune) class {
	if unicode.In(r, unicode.Cf, unicode.Me, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
		return class{r, invisible}
	}
	composed := norm.NFKC.String(string(r))
	base, size := utf8.DecodeRuneInString(composed)
	if unicode.IsMark(base) {
		return class{r, mark | irregular}
	}
	// A symbol such as ™ stays a separator; a circled letter or a radical is its letter.
	if !unicode.In(base, unicode.L, unicode.N) || size < len(composed) && !unicode.In(r, unicode.L, unicode.N) {
		return class{r, 0}
	}
	c := class{traits: letter | scriptOf(base)}
	key := fold(composed)
	c.folded, size = utf8.DecodeRuneInString(key)
	if size < len(key) || !norm.NFKC.PropertiesString(composed).BoundaryBefore() {
		c.traits |= irregular
	}
	if base == 'ー' || unicode.In(base, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) {
		c.traits |= unspaced
	}
	return c
}

func scriptOf(r rune) traits {
	switch {
	case unicode.Is(unicode.Latin, r):
		return latin
	case unicode.Is(unicode.Cyrillic, r):
		return cyrillic
	case unicode.Is(unicode.Greek, r):
		return greek
	}
	return 0
}

// Unspaced reports whether a key is one character of a script written without spaces.
func Unspaced(key string) bool {
	if key == "" || key[0] < utf8.RuneSelf {
		return false
	}
	r, _ := utf8.DecodeRuneInString(key)
	return classify(r).traits&unspaced != 0
}
