package attribution

import (
	"slices"
	"strings"
	"sync"

	"github.com/google/licensecheck"

	"provd/words"
)

// licenceWords consecutive words of a standard licence are that licence.
const licenceWords = 7

// standardLicences holds the n-grams of the licences that software and data mostly come under.
var standardLicences = sync.OnceValue(func() map[uint64]bool { return licenceGrams(licenceWords) })

// licenceTexts holds the words of each wording of those licences.
var licenceTexts = sync.OnceValue(func() (texts [][]string) {
	ids := strings.Fields("0BSD AGPL-3.0 Apache-2.0 BSD-2-Clause BSD-3-Clause BSD-4-Clause BSL-1.0 CC-BY-4.0 CC-BY-SA-4.0 CC0-1.0 " +
		"EPL-2.0 GPL-2.0 GPL-2.0-or-later GPL-3.0 GPL-3.0-or-later ISC LGPL-2.1 LGPL-3.0 MIT MPL-2.0 Unlicense Zlib")
	for _, licence := range licensecheck.BuiltinLicenses() {
		if slices.Contains(ids, licence.ID) {
			for _, wording := range wordings(licence.LRE) {
				texts = append(texts, words.Split(wording).Keys)
			}
		}
	}
	return texts
})

func licenceGrams(n int) map[uint64]bool {
	grams := map[uint64]bool{}
	for _, keys := range licenceTexts() {
		for i := 0; i+n <= len(keys); i++ {
			grams[hashWords(keys[i:i+n])] = true
		}
	}
	return grams
}

// wordings spells out a licence pattern twice: with the first of each choice, and with the last and no optional part.
func wordings(pattern string) [2]string {
	var spelled [2]string
	for v := range spelled {
		text := []byte{}
		var opens []int
		for rest := pattern; rest != ""; {
			switch {
			case strings.HasPrefix(rest, "//**"):
				_, rest, _ = strings.Cut(rest, "**//")
			case strings.HasPrefix(rest, "__"):
				rest = strings.TrimLeft(rest, "_0123456789")
			case strings.HasPrefix(rest, "(("):
				opens, rest = append(opens, len(text)), rest[2:]
			case strings.HasPrefix(rest, "))") && len(opens) > 0:
				open := opens[len(opens)-1]
				choices := strings.Split(string(text[open:]), "||")
				choice := choices[v*(len(choices)-1)]
				if v == 1 && strings.HasPrefix(rest, "))??") {
					choice = ""
				}
				text, opens, rest = append(append(text[:open], ' '), choice+" "...), opens[:len(opens)-1], rest[2:]
			default:
				text, rest = append(text, rest[0]), rest[1:]
			}
		}
		spelled[v] = string(text)
	}
	return spelled
}

// legalWords counts the words that notices and licences are made of.
func legalWords(keys []string) (n int) {
	for _, key := range keys {
		switch key {
		case "copyright", "license", "licence", "licensed", "licenses", "licensor", "warranty", "warranties", "liability",
			"redistribution", "redistributions", "sublicense", "merchantability", "reserved", "cookies", "unsubscribe", "trademarks":
			n++
		}
	}
	return n
}

// licenceStretches finds the text of standard licences.
func licenceStretches(keys []string) (found []stretch) {
	// maxVariation bridges a name, or a wording that the patterns' two spellings lack.
	const maxVariation, minWords = 12, 14
	for i := 0; i+licenceWords <= len(keys); i++ {
		if !standardLicences()[hashWords(keys[i:i+licenceWords])] {
			continue
		}
		if last := len(found) - 1; last >= 0 && i-found[last].to <= maxVariation {
			found[last].to = i + licenceWords
		} else {
			found = append(found, stretch{i, i + licenceWords})
		}
	}
	for k := range found {
		found[k] = widenClause(keys, found[k])
	}
	return slices.DeleteFunc(found, func(s stretch) bool { return s.len() < minWords })
}

// widenClause takes in the neighbouring words that licences have in other combinations.
func widenClause(keys []string, s stretch) stretch {
	const maxGap = 3
	for i := s.to - clauseGram + 1; i <= s.to+maxGap && i+clauseGram <= len(keys); i++ {
		if clauseGrams()[hashWords(keys[i:i+clauseGram])] {
			s.to = i + clauseGram
		}
	}
	for i := s.from - 1; i >= max(0, s.from-clauseGram-maxGap); i-- {
		if clauseGrams()[hashWords(keys[i:i+clauseGram])] {
			s.from = i
		}
	}
	return s
}

// licences finds the standard licences in a window. Most texts never need their table built.
func (w *window) licences() []stretch {
	copiedFromOne := func(r *reading) bool { return w.hasRun(r) && legalWords(r.Keys) >= noticeWords }
	if legalWords(w.Keys) == 0 && !slices.ContainsFunc(w.readings, copiedFromOne) {
		return nil
	}
	return licenceStretches(w.Keys)
}

// A short stretch of a licence often lacks a legal word, and one variant wording
// spoils most of its long n-grams. So it is known by its share of short ones,
// which other prose does not come near.
const (
	clauseGram  = 3
	clauseShare = 0.4
)

var clauseGrams = sync.OnceValue(func() map[uint64]bool { return licenceGrams(clauseGram) })

// isLicenceClause reports whether a stretch is worded as a standard licence is.
func isLicenceClause(keys []string) bool {
	known, all := 0, len(keys)-clauseGram+1
	for i := range all {
		if clauseGrams()[hashWords(keys[i:i+clauseGram])] {
			known++
		}
	}
	return known > 0 && float64(known) >= clauseShare*float64(all)
}
