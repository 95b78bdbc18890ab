package license

import (
	"slices"
	"strings"

	"github.com/google/licensecheck"

	"provd/document"
)

const (
	// minFullTextSize is a little under the shortest licence texts and headers
	// (0BSD, Apache's). Shorter strings never pay for building the scanner,
	// which takes about a second.
	minFullTextSize = 450
	// minCoverage leaves room for a title and copyright lines, in percent of the text.
	minCoverage = 75
)

// parseFullText recognises the whole text of one or more licences.
func parseFullText(s string) (License, bool) {
	if len(s) < minFullTextSize || !strings.Contains(strings.ToLower(s), "warrant") { // every licence disclaims one
		return License{}, false
	}
	coverage := licensecheck.Scan([]byte(s))
	if coverage.Percent < minCoverage {
		return License{}, false
	}
	var parts []License
	var unmatched strings.Builder
	end := 0
	for _, match := range coverage.Match {
		l, ok := byID(match.ID)
		if !ok {
			l = License{Tier: document.Unknown}
		}
		parts = append(parts, l)
		unmatched.WriteString(s[end:max(end, match.Start)] + " ")
		end = match.End
	}
	if slices.ContainsFunc(tokenize(unmatched.String()+s[end:]), isCaveat) {
		return License{Tier: document.Unknown}, true // someone has added a condition
	}
	return combine("AND", parts), true
}
