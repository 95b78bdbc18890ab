package license

import (
	"strings"
	"unicode"
)

// tokenize reduces a string to lower-case words and version numbers, with each
// usual phrase and licence URL in its shortest form: "cc by sa 4.0".
func tokenize(s string) []string {
	var words []string
	for field := range strings.FieldsSeq(strings.ToLower(s)) {
		words = appendWords(words, shortenURL(field))
	}
	var tokens []string
	phrases := phrases()
	for rest := strings.Join(words, " ") + " "; len(rest) > 1; {
		token, after, _ := strings.Cut(rest, " ")
		for _, p := range phrases {
			if tail, ok := strings.CutPrefix(rest, p.long); ok && strings.HasPrefix(tail, " ") {
				token, after = p.short, tail[1:]
				break
			}
		}
		tokens, rest = append(tokens, strings.Fields(token)...), after
	}
	return tokens
}

// appendWords splits at punctuation and between letters and digits.
func appendWords(words []string, s string) []string {
	for _, sign := range []phrase{{"©", " copyright "}, {"+", " or later "}, {"?", " perhaps "}} {
		s = strings.ReplaceAll(s, sign.long, sign.short)
	}
	for s != "" {
		end := strings.IndexFunc(s+" ", func(r rune) bool { return !unicode.IsLetter(r) })
		word := s[:end]
		if end == 0 {
			end = len(s) - len(strings.TrimLeft(s, "0123456789."))
			word = strings.Trim(s[:end], ".")
		}
		switch word {
		case "", "the", "v", "version", "license", "licence", "licenses", "licences", "gnu":
		case "gplv", "lgplv", "agplv", "mplv", "apachev":
			words = append(words, word[:len(word)-1])
		default:
			words = append(words, word)
		}
		s = s[max(end, 1):]
	}
	return words
}

// shortenURL keeps, of the URL of a known home of licences, the part that names
// one. Any other URL becomes a single word, so that its path claims nothing.
func shortenURL(field string) string {
	url := strings.Trim(field, "<>()[]`_\"',;.")
	_, rest, hasScheme := strings.Cut(url, "://")
	if hasScheme {
		url = rest
	}
	url = strings.TrimPrefix(url, "www.")
	for _, home := range []phrase{
		{"creativecommons.org/licenses/publicdomain", "pd "}, {"creativecommons.org/licenses/", "cc "},
		{"creativecommons.org/publicdomain/", "cc "}, {"opensource.org/licenses/", ""}, {"opensource.org/license/", ""},
		{"spdx.org/licenses/", ""}, {"choosealicense.com/licenses/", ""}, {"gnu.org/licenses/old-licenses/", ""},
		{"gnu.org/licenses/", ""}, {"gnu.org/copyleft/", ""}, {"apache.org/licenses/", "apache "}, {"mozilla.org/mpl/", "mpl "},
		{"mozilla.org/en-us/mpl/", "mpl "}, {"opendatacommons.org/licenses/by/", "odc by "}, {"opendatacommons.org/licenses/", ""},
		{"unlicense.org", "unlicense "}, {"opencontent.org/openpub", "opubl 1.0 "},
		{"nationalarchives.gov.uk/doc/open-government-licence/", "ogl uk "}, {"rightsstatements.org/vocab/inc", "reserved "},
	} {
		if name, ok := strings.CutPrefix(url, home.long); ok {
			for _, page := range []string{"deed", "legalcode", "?", "#", ".en.", ".html", ".txt", ".php", "-standalone"} {
				name, _, _ = strings.Cut(name, page)
			}
			return home.short + name
		}
	}
	if hasScheme {
		return "url"
	}
	return field
}

type phrase struct{ long, short string }

// phrases lists the longer of two with the same start first.
func phrases() []phrase {
	return []phrase{
		{"creative commons", "cc"}, {"ccby", "cc by"}, {"attribution", "by"}, {"non commercial", "nc"}, {"noncommercial", "nc"},
		{"share alike", "sa"}, {"sharealike", "sa"}, {"no derivative works", "nd"}, {"no derivatives", "nd"}, {"no derivs", "nd"},
		{"noderivatives", "nd"}, {"noderivs", "nd"}, {"public domain", "pd"}, {"publicdomain", "pd"}, {"gemeinfrei", "pd"},
		{"domaine public", "pd"}, {"dominio público", "pd"}, {"united states", "us"}, {"no rights reserved", ""}, {"some rights reserved", ""},
		{"all rights reserved", "reserved"}, {"alle rechte vorbehalten", "reserved"}, {"tous droits réservés", "reserved"},
		{"todos los derechos reservados", "reserved"}, {"proprietary", "reserved"}, {"unlicensed", "reserved"}, {"copyrighted", "copyright"},
		{"affero general public", "agpl"}, {"lesser general public", "lgpl"}, {"library general public", "lgpl"}, {"general public", "gpl"},
		{"free documentation", "gfdl"}, {"fdl", "gfdl"}, {"mozilla public", "mpl"}, {"eclipse public", "epl"}, {"european union public", "eupl"},
		{"apache software", "apache"}, {"boost software", "bsl"}, {"python software foundation", "psf"}, {"open publication", "opubl"},
		{"open government", "ogl uk"}, {"open parliament", "opl uk"}, {"open data commons", "odc"}, {"odc open database", "odbl"}, {"open database", "odbl"},
		{"3 clause bsd", "bsd 3 clause"}, {"2 clause bsd", "bsd 2 clause"}, {"new bsd", "bsd 3 clause"}, {"simplified bsd", "bsd 2 clause"},
		{"or any later", "later"}, {"or later", "later"}, {"except where otherwise noted", ""}, {"unless otherwise noted", ""},
		{"unless otherwise stated", ""}, {"whichever is more permissive", ""}, {"at your option", ""},
	}
}

// isCaveat reports whether a word may deny a licence, limit it to a part or a
// time, or add a condition to it.
func isCaveat(word string) bool {
	switch word {
	case "not", "no", "non", "never", "neither", "nor", "t", "cannot", "without", "except", "excluding", "unless", "but", "only", "if", "until",
		"will", "would", "might", "may", "possibly", "probably", "presumed", "believed", "formerly", "previously", "was", "were", "after", "perhaps",
		"part", "parts", "partly", "portion", "portions", "some", "most", "rest", "abstract", "metadata", "data", "images", "photographs", "photos", "figures", "illustrations", "cover", "code", "based",
		"nc", "nd", "commercial", "commercially", "prohibited", "forbidden", "restricted", "must", "permission", "nicht", "pas":
		return true
	}
	return false
}

// isHarmless reports whether a word beside a licence's name leaves its meaning alone.
func isHarmless(word string) bool {
	switch word {
	case "a", "an", "and", "or", "of", "in", "into", "to", "under", "is", "are", "has", "been", "this", "it", "see", "terms", "conditions",
		"licensed", "licenced", "released", "placed", "dedicated", "dedication", "distributed", "available", "hereby", "dual", "either",
		"work", "document", "text", "article", "content", "open", "access", "international", "unported", "generic", "universal", "public",
		"spdx", "identifier", "osi", "approved", "deed", "legal", "us", "usa", "new", "revised", "simplified",
		"which", "permits", "unrestricted", "use", "reuse", "distribution", "reproduction", "any", "medium", "provided",
		"original", "author", "authors", "s", "source", "credited", "properly", "cited", "latest", "presently", "at":
		return true
	}
	return false
}

// isGrant reports whether a word, shortly before a licence's name, applies it.
func isGrant(word string) bool {
	switch word {
	case "licensed", "licenced", "released", "placed", "dedicated", "distributed", "available", "under":
		return true
	}
	return false
}
