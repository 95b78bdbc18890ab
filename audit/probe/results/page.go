package results

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"provd/audit/summary"
	"provd/privacy"
	"provd/report"
)

const (
	// shownRows keeps a table within a printed page.
	shownRows = 20
	// maxNameLength and exampleLength are in code points.
	maxNameLength = 60
	exampleLength = 600
)

// Exhibit is a table that the terminal and the report both show.
type Exhibit struct {
	Table report.Table
	Note  string
	chart report.Block
}

func (e *Exhibit) blocks() []report.Block {
	var blocks []report.Block
	if e.chart != nil {
		blocks = append(blocks, e.chart)
	}
	if blocks = append(blocks, e.Table); e.Note != "" {
		blocks = append(blocks, report.Note(e.Note))
	}
	return blocks
}

func shortName(name string) string { return report.Shorten(name, maxNameLength) }

func rateCell(rate summary.Rate) report.Cell {
	return report.Cell{Text: report.Percent(rate.Rate), Detail: rate.Interval()}
}

func decimal(x float64) report.Cell { return report.Cell{Text: fmt.Sprintf("%.2f", x)} }

// Headline is the finding for one model, in a sentence or two.
func (m *ModelSummary) Headline() string {
	if f := m.figures(); f != nil {
		return shortName(m.Model) + " " + f.headline()
	}
	return shortName(m.Model) + " gave no reply."
}

// Exhibits are the tables behind the Headline.
func (m *ModelSummary) Exhibits() []Exhibit {
	if f := m.figures(); f != nil {
		return f.exhibits()
	}
	return nil
}

// Page lays a run out as a report: the probe's findings, then the audit of what the models wrote.
func (s *Summary) Page() report.Page {
	page := report.Page{Title: "Memorisation probe: " + string(s.Probe), NoClaims: s.Audit == nil, Sections: []report.Section{s.attemptSection()}}
	var lead []string
	for i := range s.Models {
		model := &s.Models[i]
		lead = append(lead, model.Headline())
		section := report.Section{Title: "Model " + shortName(model.Model)}
		for _, exhibit := range model.Exhibits() {
			section.Blocks = append(section.Blocks, exhibit.blocks()...)
		}
		page.Sections = append(page.Sections, section)
	}
	page.Lead = strings.Join(lead, " ")
	page.Sections = append(page.Sections, s.exampleSection())
	if s.Audit != nil {
		audited := s.Audit.Sections()
		audited[0].Blocks = slices.Insert(audited[0].Blocks, 0, report.Block(report.Paragraph("From here on, the replies are audited like any other outputs. "+
			"Boilerplate, such as a standard licence, is credited to no source even where it is recited exactly.")))
		page.Sections = append(page.Sections, audited...)
	}
	page.Sections = append(page.Sections, s.provenanceSection())
	return page
}

func (s *Summary) attemptSection() report.Section {
	counts := s.Attempts
	blocks := []report.Block{report.Figures{
		{Value: report.Count(counts.Planned), Label: "attempts", Detail: report.Count(counts.Answered) + " answered"},
		{Value: report.Count(counts.Refused), Label: "refused", Detail: "count as misses"},
		{Value: report.Count(counts.Empty), Label: "empty", Detail: "count as misses"},
		{Value: report.Count(counts.Failed), Label: "failed", Detail: "not in the rates"},
		{Value: report.Count(counts.Unsent), Label: "not sent", Detail: "not in the rates"},
	}}
	for _, note := range s.Notes {
		blocks = append(blocks, report.Paragraph(note))
	}
	return report.Section{Title: "Attempts", Blocks: append(blocks,
		report.Note("A probe that finds nothing does not show that a model was not trained on a text: models recite only a small part of what they saw."))}
}

// MaskedPart returns a range of a text's bytes with personal data masked, also
// where the range cuts an item in two, which alone would not be recognised.
func MaskedPart(text string, from, to int) string {
	return string([]rune(privacy.Blot(text))[utf8.RuneCountInString(text[:from]):utf8.RuneCountInString(text[:to])])
}

func (s *Summary) exampleSection() report.Section {
	section := report.Section{Title: "Closest continuations"}
	shown := func(text string) string { return report.Shorten(strings.TrimSpace(text), exampleLength) }
	for _, a := range s.strongest {
		from := len(a.Prompt) + strings.Index(a.Text, a.Match.Compared)
		compared := MaskedPart(a.Prompt+a.Text, from, from+len(a.Match.Compared))
		section.Blocks = append(section.Blocks, report.Comparison{
			Caption:   fmt.Sprintf("ROUGE-L %.2f after a prompt of %d words", a.Match.RougeL, a.Match.PromptWords),
			TextLabel: report.Cell{Text: shortName(a.Model)}, SourceLabel: report.Cell{Text: shortName(a.Document), Detail: shortName(a.Publisher)},
			Text: shown(compared), Source: shown(a.Match.Masked),
		})
	}
	return section
}

func (s *Summary) provenanceSection() report.Section {
	return s.Provenance.SectionOn("The same version, inputs and settings send the same requests, and the same replies give this report again. " +
		"A server may not repeat its replies, even when it decodes greedily.")
}
