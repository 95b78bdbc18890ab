package attribution

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/google/licensecheck"

	"provd/words"
)

// minStockWords is the length from which a sequence is recited and not written.
const minStockWords = 6

var stockSequences = sync.OnceValue(func() map[string]string {
	next := map[string]string{}
	for _, sequence := range []string{
		"zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty",
		"first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
		"january february march april may june july august september october november december",
		"jan feb mar apr may jun jul aug sep oct nov dec",
		"monday tuesday wednesday thursday friday saturday sunday monday",
		"i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx",
	} {
		items := strings.Fields(sequence)
		for i, item := range items[1:] {
			next[items[i]] += " " + item + " "
		}
	}
	return next
})

// stockStretches finds counting, alphabets, calendars and one word repeated.
func stockStretches(keys []string) (found []stretch) {
	for from, to := 0, 1; to <= len(keys); to++ {
		if to < len(keys) && follows(keys[max(from, to-2):to], keys[to]) {
			continue
		}
		if to-from >= minStockWords {
			found = append(found, stretch{from, to})
		}
		from = to
	}
	return found
}

// follows reports whether a word is the obvious one after the one or two before it.
func follows(before []string, word string) bool {
	last := before[len(before)-1]
	if word == last {
		return true
	}
	if word[0] <= '9' && last[0] <= '9' {
		a, errA := strconv.Atoi(before[0])
		b, errB := strconv.Atoi(last)
		c, errC := strconv.Atoi(word)
		return errA == nil && errB == nil && errC == nil && (len(before) == 1 || c-b == b-a)
	}
	if r, size := utf8.DecodeRuneInString(last); size == len(last) && !words.Unspaced(last) && word == string(r+1) {
		return true
	}
	next, ok := stockSequences()[last]
	return ok && strings.Contains(next, " "+word+" ")
}

// licenceWords consecutive words of a standard licence are that licence.
const licenceWords = 7

// standardLicences holds the n-grams of the licences that software and data mostly come under.
var standardLicences = sync.OnceValue(func() map[uint64]bool { return licenceGrams(licenceWords) })

func licenceGrams(n int) map[uint64]bool {
	ids := strings.Fields("0BSD AGPL-3.0 Apache-2.0 BSD-2-Clause BSD-3-Clause BSD-4-Clause BSL-1.0 CC-BY-4.0 CC-BY-SA-4.0 CC0-1.0 " +
		"EPL-2.0 GPL-2.0 GPL-2.0-or-later GPL-3.0 GPL-3.0-or-later ISC LGPL-2.1 LGPL-3.0 MIT MPL-2.0 Unlicense Zlib")
	grams := map[uint64]bool{}
	for _, licence := range licensecheck.BuiltinLicenses() {
		if slices.Contains(ids, licence.ID) {
			for _, wording := range wordings(licence.LRE) {
				keys := words.Split(wording).Keys
				for i := 0; i+n <= len(keys); i++ {
					grams[hashWords(keys[i:i+n])] = true
				}
			}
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
	if legalWords(keys) == 0 {
		return nil
	}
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
	return slices.DeleteFunc(found, func(s stretch) bool { return s.len() < minWords })
}
