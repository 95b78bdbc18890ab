package index

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"provd/document"
)

// Stats describes a corpus. Its lists are never nil.
type Stats struct {
	Documents int   `json:"documents"`
	Words     int64 `json:"words"`
	TextBytes int64 `json:"text_bytes"`
	// DiskBytes is the size of the database, and Segments the number of its
	// segments. Both are 0 where they are not known.
	DiskBytes int64 `json:"disk_bytes"`
	Segments  int   `json:"segments"`
	// Embeddings says whether every document has vectors.
	Embeddings bool      `json:"embeddings"`
	Model      ModelInfo `json:"model"`
	// Fingerprint is that of Snapshot.
	Fingerprint string `json:"fingerprint"`
	// OptedOut counts the restricted documents, and Forgotten those erased
	// whose block has not been lifted.
	OptedOut  int `json:"opted_out"`
	Forgotten int `json:"forgotten"`
	Breakdown
	Inputs []Input `json:"inputs"`
}

// ModelInfo names the model of a database's vectors. It is zero if there are none.
type ModelInfo struct {
	Name string `json:"name"`
	// ID is the model's SHA-256.
	ID string `json:"id"`
}

// Breakdown divides some documents in five ways. Years are in order of time,
// the rest by falling number of documents, then by name.
type Breakdown struct {
	Licenses   []Group `json:"licenses"`
	Tiers      []Group `json:"tiers"`
	Publishers []Group `json:"publishers"`
	// Domains are registered domains, such as example.org.
	Domains []Group `json:"domains"`
	Years   []Group `json:"years"`
}

// Group is the documents that share a value. Those without one have the Name "".
type Group struct {
	Name      string `json:"name"`
	Documents int    `json:"documents"`
	Words     int64  `json:"words"`
	TextBytes int64  `json:"text_bytes"`
}

// Top returns the breakdown with at most n groups in each list but Tiers and Years.
func (b Breakdown) Top(n int) Breakdown {
	for _, list := range []*[]Group{&b.Licenses, &b.Publishers, &b.Domains} {
		*list = (*list)[:min(n, len(*list))]
	}
	return b
}

// Tally sums up entries. The zero value is ready to use.
type Tally struct {
	total                                       Group
	licenses, tiers, publishers, domains, years groups
}

// Add counts one entry.
func (t *Tally) Add(entry *Entry) {
	t.total.add(entry)
	t.licenses.add(entry.License, entry)
	t.tiers.add(string(entry.Tier), entry)
	t.publishers.add(entry.Publisher, entry)
	t.domains.add(document.Domain(entry.URL), entry)
	t.years.add(year(entry.Date), entry)
}

// Stats returns the part of Stats that follows from the entries alone.
func (t *Tally) Stats() Stats {
	stats := Stats{
		Documents: t.total.Documents, Words: t.total.Words, TextBytes: t.total.TextBytes,
		Breakdown: Breakdown{
			Licenses: t.licenses.sorted(bySize), Tiers: t.tiers.sorted(bySize),
			Publishers: t.publishers.sorted(bySize), Domains: t.domains.sorted(bySize),
			Years: t.years.sorted(byName),
		},
		Inputs: []Input{},
	}
	if optedOut := t.tiers[string(document.OptedOut)]; optedOut != nil {
		stats.OptedOut = optedOut.Documents
	}
	return stats
}

// TallyOf is Tally.Stats for a stream of entries.
func TallyOf(entries iter.Seq2[Entry, error]) (Stats, error) {
	var tally Tally
	for entry, err := range entries {
		if err != nil {
			return Stats{}, err
		}
		tally.Add(&entry)
	}
	return tally.Stats(), nil
}

func year(date string) string { return date[:min(len(date), len("YYYY"))] }

func (g *Group) add(entry *Entry) {
	g.Documents++
	g.Words += int64(entry.Words)
	g.TextBytes += int64(entry.TextBytes)
}

type groups map[string]*Group

func (g *groups) add(name string, entry *Entry) {
	group := (*g)[name]
	if group == nil {
		if *g == nil {
			*g = groups{}
		}
		// The name is copied so that it does not keep a whole block of metadata alive.
		group = &Group{Name: strings.Clone(name)}
		(*g)[group.Name] = group
	}
	group.add(entry)
}

func (g *groups) sorted(order func(a, b Group) int) []Group {
	list := make([]Group, 0, len(*g))
	for group := range maps.Values(*g) {
		list = append(list, *group)
	}
	slices.SortFunc(list, order)
	return list
}

func byName(a, b Group) int { return cmp.Compare(a.Name, b.Name) }

func bySize(a, b Group) int { return cmp.Or(cmp.Compare(b.Documents, a.Documents), byName(a, b)) }
