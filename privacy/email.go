package privacy

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func findEmails(text string) []Finding {
	var found []Finding
	for from := 0; ; {
		next := strings.IndexByte(text[from:], '@')
		if next < 0 {
			return found
		}
		at := from + next
		start := from + mailboxStart(text[from:at])
		domain := strings.TrimRight(domainAt(text[at+1:]), ".-")
		if start < at && isMailDomain(domain) && text[start:at] != "git" {
			found = append(found, Finding{Email, start, at + 1 + len(domain)})
		}
		from = at + 1
	}
}

// mailboxStart returns where the part before an "@" begins. Letters of scripts
// other than Latin end it, since those scripts may put no space before an address.
func mailboxStart(before string) int {
	start := len(before)
	for start > 0 {
		r, size := utf8.DecodeLastRuneInString(before[:start])
		if !unicode.Is(unicode.Latin, r) && !strings.ContainsRune("0123456789._%+-'", r) {
			break
		}
		start -= size
	}
	return len(before) - len(strings.TrimLeft(before[start:], ".%+-'"))
}

// domainAt returns the start of a text, as far as it could be a domain.
func domainAt(after string) string {
	rest := strings.TrimLeftFunc(after, func(r rune) bool { return unicode.Is(unicode.Latin, r) || strings.ContainsRune("0123456789.-", r) })
	return after[:len(after)-len(rest)]
}

func isMailDomain(domain string) bool {
	dot := strings.LastIndexByte(domain, '.')
	if dot < 1 || domain[0] == '.' || domain[0] == '-' || strings.Contains(domain, "..") {
		return false
	}
	ending := strings.ToLower(domain[dot+1:])
	imageEndings := []string{"png", "jpg", "jpeg", "gif", "svg", "webp"} // as in logo@2x.png
	return len(ending) >= 2 && strings.IndexFunc(ending, unicode.IsDigit) < 0 && !slices.Contains(imageEndings, ending)
}
