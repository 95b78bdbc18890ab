package view

import (
	"cmp"

	"provd/cmd/provd/terminal"
	"provd/index"
)

// maxListed is how many documents of a receipt fit a screen.
const maxListed = 20

// Forget shows the receipt of an erasure, or of lifting its block.
func Forget(p *terminal.Printer, receipt index.Receipt) {
	switch {
	case receipt.Lift && receipt.Rules == 0:
		p.Sentence(terminal.Bold, "No block matches: nothing changed.")
	case receipt.Lift:
		p.Sentence(terminal.Bold, "%s %s. What was erased can return with the next ingest.",
			tense(receipt, "Lifted", "Would lift"), terminal.Count(receipt.Rules, "block"))
	case receipt.Documents == 0:
		noMatch(p, receipt, "block")
	default:
		p.Sentence(terminal.Bold, "%s %s, and %s out of later ingests.", tense(receipt, "Erased", "Would erase"),
			terminal.Count(receipt.Documents, "document"), keeping(receipt))
	}
	details(p, receipt)
}

func keeping(receipt index.Receipt) string {
	if receipt.Documents == 1 {
		return tense(receipt, "will keep it", "keep it")
	}
	return tense(receipt, "will keep them", "keep them")
}

// Restrict shows the receipt of an opt-out, or of lifting one.
func Restrict(p *terminal.Printer, receipt index.Receipt) {
	switch {
	case receipt.Lift && receipt.Rules == 0:
		p.Sentence(terminal.Bold, "No restriction matches: nothing changed.")
	case receipt.Lift:
		p.Sentence(terminal.Bold, "%s %s, freeing %s.", tense(receipt, "Lifted", "Would lift"),
			terminal.Count(receipt.Rules, "restriction"), terminal.Count(receipt.Documents, "document"))
	case receipt.Documents == 0:
		noMatch(p, receipt, "restriction")
	default:
		p.Sentence(terminal.Bold, "%s %s as opted out: still matched, never exported.",
			tense(receipt, "Marked", "Would mark"), terminal.Count(receipt.Documents, "document"))
	}
	details(p, receipt)
}

func noMatch(p *terminal.Printer, receipt index.Receipt, rule string) {
	if receipt.Rules == 0 {
		p.Sentence(terminal.Bold, "No document matches: nothing changed.")
		return
	}
	p.Sentence(terminal.Bold, "No document matches. %s %s for later ingests.",
		tense(receipt, "Recorded", "Would record"), terminal.Count(receipt.Rules, rule))
}

func tense(receipt index.Receipt, done, dryRun string) string {
	if receipt.DryRun {
		return dryRun
	}
	return done
}

func details(p *terminal.Printer, receipt index.Receipt) {
	const idWidth = 30
	var rows [][]any
	for i := range receipt.Sample[:min(len(receipt.Sample), maxListed)] {
		meta := &receipt.Sample[i]
		rows = append(rows, []any{terminal.Shorten(meta.ID, idWidth), cmp.Or(meta.URL, place(meta))})
	}
	p.Table("  ", rows)
	if more := receipt.Documents - len(rows); more > 0 && len(rows) > 0 {
		p.Printf("  and %s more\n", terminal.Number(more))
	}
	if receipt.Documents == 0 && !receipt.Lift {
		return
	}
	if unmatched := receipt.Unmatched; len(unmatched) > 0 {
		p.Sentence(terminal.Yellow, "No stored document matches %s:", terminal.Count(len(unmatched), "value"))
		for _, value := range unmatched[:min(len(unmatched), maxListed)] {
			p.Printf("  %s\n", value)
		}
		if more := len(unmatched) - maxListed; more > 0 {
			p.Printf("  and %s more, which --json lists\n", terminal.Number(more))
		}
	}
	for _, note := range receipt.Notes {
		p.Sentence("", "%s", note)
	}
}
