package privacy

import (
	"slices"
	"strings"
)

// number is a run of groups of digits, with only the punctuation of phone and
// card numbers between them.
type number struct {
	text string
	// start includes a leading "+" or "(".
	start  int
	groups []digitGroup
}

type digitGroup struct{ start, end int }

// maxGroups is the most that a real number has, as in "+33 (0)1 23 45 67 89".
const maxGroups = 7

func findNumbers(text string) []Finding {
	var found []Finding
	var groups []digitGroup
	for i := 0; i < len(text); i++ {
		if !isDigit(text[i]) {
			continue
		}
		groups = readGroups(text, i, groups[:0])
		found = appendNumbers(found, text, groups)
		i = groups[len(groups)-1].end
	}
	return found
}

// appendNumbers takes the longest number at the head of a run, and goes on only
// after a hit: the inside of a table of figures would give false hits.
func appendNumbers(found []Finding, text string, groups []digitGroup) []Finding {
	for len(groups) > 0 {
		start := groups[0].start
		for _, opener := range []byte("(+(") {
			if start > 0 && text[start-1] == opener {
				start--
			}
		}
		if joinedBefore(text, start) {
			break
		}
		count := min(len(groups), maxGroups)
		for ; count > 0; count-- {
			if finding, ok := (number{text, start, groups[:count]}).classify(len(groups) - count); ok {
				found = append(found, finding)
				break
			}
		}
		if count == 0 {
			break
		}
		groups = groups[count:]
	}
	return found
}

func readGroups(text string, i int, groups []digitGroup) []digitGroup {
	for {
		start := i
		for i < len(text) && isDigit(text[i]) {
			i++
		}
		groups = append(groups, digitGroup{start, i})
		gap := gapLength(text[i:])
		if gap == 0 {
			return groups
		}
		i += gap
	}
}

// gapLength measures the punctuation that leads to another group, or returns 0.
func gapLength(rest string) int {
	for _, gap := range [...]string{" ", "-", ".", ")", ") ", ")-", " (", "-(", "(", "\u00a0", "\u202f", "\u2011", "\u2013"} {
		if len(rest) > len(gap) && isDigit(rest[len(gap)]) && strings.HasPrefix(rest, gap) {
			return len(gap)
		}
	}
	return 0
}

// joinedBefore reports whether digits continue a word, a path or a longer figure.
func joinedBefore(text string, start int) bool {
	if start == 0 {
		return false
	}
	c := text[start-1]
	return isAlphanumeric(c) || c == '_' || c == '/' ||
		start > 1 && (c == '-' && isAlphanumeric(text[start-2]) || c == '.' && isDigit(text[start-2]))
}

func joinedAfter(text string, end int) bool {
	if end == len(text) {
		return false
	}
	c := text[end]
	return isAlphanumeric(c) && c != 'x' /* an extension */ || c == '_' ||
		end+1 < len(text) && (c == '-' || c == '.') && isDigit(text[end+1])
}

// The digits of a phone number with its country code (E.164), and of a card.
const (
	minPhoneDigits, maxPhoneDigits = 9, 15
	minCardDigits, maxCardDigits   = 14, 19
	// maxCardTrailers allows an expiry date and a security code after a card.
	maxCardTrailers = 2
)

func (n number) classify(following int) (Finding, bool) {
	end := n.groups[len(n.groups)-1].end
	if end-n.start < minPhoneDigits || joinedAfter(n.text, end) {
		return Finding{}, false
	}
	var digits []byte
	sizes := make([]int, 0, maxGroups)
	for _, group := range n.groups {
		digits = append(digits, n.text[group.start:group.end]...)
		sizes = append(sizes, group.end-group.start)
	}
	written := n.text[n.start:end]
	if written[0] == '(' && !strings.Contains(written, ")") {
		written = written[1:]
	}
	start := end - len(written)
	if isPhone(written, string(digits), sizes, following == 0 && labelledAsPhone(n.text[:start])) {
		return Finding{Phone, start, end}, true
	}
	isCard := following <= maxCardTrailers && !strings.ContainsAny(written, ".()+") && isCard(string(digits), sizes)
	return Finding{Card, start, end}, isCard
}

func isPhone(written, digits string, sizes []int, labelled bool) bool {
	if len(digits) < minPhoneDigits || len(digits) > maxPhoneDigits {
		return false
	}
	if strings.Contains(written, "+") {
		isDecimal := strings.Count(written, ".") == 1 && len(sizes) == 2
		return digits[0] != '0' && !isDecimal
	}
	if labelled {
		return true
	}
	if digits[0] == '1' && sizes[0] == 1 {
		digits, sizes = digits[1:], sizes[1:]
	}
	// North American numbers are told by their shape, unless spaces alone divide them, as in a table.
	return slices.Equal(sizes, []int{3, 3, 4}) && digits[0] >= '2' && strings.ContainsAny(written, "-.)\u2011")
}

// labelReach is how far before a number its label may stand, in bytes.
const labelReach = 24

func labelledAsPhone(before string) bool {
	before = strings.ToLower(before[max(0, len(before)-labelReach):])
	labels := []string{"phone", "telephone", "tel", "tél", "telefon", "teléfono", "fax", "mobile", "whatsapp", "тел", "телефон"}
	for word := range strings.FieldsFuncSeq(before, func(r rune) bool { return r < 0x80 && !isLetter(byte(r)) }) {
		if slices.Contains(labels, word) || strings.Contains(word, "电话") || strings.Contains(word, "電話") {
			return true
		}
	}
	return false
}

func isCard(digits string, sizes []int) bool {
	if len(digits) < minCardDigits || len(digits) > maxCardDigits {
		return false
	}
	layouts := [][]int{{len(digits)}, {4, 4, 4, 4}, {4, 6, 5}, {4, 6, 4}, {4, 4, 4, 4, 3}}
	return slices.ContainsFunc(layouts, func(layout []int) bool { return slices.Equal(layout, sizes) }) &&
		hasIssuer(digits) && passesLuhn(digits)
}

// hasIssuer checks the prefix and length against the large card networks.
func hasIssuer(digits string) bool {
	between := func(low, high string) bool { return digits[:len(low)] >= low && digits[:len(high)] <= high }
	switch len(digits) {
	case 14:
		return between("300", "305") || between("36", "36") || between("38", "38")
	case 15:
		return between("34", "34") || between("37", "37")
	case 16:
		return between("4", "4") || between("51", "55") || between("2221", "2720") ||
			between("3528", "3589") || between("6011", "6011") || between("62", "62") || between("644", "659")
	case 19:
		return between("62", "62")
	}
	return false
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit*2/10
		}
		sum += digit
	}
	return sum%10 == 0
}
