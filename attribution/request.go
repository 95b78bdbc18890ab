// Package attribution traces one text to the documents it derives from:
// candidates, alignment, evidence, confidence and credit. It sees a corpus only
// through corpus.Store, and may import only leaf packages.
package attribution

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"provd/document"
)

// MaxTextBytes bounds a text and a prompt, at several times the longest novel.
const MaxTextBytes = 16 << 20

// DefaultMinConfidence is the confidence from which a document is claimed. It is
// above a half because most texts have no source, and a wrong claim does harm.
const DefaultMinConfidence = 0.75

// Errors for a request that is wrong in itself.
var (
	ErrEmptyText = errors.New("the text is empty")
	ErrTooLong   = fmt.Errorf("the text or prompt is longer than %d MiB", MaxTextBytes>>20)
)

// Request is one text to trace.
type Request struct {
	// ID is copied to the result.
	ID   string
	Text string
	// Prompt is what the user supplied; it is never credited to the corpus.
	Prompt string
	Options
}

// Options narrow what is claimed. The zero value is the default.
type Options struct {
	// MinConfidence replaces DefaultMinConfidence if above 0.
	MinConfidence float64
	Filter        Filter
}

// Filter keeps only some sources. It never moves credit: a passage whose origin
// is filtered out is not given to a copy. An empty field allows everything.
type Filter struct {
	Tiers []document.Tier
	// Publishers are compared without regard to case.
	Publishers []string
	// Domains include their subdomains.
	Domains []string
	// Since and Until are inclusive, as YYYY, YYYY-MM or YYYY-MM-DD. Either one
	// leaves out documents without a date.
	Since, Until string
}

// Keeps reports whether a document passes the filter.
func (f *Filter) Keeps(meta *document.Meta) bool {
	return allows(f.Tiers, func(tier document.Tier) bool { return tier == meta.Tier }) &&
		allows(f.Publishers, func(name string) bool { return strings.EqualFold(name, meta.Publisher) }) &&
		allows(f.Domains, func(domain string) bool { return document.UnderDomain(meta.URL, domain) }) &&
		(f.Since == "" || meta.Date != "" && document.CompareDates(meta.Date, f.Since) >= 0) &&
		(f.Until == "" || meta.Date != "" && document.CompareDates(meta.Date, f.Until) <= 0)
}

func allows[T any](choices []T, matches func(T) bool) bool {
	return len(choices) == 0 || slices.ContainsFunc(choices, matches)
}
