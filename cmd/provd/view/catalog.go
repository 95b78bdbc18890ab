package view

import (
	"cmp"
	"fmt"
	"strings"

	"provd/cmd/provd/terminal"
	"provd/corpus"
	"provd/index"
)

// Count shows how often a phrase occurs.
func Count(p *terminal.Printer, count corpus.Count) {
	p.Printf("%s in %s\n", terminal.Count(count.Count, "occurrence"), terminal.Count(count.Documents, "document"))
}

// Stats shows the size of a corpus, and its largest groups of each kind.
func Stats(p *terminal.Printer, stats index.Stats, top int) {
	p.Sentence(terminal.Bold, "%s, %s, %s of text",
		terminal.Count(stats.Documents, "document"), terminal.Count(stats.Words, "word"), terminal.Bytes(stats.TextBytes))
	var rows [][]any
	add := func(name, value string) { rows = append(rows, []any{p.Styled(terminal.Dim, name), value}) }
	if stats.DiskBytes > 0 {
		add("On disk", terminal.Bytes(stats.DiskBytes)+" in "+terminal.Count(stats.Segments, "segment"))
	}
	if stats.Embeddings {
		add("Embeddings", stats.Model.Name)
	} else {
		add("Embeddings", "missing: 'provd reindex' adds them")
	}
	add("Read from", terminal.Count(len(stats.Inputs), "file"))
	add("Opted out", terminal.Number(stats.OptedOut))
	add("Forgotten", terminal.Number(stats.Forgotten))
	add("Fingerprint", stats.Fingerprint)
	p.Table("  ", rows)

	groups(p, "Tier", stats.Tiers, len(stats.Tiers), stats.Words)
	groups(p, "Licence", stats.Licenses, top, stats.Words)
	groups(p, "Publisher", stats.Publishers, top, stats.Words)
	groups(p, "Domain", stats.Domains, top, stats.Words)
}

func groups(p *terminal.Printer, heading string, list []index.Group, top int, allWords int64) {
	if len(list) == 0 {
		return
	}
	const nameWidth, barWidth = 30, 16
	p.Printf("\n%s\n", p.Styled(terminal.Bold, fmt.Sprintf("%-*s %11s %14s", nameWidth+2, heading, "documents", "words")))
	for _, group := range list[:min(top, len(list))] {
		name := terminal.Shorten(groupName(group), nameWidth)
		row := terminal.Sprintf("  %s%s %11s %14s", name, strings.Repeat(" ", nameWidth-name.Width()),
			terminal.Number(group.Documents), terminal.Number(group.Words))
		if filled := int(group.Words * barWidth / max(allWords, 1)); filled > 0 {
			row += "  " + p.Styled(terminal.Cyan, strings.Repeat("█", filled))
		}
		p.Printf("%s\n", row)
	}
	if len(list) > top {
		p.Printf("  %s\n", p.Styled(terminal.Dim, "and "+terminal.Number(len(list)-top)+" more"))
	}
}

func groupName(group index.Group) string { return cmp.Or(group.Name, "(none)") }

// Search shows a page of hits that starts after offset, and what all hits have in common.
func Search(p *terminal.Printer, result index.SearchResult, offset int) {
	if result.Total == 0 {
		p.Printf("No document matches.\n")
		return
	}
	heading := terminal.Count(result.Total, "document")
	if len(result.Hits) == 0 {
		heading += ", none on this page"
	} else if len(result.Hits) < result.Total {
		heading += fmt.Sprintf(", showing %s to %s", terminal.Number(offset+1), terminal.Number(offset+len(result.Hits)))
	}
	p.Sentence(terminal.Bold, "%s", heading)
	for i := range result.Hits {
		hit := &result.Hits[i]
		p.Printf("\n")
		p.Wrap("  ", margin, terminal.Span{Text: clip(cmp.Or(hit.Title, hit.ID)), Style: terminal.Bold})
		metadata(p, &hit.Meta)
	}
	if result.Total > 1 {
		p.Printf("\n%s\n", p.Styled(terminal.Bold, "Among all of them"))
		facet(p, "Tiers", result.Facets.Tiers)
		facet(p, "Licences", result.Facets.Licenses)
		facet(p, "Publishers", result.Facets.Publishers)
		facet(p, "Domains", result.Facets.Domains)
	}
}

func facet(p *terminal.Printer, name string, list []index.Group) {
	const shown = 5
	var values []string
	for _, group := range list[:min(shown, len(list))] {
		values = append(values, fmt.Sprintf("%s (%s)", terminal.Shorten(groupName(group), titleWidth), terminal.Number(group.Documents)))
	}
	if len(list) > shown {
		values = append(values, "…")
	}
	field(p, name, plain(strings.Join(values, ", ")))
}
