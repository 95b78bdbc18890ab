// Package license reads a licence as corpora give it (an SPDX id or expression,
// a URL, a name, a sentence, a list or the full text) and says what it allows.
// What it cannot read with certainty is unknown, never free. Of provd it
// imports only document.
package license

import (
	"slices"
	"strings"
	"sync"

	"provd/document"
)

// PublicDomain stands for a plain statement that a work is in the public
// domain, for which SPDX has no id.
const PublicDomain = "LicenseRef-Public-Domain"

// License is the reading of a licence string.
type License struct {
	// SPDX is an SPDX expression, or "" if the string names no exact licence.
	// "CC BY-SA", which lacks a version, has a tier but no expression.
	SPDX string
	Tier document.Tier
}

// Parse reads a licence. A choice ("MIT OR GPL-2.0-only") takes its freest
// tier. A list takes its strictest, since each entry may cover part of the work.
func Parse(s string) License {
	s = strings.TrimSpace(s)
	if l, ok := parseExpression(s); ok {
		return l
	}
	if l, ok := parseFullText(s); ok {
		return l
	}
	return parseProse(s)
}

// Cache is Parse with a memory, since a corpus repeats a few strings. The zero
// value is ready, and safe for concurrent use.
type Cache struct {
	mutex sync.RWMutex
	known map[string]License
	size  int
}

// maxCacheSize bounds the bytes that a Cache holds when every document has a
// notice of its own.
const maxCacheSize = 4 << 20

// Parse returns what the function Parse would.
func (c *Cache) Parse(s string) License {
	c.mutex.RLock()
	l, ok := c.known[s]
	c.mutex.RUnlock()
	if ok {
		return l
	}
	l = Parse(s)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.known == nil || c.size > maxCacheSize {
		c.known, c.size = map[string]License{}, 0
	}
	c.known[s] = l
	c.size += len(s)
	return l
}

// combine joins licences with "AND" or "OR". The expression is "" unless each has one.
func combine(operator string, parts []License) License {
	var names []string
	tiers := document.Tiers()
	rank := slices.Index(tiers, parts[0].Tier)
	for _, part := range parts {
		if r := slices.Index(tiers, part.Tier); operator == "OR" {
			rank = min(rank, r)
		} else {
			rank = max(rank, r)
		}
		if !slices.Contains(names, part.SPDX) {
			names = append(names, part.SPDX)
		}
	}
	if slices.Contains(names, "") {
		names = nil
	}
	return License{strings.Join(names, " "+operator+" "), tiers[rank]}
}
