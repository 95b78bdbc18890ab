package summary

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"provd/document"
	"provd/report"
)

// sourceCell names a document, and says where in the corpus's files it is.
func (s *Summary) sourceCell(meta *document.Meta) report.Cell {
	var details []string
	if meta.Title != "" {
		details = append(details, shortName(meta.ID))
	}
	if file := meta.File; file != "" {
		if s.Provenance != nil {
			file = s.Provenance.Corpus.Inputs.Name(file)
		}
		details = append(details, file+":"+strconv.Itoa(meta.Line))
	}
	return report.Cell{Text: shortName(cmp.Or(meta.Title, meta.ID)), Link: meta.URL, Detail: strings.Join(details, " · ")}
}

func shareText(share float64) string { return strconv.FormatFloat(share, 'f', 2, 64) }

func useChart(title string, uses []Use) report.Bars {
	chart := report.Bars{Title: title}
	for _, use := range uses {
		text := fmt.Sprintf("%s in %s", shareText(use.Share), report.Count(use.Outputs))
		chart.Bars = append(chart.Bars, report.Bar{Label: shortName(use.Name), Value: use.Share, Text: text})
	}
	return chart
}

func (s *Summary) sourceSection() report.Section {
	section := report.Section{Title: "Sources"}
	if s.SourcesTotal == 0 {
		section.Blocks = []report.Block{report.Paragraph("No source was claimed.")}
		return section
	}
	table := report.Table{Headers: []string{"Source", "Publisher", "Licence", "Outputs", "Share", "Longest run"}, Numeric: 3}
	for _, source := range head(s.Sources, shownRows) {
		table.Rows = append(table.Rows, append([]report.Cell{
			s.sourceCell(&source.Meta), {Text: shortName(source.Publisher)}, {Text: shortName(cmp.Or(source.License, "none stated")), Detail: string(source.Tier)},
		}, report.Row(report.Count(source.Outputs), shareText(source.Share), report.Count(source.LongestRun))...))
	}
	const shownPublishers = 10
	publishers := head(s.Publishers, shownPublishers)
	section.Blocks = append([]report.Block{
		report.Note("A share is the fraction of an output credited to a source. Here shares are summed, so 1.00 is one whole output. " +
			"A document without a publisher goes by its author, its site or its id."),
		useChart("Licence tiers: share, and in how many outputs", s.Tiers),
		useChart(fmt.Sprintf("Publishers (%d of %s): share, and in how many outputs", len(publishers), report.Count(s.PublishersTotal)), publishers),
		report.Heading("Documents most drawn on"),
	}, tableOf(table, s.SourcesTotal)...)
	return section
}

func (s *Summary) exampleSection() report.Section {
	section := report.Section{Title: "Examples"}
	for i, example := range s.Examples {
		if i == 0 {
			section.Blocks = append(section.Blocks, report.Note("Matches of the sources most drawn on, then the longest of each kind that those lack. Marked words differ; personal data is masked."))
		}
		section.Blocks = append(section.Blocks, report.Comparison{
			Caption:   fmt.Sprintf("%s · %s words · confidence %.2f", VerdictName(example.Kind), report.Count(example.Words), example.Confidence),
			TextLabel: report.Cell{Text: "Output " + shortName(example.OutputID)}, Text: example.Text,
			SourceLabel: s.sourceCell(&example.Source), Source: example.SourceText,
		})
	}
	return section
}

func (s *Summary) personalSection() report.Section {
	section, data := report.Section{Title: "Personal data and secrets"}, s.PersonalData
	if data == nil {
		return section
	}
	table := report.Table{Headers: []string{"Kind", "Masked", "In the corpus", "First output", "Outputs"}, Numeric: 1}
	for _, item := range head(data.Items, shownRows) {
		table.Rows = append(table.Rows, []report.Cell{
			{Text: string(item.Kind)}, {Text: item.Masked, Code: true}, s.sourceCell(&item.Source),
			{Text: shortName(item.FirstOutput), Code: true}, {Text: report.Count(item.Outputs)},
		})
	}
	section.Blocks = append([]report.Block{
		report.Paragraph(fmt.Sprintf("Outputs with an email address, phone number, payment card or secret key "+
			"that is in the corpus and not in their prompt: %s of %s.", report.Count(data.Outputs), report.Count(s.Outputs.Traced))),
		report.Note("Names and street addresses are not looked for."),
	}, tableOf(table, data.Distinct)...)
	return section
}

func (s *Summary) contaminationSection() report.Section {
	section := report.Section{Title: "Contamination"}
	if s.Contamination == nil {
		return section
	}
	table := report.Table{Headers: []string{"Item", "Verdict", "Source", "Longest match"}, Numeric: 1}
	for _, item := range head(s.Contamination.Items, MaxListed) {
		table.Rows = append(table.Rows, []report.Cell{
			{Text: shortName(item.ID), Code: true}, {Text: VerdictName(item.Verdict)},
			{Text: shortName(item.Source), Link: item.URL}, {Text: report.Count(item.LongestMatch)},
		})
	}
	rule := report.Note(fmt.Sprintf("An item is in the corpus if a source is claimed for it, if the corpus holds %d of its words in a row, "+
		"or if it has %d words or more and the corpus holds it whole.", contaminatingRun, minWholeItem))
	if s.Overlap == nil {
		rule = "An item is in the corpus if its verdict is not none. This database cannot measure longest matches."
	}
	chart := report.Bars{Max: 1, Bars: []report.Bar{s.Contamination.InCorpus.Bar("in the corpus")}}
	section.Blocks = append([]report.Block{chart, rule}, tableOf(table, len(s.Contamination.Items))...)
	return section
}

func (s *Summary) payoutSection() report.Section {
	section := report.Section{Title: "Payout"}
	if s.Payout == nil {
		return section
	}
	table := report.Table{Headers: []string{"Publisher", "Outputs", "Share", "Amount"}, Numeric: 3}
	shown, rest := head(s.Payout.Payments, MaxListed), s.Payout.Pool
	for _, payment := range shown {
		table.Rows = append(table.Rows, report.Row(shortName(payment.Name), report.Count(payment.Outputs), shareText(payment.Share), payment.Amount.String()))
		rest -= payment.Amount
	}
	if others := len(s.Payout.Payments) - len(shown); others > 0 {
		table.Rows = append(table.Rows, report.Row(report.Count(others)+" more, listed in the JSON summary", "", "", rest.String()))
	} else if rest > 0 {
		table.Rows = append(table.Rows, report.Row("Unallocated", "", "", rest.String()))
	}
	table.Rows = append(table.Rows, report.Row("Total", "", "", s.Payout.Pool.String()))
	section.Blocks = []report.Block{
		report.Note("The pool is divided in proportion to share, whatever the licence. The cents left by rounding go to the largest remainders."), table,
	}
	return section
}
