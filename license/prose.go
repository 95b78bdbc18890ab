package license

import (
	"slices"
	"strings"

	"provd/document"
)

const (
	// maxProseSize is above any notice. What is longer is terms that must be read.
	maxProseSize = 2 << 10
	// maxIDTokens is the length of "gfdl 1.3 no invariants only".
	maxIDTokens = 5
)

// parseProse reads names, URLs, lists and sentences. It believes a name only if
// every word around it is known to be harmless, or is the subject of a plain
// grant ("© Harbour Desk. Licensed under MIT"). So "MIT Press" and "not in the
// public domain" grant nothing.
func parseProse(s string) License {
	if len(s) > maxProseSize {
		return License{Tier: document.Unknown}
	}
	var named []License
	var notice, granted, strangeSubject, doubt, and, or bool
	tokens := tokenize(s)
	for rest := tokens; len(rest) > 0; {
		if l, n := nameAt(rest); n > 0 {
			named, rest = append(named, l), rest[n:]
			// After a notice, a name that nothing else bears is a grant in itself.
			granted = granted || notice && len(named) == 1 && strings.HasPrefix(l.SPDX, "CC")
			continue
		}
		word := rest[0]
		rest = rest[1:]
		notice = notice || word == "copyright" || word == "reserved"
		switch {
		case len(named) > 0:
			doubt = doubt || !isHarmless(word)
			and, or = and || word == "and", or || word == "or"
		case isCaveat(word):
			doubt = true
		case isHarmless(word):
			granted = granted || isGrant(word)
		default:
			strangeSubject, granted = true, false
		}
	}
	switch {
	case len(named) > 0 && !doubt && (granted || !strangeSubject):
		if named = distinct(named); or && !and && len(named) == 2 { // in a longer list, "or" may bind only two
			return combine("OR", named)
		}
		return combine("AND", named)
	case slices.Contains(tokens, "reserved"), len(named) == 0 && isBareNotice(tokens):
		return License{Tier: document.Reserved}
	case slices.Contains(tokens, "nc") && !slices.Contains(tokens, "nd") && !slices.Contains(tokens, "commercial") && !slices.Contains(tokens, "not"):
		return License{Tier: document.NonCommercial}
	}
	return License{Tier: document.Unknown}
}

// isBareNotice reports whether the words claim a copyright and say no more.
func isBareNotice(tokens []string) bool {
	return slices.Contains(tokens[:min(len(tokens), 2)], "copyright") && !slices.ContainsFunc(tokens, func(word string) bool {
		return isCaveat(word) || isGrant(word) || slices.Contains([]string{"free", "expired", "unknown", "undetermined", "out"}, word)
	})
}

// distinct drops a vague name that a precise one repeats, as in "Public domain (CC0)".
func distinct(named []License) []License {
	var kept []License
	for _, l := range named {
		repeated := slices.ContainsFunc(named, func(other License) bool {
			return other.Tier == l.Tier && other.SPDX != "" && other != l && (l.SPDX == "" || l.SPDX == PublicDomain)
		})
		if !repeated && !slices.Contains(kept, l) {
			kept = append(kept, l)
		}
	}
	return kept
}

// nameAt returns the licence that the first n tokens name, or n = 0.
func nameAt(tokens []string) (l License, n int) {
	switch {
	case tokens[0] == "pd":
		return License{PublicDomain, document.PublicDomain}, 1
	case tokens[0] == "cc", tokens[0] == "by" && len(tokens) > 1 && (isCCTerm(tokens[1]) || strings.Contains(tokens[1], ".")):
		return creativeCommonsAt(tokens)
	case len(tokens) > 1 && tokens[0] == "0" && tokens[1] == "bsd":
		return License{"0BSD", document.Permissive}, 2
	}
	if tierOf(tokens[0]) == document.Unknown && tierOf(strings.Join(tokens[:min(len(tokens), 2)], "-")) == document.Unknown {
		return License{}, 0
	}
	for n = min(len(tokens), maxIDTokens); n > 0; n-- {
		id, later := strings.Join(tokens[:n], "-"), 0
		if n < len(tokens) && tokens[n] == "later" {
			later = 1
		}
		for _, suffix := range []string{"", ".0", "-clause"} {
			if l, ok := byID(id + suffix + strings.Repeat("+", later)); ok {
				return l, n + later
			}
		}
	}
	for _, family := range []string{"apache", "bsd", "gpl", "lgpl", "agpl", "gfdl", "mpl", "epl", "eupl", "odbl", "pddl", "opubl", "odc-by", "ogl-uk", "opl-uk"} {
		if n = strings.Count(family, "-") + 1; n <= len(tokens) && strings.Join(tokens[:n], "-") == family {
			return License{Tier: tierOf(family)}, n // every version has the same tier
		}
	}
	return License{}, 0
}

func isCCTerm(word string) bool { return word == "by" || word == "nc" || word == "sa" || word == "nd" }

// creativeCommonsAt reads terms in any order, a version and a jurisdiction.
func creativeCommonsAt(tokens []string) (License, int) {
	n := 1
	accept := func(words ...string) bool {
		if n < len(tokens) && slices.Contains(words, tokens[n]) {
			n++
			return true
		}
		return false
	}
	if accept("0", "zero") {
		accept("1.0")
		return License{"CC0-1.0", document.PublicDomain}, n
	}
	if isPD := accept("pd"); accept("mark") {
		accept("1.0")
		return License{"CC-PDM-1.0", document.PublicDomain}, n
	} else if isPD {
		return License{PublicDomain, document.PublicDomain}, n
	}
	for accept("by", "nc", "sa", "nd") {
		continue
	}
	id := "CC"
	for _, term := range []string{"by", "nc", "sa", "nd"} {
		if slices.Contains(tokens[:n], term) {
			id += "-" + term
		}
	}
	if id == "CC" {
		return License{}, 0
	}
	if !accept("1.0", "2.0", "2.1", "2.5", "3.0", "4.0", "1", "2", "3", "4") {
		return License{Tier: tierOf(id)}, n
	}
	id += "-" + (tokens[n-1] + ".0")[:len("4.0")]
	if accept("igo", "us", "de", "fr", "uk", "au", "at", "nl", "jp", "es", "ca", "nz", "br", "pl", "ch", "cn", "kr") {
		id += "-" + tokens[n-1]
	}
	listed, _ := byID(id)
	return License{listed.SPDX, tierOf(id)}, n
}
