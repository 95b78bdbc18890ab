package privacy

import (
	"slices"
	"strings"
)

// minKeyLength is the length of the shortest keys that issuers hand out (AWS's
// key ids), and longer than nearly all words and identifiers.
const minKeyLength = 20

func findSecrets(text string) []Finding {
	found := findPrivateKeys(text)
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && (isAlphanumeric(text[i]) || text[i] == '_' || text[i] == '-') {
			i++
		}
		switch token := text[start:i]; {
		case len(token) >= minKeyLength && isIssuedKey(token):
			found = append(found, Finding{Secret, start, i})
		case len(token) >= minWebTokenHeader && strings.HasPrefix(token, "eyJ") && strings.HasPrefix(text[i:], ".eyJ"):
			i = start + len(strings.TrimRight(text[start:skip(text, i, "._-")], "."))
			found = append(found, Finding{Secret, start, i})
		case i < len(text) && len(token) > 0:
			if value, ok := assignedSecret(text, token, i); ok {
				found = append(found, value)
				i = value.End
			}
		}
	}
	return found
}

// minWebTokenHeader is the base64 length of the shortest JSON Web Token header.
const minWebTokenHeader = 15

// isIssuedKey knows the prefixes that issuers put on keys so that scanners can find them.
func isIssuedKey(token string) bool {
	if strings.HasPrefix(token, "AKIA") || strings.HasPrefix(token, "ASIA") {
		return len(token) == minKeyLength && token == strings.ToUpper(token) && !strings.ContainsAny(token, "_-")
	}
	prefixes := []string{
		"sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_",
		"glpat-", "xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-", "AIza", "hf_", "npm_", "pypi-", "gsk_", "dop_v1_", "shpat_",
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		rest, ok := strings.CutPrefix(token, prefix)
		return ok && looksRandom(rest)
	})
}

// minChanges is how often a key must switch between digits, capitals and small
// letters. Names and placeholders such as YOUR_API_KEY_1 switch less.
const minChanges = 5

func looksRandom(value string) bool {
	changes, last := 0, byte(0)
	for i := range len(value) {
		class := value[i] & 0x60 // differs for digits, capitals and small letters
		if !isAlphanumeric(value[i]) {
			class = 0
		} else if last != 0 && class != last {
			changes++
		}
		last = class
	}
	return changes >= minChanges && (changes >= len(value)/3 || strings.ContainsAny(value, "0123456789"))
}

// The lengths of a value that counts as a secret because of its name.
const minAssignedLength, maxAssignedLength = 12, 512

// assignedSecret finds the value in `api_key = "…"` or `Bearer …`, where the name ends at text[i].
func assignedSecret(text, name string, i int) (Finding, bool) {
	rest := text[i:]
	if name != "Bearer" {
		rest = strings.TrimLeft(rest, `"' `)
		if rest == "" || rest[0] != '=' && rest[0] != ':' || !namesSecret(name) {
			return Finding{}, false
		}
	}
	start := len(text) - len(strings.TrimLeft(rest, `=:"' `))
	end := skip(text[:min(len(text), start+maxAssignedLength)], start, "_-+/=.~!#$%^*")
	value := strings.TrimRight(text[start:end], ".")
	isCall := strings.HasPrefix(text[end:], "(")
	ok := len(value) >= minAssignedLength && !isCall && looksRandom(value) && strings.ContainsAny(value, "0123456789")
	return Finding{Secret, start, start + len(value)}, ok
}

func namesSecret(name string) bool {
	name = strings.ReplaceAll(strings.ToLower(name), "-", "_")
	endings := []string{"secret", "password", "passwd", "token", "apikey", "api_key", "access_key", "secret_key", "private_key"}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// findPrivateKeys finds PEM blocks, also those cut short or with escaped line breaks.
func findPrivateKeys(text string) []Finding {
	const opener, label, maxLabel = "-----BEGIN ", "PRIVATE KEY", 48
	var found []Finding
	for from := 0; ; {
		next := strings.Index(text[from:], opener)
		if next < 0 {
			return found
		}
		start := from + next
		from = start + len(opener)
		name, _, closed := strings.Cut(text[from:min(len(text), from+maxLabel)], "-----")
		if !closed || !strings.Contains(name, label) {
			continue
		}
		from += len(name) + len("-----")
		body, _, _ := strings.Cut(text[from:], opener)
		end := from + len(strings.TrimRight(body[:skip(body, 0, "+/=\r\n\\")], "\r\n"))
		if closer := "-----END " + name + "-----"; strings.Contains(body, closer) {
			end = from + strings.Index(body, closer) + len(closer)
		}
		if end-from >= minKeyLength {
			found = append(found, Finding{Secret, start, end})
		}
	}
}
