// Package privacy finds and masks personal data and secrets in text: email
// addresses, phone numbers, payment cards and secret keys. It prefers a miss to
// a false hit, so a bare run of digits is never a phone number. It imports
// nothing else of provd.
package privacy

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Kind is a sort of personal data.
type Kind string

// The kinds.
const (
	Email  Kind = "email"
	Phone  Kind = "phone"
	Card   Kind = "card"
	Secret Kind = "secret"
)

// Kinds lists every kind, the least harmful first.
func Kinds() []Kind { return []Kind{Email, Phone, Card, Secret} }

// Mask is what stands in for an item of the kind.
func (k Kind) Mask() string { return "[" + string(k) + "]" }

// Finding is one item in a text, from byte Start to byte End (exclusive).
type Finding struct {
	Kind       Kind
	Start, End int
}

// Find returns the items of a text in order. They never overlap. Its time is
// linear in the text.
func Find(text string) []Finding {
	found := slices.Concat(findSecrets(text), findEmails(text), findNumbers(text))
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(a.Start, b.Start) })
	kept := found[:0]
	for _, finding := range found {
		if last := len(kept) - 1; last >= 0 && finding.Start < kept[last].End {
			kept[last].End = max(kept[last].End, finding.End)
			continue
		}
		kept = append(kept, finding)
	}
	return kept
}

// Blot replaces each letter and digit of each item with "•". The result has as
// many code points as the text, so the offsets of matches still hold.
func Blot(text string) string {
	return Replace(text, Find(text), func(_ Kind, item string) string { return BlotAll(item) })
}

// BlotAll is Blot for a text that is known to be an item.
func BlotAll(item string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return '•'
		}
		return r
	}, item)
}

// Replace rewrites the items that Find returned for a text.
func Replace(text string, found []Finding, with func(kind Kind, item string) string) string {
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, finding := range found {
		out.WriteString(text[done:finding.Start])
		out.WriteString(with(finding.Kind, text[finding.Start:finding.End]))
		done = finding.End
	}
	out.WriteString(text[done:])
	return out.String()
}

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLetter(c byte) bool       { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isAlphanumeric(c byte) bool { return isDigit(c) || isLetter(c) }

// skip returns the end of the run, from text[i], of letters, digits and the bytes of extra.
func skip(text string, i int, extra string) int {
	for i < len(text) && (isAlphanumeric(text[i]) || strings.IndexByte(extra, text[i]) >= 0) {
		i++
	}
	return i
}
