package view

import (
	"provd/audit/probe"
	"provd/audit/probe/results"
	"provd/cmd/provd/terminal"
)

// Probe shows the figures of a probe.
func Probe(p *terminal.Printer, s *results.Summary) {
	for i := range s.Models {
		findings(p, s.Models[i].Headline(), s.Models[i].Exhibits())
	}
	counts := s.Attempts
	p.Sentence("", "%s: %s answered, %s refused, %s empty, %s failed, %s not sent.", terminal.Count(counts.Planned, "attempt"),
		terminal.Number(counts.Answered), terminal.Number(counts.Refused), terminal.Number(counts.Empty), terminal.Number(counts.Failed), terminal.Number(counts.Unsent))
	if s.Requests.Resumed > 0 {
		p.Printf("Sent %s, and took over %s.\n", terminal.Count(s.Requests.Sent, "request"), terminal.Count(s.Requests.Resumed, "earlier reply"))
	} else if s.Requests.Sent > 0 {
		p.Printf("Sent %s.\n", terminal.Count(s.Requests.Sent, "request"))
	}
	if ProbeNotes(p, s.Notes); s.Audit == nil {
		return
	}
	if s.Probe == results.Sampling {
		auditSources(p, s.Audit)
	}
	auditExtras(p, s.Audit)
}

// ProbeNotes shows what a probe left out.
func ProbeNotes(p *terminal.Printer, notes []string) {
	for _, note := range notes {
		p.Sentence(terminal.Yellow, "%s", note)
	}
}

// ProbeComparison shows the change between two runs.
func ProbeComparison(p *terminal.Printer, c *results.Comparison) {
	for i := range c.Models {
		findings(p, c.Models[i].Headline(), c.Models[i].Exhibits())
	}
	p.Sentence("", "%s", c.Pairing())
}

func findings(p *terminal.Printer, headline string, exhibits []results.Exhibit) {
	p.Sentence(terminal.Bold, "%s", headline)
	for _, exhibit := range exhibits {
		rows := make([][]any, 1+len(exhibit.Table.Rows))
		for _, header := range exhibit.Table.Headers {
			rows[0] = append(rows[0], p.Styled(terminal.Bold, header))
		}
		for i, cells := range exhibit.Table.Rows {
			for _, cell := range cells {
				rows[1+i] = append(rows[1+i], terminal.Shorten(cell.Text, auditNameWidth))
			}
		}
		p.Printf("\n")
		if p.Table("  ", rows); exhibit.Note != "" {
			p.Wrap("  ", "  ", terminal.Span{Text: exhibit.Note, Style: terminal.Dim})
		}
	}
	p.Printf("\n")
}

// Prompts shows prompts to be copied into a chat window, each under its id.
func Prompts(p *terminal.Printer, prompts []probe.Prompt) {
	for _, prompt := range prompts {
		p.Printf("%s\n%s\n\n", p.Styled(terminal.Bold, "--- "+prompt.ID), terminal.Lines(prompt.Prompt, ""))
	}
}
