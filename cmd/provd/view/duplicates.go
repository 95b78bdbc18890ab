package view

import (
	"cmp"
	"fmt"

	"provd/cmd/provd/terminal"
	"provd/curate/dedup"
	"provd/index"
)

const (
	// shownCopies is how many of a cluster's copies are listed.
	shownCopies = 5
	// documentWidth leaves room on a line for what is said of a document.
	documentWidth = 44
)

// Duplicates shows a dedup report, with at most top entries in each list.
func Duplicates(p *terminal.Printer, r *dedup.Report, top int) {
	p.Sentence(terminal.Bold, "%s in %s, and %s, among %s", terminal.Count(r.Duplicates, "duplicate"), terminal.Count(len(r.Clusters), "cluster"),
		terminal.Count(len(r.Passages), "repeated passage"), terminal.Count(r.Documents, "document"))
	if len(r.Clusters)+len(r.Passages) == 0 {
		return
	}
	var kinds [][]any
	for _, kind := range dedup.Kinds() {
		if r.Kinds[kind] > 0 {
			kinds = append(kinds, []any{kind, r.Kinds[kind]})
		}
	}
	p.Table("  ", kinds)
	histogram(p, r.Histogram)
	freerCopies(p, r, top)
	listed(p, "Largest clusters", r.Clusters, top, cluster)
	listed(p, "Most repeated passages", r.Passages, top, func(p *terminal.Printer, passage *dedup.Passage) {
		p.Printf("  %s in %s, %s %s\n", terminal.Count(passage.Words, "word"), terminal.Count(passage.Documents, "document"),
			either(passage.OriginUncertain, "such as", "first in"), terminal.Shorten(passage.Origin.ID, documentWidth))
		p.Wrap(margin, margin, terminal.Span{Text: clip(passage.Opening) + " …", Style: terminal.Dim})
	})
}

func histogram(p *terminal.Printer, bins []dedup.Bin) {
	p.Printf("\n%s\n", p.Styled(terminal.Bold, fmt.Sprintf("%-18s %11s %11s", "Held by documents", "works", "passages")))
	for _, bin := range bins {
		holders := terminal.Number(bin.From)
		if bin.To > bin.From {
			holders += " to " + terminal.Number(bin.To)
		}
		p.Printf("  %-16s %11s %11s\n", holders, terminal.Number(bin.Works), terminal.Number(bin.Passages))
	}
}

func freerCopies(p *terminal.Printer, r *dedup.Report, top int) {
	type flagged struct {
		cluster *dedup.Cluster
		copy    *dedup.Copy
	}
	var all []flagged
	for i := range r.Clusters {
		for j := range r.Clusters[i].Copies {
			if c := &r.Clusters[i].Copies[j]; c.FreerLicense {
				all = append(all, flagged{&r.Clusters[i], c})
			}
		}
	}
	listed(p, "Copies with a freer licence than their origin", all, top, func(p *terminal.Printer, f *flagged) {
		p.Printf("  %s is %s, but %s is %s%s\n", documentName(&f.copy.Entry), p.Styled(terminal.Yellow, f.copy.Tier),
			documentName(&f.cluster.Origin), f.cluster.Origin.Tier, either(f.cluster.OriginUncertain, " (origin uncertain)", ""))
	})
}

func cluster(p *terminal.Printer, c *dedup.Cluster) {
	row := func(role string, entry *index.Entry) []any {
		return []any{role, documentName(entry), p.Styled(terminal.Dim, joined(entry.Date, string(entry.Tier)))}
	}
	rows := [][]any{row(either(c.OriginUncertain, "origin (uncertain)", "origin"), &c.Origin)}
	for i := range c.Copies[:min(len(c.Copies), shownCopies)] {
		rows = append(rows, row("  "+string(c.Copies[i].Kind), &c.Copies[i].Entry))
	}
	p.Table("  ", rows)
	andMore(p, margin, len(c.Copies)-shownCopies)
}

func listed[T any](p *terminal.Printer, heading string, items []T, top int, show func(*terminal.Printer, *T)) {
	if len(items) == 0 {
		return
	}
	p.Printf("\n%s\n", p.Styled(terminal.Bold, heading))
	for i := range items[:min(len(items), top)] {
		show(p, &items[i])
	}
	andMore(p, "  ", len(items)-top)
}

func andMore(p *terminal.Printer, indent string, hidden int) {
	if hidden > 0 {
		p.Printf("%s%s\n", indent, p.Styled(terminal.Dim, "and "+terminal.Number(hidden)+" more"))
	}
}

func documentName(entry *index.Entry) terminal.Text {
	return terminal.Shorten(cmp.Or(entry.ID, entry.URL), documentWidth)
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
