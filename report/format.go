package report

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// Count writes a whole number with commas: 12,345.
func Count[N ~int | ~int64](n N) string { return humanize.Comma(int64(n)) }

// Percent writes a fraction to one decimal place, or to two significant digits
// under 1%. Only nothing is "0%" and only everything is "100%".
func Percent(fraction float64) string {
	percent := 100 * fraction
	switch {
	case percent == 0 || percent == 100:
		return strconv.FormatFloat(percent, 'f', 0, 64) + "%"
	case percent > 0 && percent < 1:
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(percent, 'e', 1, 64), 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64) + "%"
	case percent >= 99.95 && percent < 100:
		return ">99.9%"
	}
	return strconv.FormatFloat(percent, 'f', 1, 64) + "%"
}

// Shorten cuts a text to at most limit code points and an ellipsis, at a space if one is near.
func Shorten(text string, limit int) string {
	const longestWord = 30
	end := 0
	for range limit {
		_, size := utf8.DecodeRuneInString(text[end:])
		if end += size; end == len(text) {
			return text
		}
	}
	if space := strings.LastIndexAny(text[:end], " \n"); space > 0 && end-space < longestWord {
		end = space
	}
	return text[:end] + "…"
}
