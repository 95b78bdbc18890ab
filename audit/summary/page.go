package summary

import (
	"cmp"
	"fmt"
	"strings"

	"provd/attribution"
	"provd/report"
)

// shownRows keeps a table within a printed page, and the report small for any number of outputs.
const shownRows = 20

// Page lays the summary out as a report. Sections of the caller's own, such as
// those of a probe, come after the findings and before their provenance.
func (s *Summary) Page(extra ...report.Section) report.Page {
	sections := append(s.Sections(), extra...)
	return report.Page{Title: "Provenance audit", Lead: s.Headline(), Sections: append(sections, s.Provenance.Section())}
}

// Sections returns the findings alone, for a page that is put together elsewhere.
func (s *Summary) Sections() []report.Section {
	sections := []report.Section{s.verdictSection(), s.gateSection(), s.contaminationSection()}
	for i := range s.Groups {
		sections = append(sections, s.Groups[i].section())
	}
	return append(sections, s.sourceSection(), s.exampleSection(), s.overlapSection(), s.personalSection(), s.payoutSection())
}

// Headline is the main finding in a sentence.
func (s *Summary) Headline() string {
	rate, claim := s.Rates.Attributed, "outputs have a source"
	if s.Contamination != nil {
		rate, claim = s.Contamination.InCorpus, "items are in the corpus"
	}
	if s.Outputs.Traced == 0 {
		return "No output could be traced."
	}
	return fmt.Sprintf("%s of %s %s: %s (95%% interval %s).",
		report.Count(rate.Count), report.Count(s.Outputs.Traced), claim, report.Percent(rate.Rate), rate.Interval())
}

// Interval writes the confidence interval in per cent.
func (r Rate) Interval() string { return report.Percent(r.Low) + " to " + report.Percent(r.High) }

// Bar draws the rate with its interval.
func (r Rate) Bar(label string) report.Bar {
	return report.Bar{Label: label, Value: r.Rate, Low: r.Low, High: r.High, Text: report.Percent(r.Rate) + " (" + r.Interval() + ")"}
}

func (r Rate) cell() report.Cell {
	return report.Cell{Text: report.Percent(r.Rate), Detail: r.Interval()}
}

// VerdictName writes a verdict in plain words.
func VerdictName(verdict attribution.Kind) string {
	return strings.ReplaceAll(string(verdict), "_", "-")
}

func (s *Summary) verdictSection() report.Section {
	counts := s.Outputs
	chart := report.Bars{Title: "Verdicts, with 95% intervals", Max: 1}
	for _, rate := range s.Rates.ByVerdict() {
		bar := rate.Bar(VerdictName(rate.Verdict) + " · " + report.Count(rate.Count))
		bar.Muted = rate.Verdict == attribution.Common || rate.Verdict == attribution.None
		chart.Bars = append(chart.Bars, bar)
	}
	blocks := []report.Block{
		report.Figures{
			{Value: report.Count(counts.Read), Label: "outputs read", Detail: report.Count(counts.Traced) + " traced"},
			{Value: report.Count(counts.Empty), Label: "empty", Detail: "not in the rates"},
			{Value: report.Count(counts.Rejected), Label: "rejected", Detail: "not in the rates"},
			{Value: report.Count(counts.Repeated), Label: "repeated", Detail: "counted each time"},
			{Value: report.Percent(s.Coverage), Label: "mean coverage", Detail: "of an output's text"},
		},
		chart,
		report.Note(fmt.Sprintf("The first three verdicts claim a source; common text matches only boilerplate or stock text. "+
			"Text from the prompt is never credited. The intervals take the conversation as the unit (%s in all), "+
			"and allow for sampling only, not for wrong verdicts.", report.Count(counts.Conversations))),
	}
	return report.Section{Title: "Verdicts", Blocks: append(blocks, s.controlBlocks()...)}
}

func (s *Summary) controlBlocks() []report.Block {
	if s.Control == nil {
		return []report.Block{report.Note("The rate of false claims was not measured: provd audit --control takes texts known to have no source.")}
	}
	control := s.Control.FalseClaims.Bar("control texts")
	control.Muted = true
	return []report.Block{
		report.Heading("False claims"),
		report.Paragraph(fmt.Sprintf("With the same settings, a source was claimed for %s of %s texts known to have none.",
			report.Count(s.Control.FalseClaims.Count), report.Count(s.Control.Outputs.Traced))),
		report.Bars{Bars: []report.Bar{s.Rates.Attributed.Bar("audited outputs"), control}},
	}
}

func (s *Summary) gateSection() report.Section {
	table := report.Table{Headers: []string{"Subject", "Outcome", "Outputs", "Rate", "Limit"}, Numeric: 3}
	for _, gate := range s.Gates {
		outcome := "passed"
		if gate.Failed {
			outcome = "FAILED"
		}
		table.Rows = append(table.Rows, report.Row(gate.Subject, outcome, report.Count(gate.Outputs), report.Percent(gate.Rate), report.Percent(gate.Limit)))
	}
	return report.Section{Title: "Release gates", Blocks: tableOf(table, len(s.Gates))}
}

// tableOf returns a table that shows some of total rows, and says so. It returns nothing for no rows.
func tableOf(table report.Table, total int) []report.Block {
	switch {
	case total == 0:
		return nil
	case total > len(table.Rows):
		return []report.Block{table, report.Note(fmt.Sprintf("The first %s of %s are shown.", report.Count(len(table.Rows)), report.Count(total)))}
	}
	return []report.Block{table}
}

// maxNameLength keeps a runaway title or id from taking over the page.
const maxNameLength = 120

func shortName(name string) string { return report.Shorten(name, maxNameLength) }

// Label is the group's name, or a word for the lack of one.
func (g *Group) Label() string { return shortName(cmp.Or(g.Name, "(no value)")) }

func (g *Grouping) section() report.Section {
	chart := report.Bars{Title: "Outputs with a source, with 95% intervals"}
	table := report.Table{Headers: []string{g.Field, "Outputs", "Verbatim", "Near-verbatim", "Paraphrase", "Common", "Mean coverage"}, Numeric: 6}
	var names []string
	var overlaps []*Overlap
	for _, group := range head(g.Groups, shownRows) {
		rates := &group.Rates
		chart.Bars = append(chart.Bars, rates.Attributed.Bar(group.Label()))
		table.Rows = append(table.Rows, append(report.Row(group.Label(), report.Count(group.Outputs)),
			rates.Verbatim.cell(), rates.NearVerbatim.cell(), rates.Paraphrase.cell(), rates.Common.cell(), report.Cell{Text: report.Percent(group.Coverage)}))
		if group.Overlap != nil {
			names, overlaps = append(names, group.Label()), append(overlaps, group.Overlap)
		}
	}
	blocks := append([]report.Block{chart}, tableOf(table, len(g.Groups))...)
	if len(overlaps) > 1 {
		const shownCurves = 4
		blocks = append(blocks, noveltyChart("Novel n-grams in the largest groups", head(names, shownCurves), head(overlaps, shownCurves)), overlapTable(names, overlaps))
	}
	return report.Section{Title: "By " + g.Field, Blocks: blocks}
}
