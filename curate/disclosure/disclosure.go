// Package disclosure summarises a corpus for the public: its size, dates,
// licences, largest domains and opt-outs. It names no document and no file. It
// may import index, report and the leaf packages.
package disclosure

import (
	"cmp"
	"context"
	"slices"

	"provd/document"
	"provd/index"
)

// domainShare is the part of all domains that is listed: one in ten, as the EU
// AI Act's template for the summary of training content asks.
const domainShare = 10

// Summary describes what an export would hold: opted-out documents count only
// under OptOuts. Its lists are never nil.
type Summary struct {
	// Fingerprint is the corpus's, as index.Stats gives it.
	Fingerprint string `json:"fingerprint"`
	Documents   int    `json:"documents"`
	Words       int64  `json:"words"`
	TextBytes   int64  `json:"text_bytes"`
	Published   Period `json:"published"`
	Crawled     Period `json:"crawled"`
	// Years are years of publication, in order.
	Years []index.Group `json:"years"`
	// Tiers are freest first, and Licenses largest first.
	Tiers    []index.Group `json:"tiers"`
	Licenses []index.Group `json:"licenses"`
	// Domains counts the registered domains, and TopDomains is the tenth of them,
	// rounded up, that hold the most bytes of text.
	Domains    int           `json:"domains"`
	TopDomains []index.Group `json:"top_domains"`
	// WithoutDomain is the documents that have no URL with a host.
	WithoutDomain index.Group `json:"without_domain"`
	OptOuts       OptOuts     `json:"opt_outs"`
}

// Period is the span of the documents that have a date.
type Period struct {
	Earliest  string `json:"earliest"`
	Latest    string `json:"latest"`
	Documents int    `json:"documents"`
}

// OptOuts counts what is left out at its owners' request.
type OptOuts struct {
	// Restricted documents are kept only to catch copies. Words and Domains describe them.
	Restricted int   `json:"restricted"`
	Words      int64 `json:"words"`
	Domains    int   `json:"domains"`
	// Forgotten documents are erased, and blocked from coming back.
	Forgotten int `json:"forgotten"`
}

// Summarize describes a database.
func Summarize(ctx context.Context, db index.Database) (*Summary, error) {
	stats, err := db.Stats(ctx)
	if err != nil {
		return nil, err
	}
	snapshot, err := db.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Release()

	s := &Summary{Fingerprint: snapshot.Fingerprint()}
	var usable, optedOut index.Tally
	for entry, err := range snapshot.Find(ctx, index.Selector{}) {
		if err != nil {
			return nil, err
		}
		if entry.Tier == document.OptedOut {
			optedOut.Add(&entry)
			continue
		}
		usable.Add(&entry)
		s.Published.add(entry.Date)
		s.Crawled.add(entry.Crawled)
	}
	s.describe(usable.Stats())
	restricted := optedOut.Stats()
	domains, _ := named(restricted.Domains)
	s.OptOuts = OptOuts{Restricted: restricted.Documents, Words: restricted.Words, Domains: len(domains), Forgotten: stats.Forgotten}
	return s, nil
}

func (s *Summary) describe(stats index.Stats) {
	s.Documents, s.Words, s.TextBytes = stats.Documents, stats.Words, stats.TextBytes
	s.Years, _ = named(stats.Years)
	s.Tiers, s.Licenses = stats.Tiers, stats.Licenses
	rank := func(tier index.Group) int { return slices.Index(document.Tiers(), document.Tier(tier.Name)) }
	slices.SortFunc(s.Tiers, func(a, b index.Group) int { return rank(a) - rank(b) })
	slices.SortFunc(s.Licenses, largestFirst)

	domains, without := named(stats.Domains)
	slices.SortFunc(domains, largestFirst)
	s.Domains, s.TopDomains, s.WithoutDomain = len(domains), domains[:(len(domains)+domainShare-1)/domainShare], without
}

func largestFirst(a, b index.Group) int {
	return cmp.Or(cmp.Compare(b.TextBytes, a.TextBytes), cmp.Compare(a.Name, b.Name))
}

// named takes the group without a name out of a list.
func named(groups []index.Group) (rest []index.Group, unnamed index.Group) {
	if at := slices.IndexFunc(groups, func(group index.Group) bool { return group.Name == "" }); at >= 0 {
		unnamed = groups[at]
		groups = slices.Delete(groups, at, at+1)
	}
	return groups, unnamed
}

func (p *Period) add(date string) {
	if date != "" {
		p.Earliest, p.Latest = min(cmp.Or(p.Earliest, date), date), max(p.Latest, date)
		p.Documents++
	}
}
