package align

import (
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// stemLetters is how much of a word stands for it. Cutting words short needs no
// grammar, and joins most inflections in languages that inflect at the end.
const stemLetters = 6

// Stem hashes a word key so that most forms of one word agree. It is never 0.
func Stem(key string) uint32 {
	return uint32(xxh3.HashString(stem(key))) | 1
}

func stem(key string) string {
	if len(key) < 4 || key[0] <= '9' {
		return key
	}
	if key[0] >= utf8.RuneSelf {
		letters := 0
		for i := range key {
			if letters++; letters == stemLetters {
				key = key[:i]
				break
			}
		}
		if trimmed := strings.TrimRight(key, "аеийоуыьэюя"); len(trimmed) >= 6 {
			return trimmed
		}
		return key
	}
	n := len(key)
	switch last := key[n-1]; {
	case n > 5 && (last == 'g' && key[n-3:] == "ing" || last == 'h' && key[n-3:] == "eth" || last == 's' && key[n-3:] == "ies"):
		n -= 3
	case n > 4 && key[n-2] == 'e' && (last == 'd' || last == 's'):
		n -= 2
	case last == 's' && key[n-2] != 's' || n > 4 && last == 'y' || last == 'e':
		n--
	}
	return key[:min(n, stemLetters)]
}
