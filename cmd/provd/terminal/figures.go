package terminal

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

// Number groups a count in thousands.
func Number[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Count is a number and its noun: "1 document", "1,200 copies".
func Count[N int | int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ey"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Bytes is a size such as "83 MB".
func Bytes(size int64) string { return humanize.Bytes(uint64(max(size, 0))) }

// Percent shows a fraction, and never rounds a part to none or to all.
func Percent(fraction float64) string {
	switch {
	case fraction > 0 && fraction < 0.01:
		return "<1%"
	case fraction > 0.99 && fraction < 1:
		return ">99%"
	default:
		return fmt.Sprintf("%.0f%%", 100*fraction)
	}
}
