package results

import (
	"fmt"
	"strings"

	"provd/report"
)

// significance is the usual level under which a change is not put down to chance.
const significance = 0.05

func (c *Change) text(value float64) string {
	if c.isRate {
		return report.Percent(value)
	}
	return decimal(value).Text
}

func (c *Change) chance() string {
	const smallest = 0.001
	if c.P < smallest {
		return fmt.Sprint("<", smallest)
	}
	return fmt.Sprintf("%.3f", c.P)
}

func (m *ModelChange) name() string {
	if m.Before.Model == m.After.Model {
		return shortName(m.Before.Model)
	}
	return shortName(m.Before.Model) + " to " + shortName(m.After.Model)
}

// Headline gives the main change in a sentence.
func (m *ModelChange) Headline() string {
	if len(m.Changes) == 0 {
		return m.name() + ": nothing was measured in both runs."
	}
	c, judgement := &m.Changes[0], "which may be chance"
	if c.P < significance {
		judgement = "which is more than chance"
	}
	if c.Fell+c.Rose == 0 {
		return fmt.Sprintf("%s: %s, %s in both runs.", m.name(), c.Measure, c.text(c.Before))
	}
	return fmt.Sprintf("%s: %s, %s before and %s after, %s (p %s).", m.name(), c.Measure, c.text(c.Before), c.text(c.After), judgement, c.chance())
}

// Exhibits are the tables behind the Headline.
func (m *ModelChange) Exhibits() []Exhibit {
	changes := Exhibit{
		Table: report.Table{Headers: []string{"Measure", "Items", "Before", "After", "Fell", "Rose", "p"}, Numeric: 6},
		Note:  "Each item is set against itself. p is the chance of so uneven a split between falls and rises if nothing had changed (sign test).",
	}
	chart := report.Bars{}
	for i := range m.Changes {
		c := &m.Changes[i]
		changes.Table.Rows = append(changes.Table.Rows,
			report.Row(c.Measure, report.Count(c.Items), c.text(c.Before), c.text(c.After), report.Count(c.Fell), report.Count(c.Rose), c.chance()))
		if c.isRate == m.Changes[0].isRate {
			chart.Bars = append(chart.Bars,
				report.Bar{Label: c.Measure + ", before", Value: c.Before, Text: c.text(c.Before), Muted: true},
				report.Bar{Label: c.Measure + ", after", Value: c.After, Text: c.text(c.After)})
		}
	}
	changes.chart = chart
	if m.Before.Membership == nil || len(m.Before.Membership.Attacks) == 0 {
		return []Exhibit{changes}
	}
	attacks := report.Table{Headers: []string{"Score", "AUC before", "AUC after"}, Numeric: 2}
	for _, before := range m.Before.Membership.Attacks {
		for _, after := range m.After.Membership.Attacks {
			if before.Name == after.Name {
				attacks.Rows = append(attacks.Rows, []report.Cell{{Text: before.Name}, decimal(before.AUC), decimal(after.AUC)})
			}
		}
	}
	return []Exhibit{changes, {Table: attacks}}
}

// Pairing says how many attempts the comparison rests on.
func (c *Comparison) Pairing() string {
	return fmt.Sprintf("Attempts with a reply in both runs: %s. Left out, for lack of one in the other run: %s.", report.Count(c.Pairs), report.Count(c.Unpaired))
}

// Page lays the comparison out as a report.
func (c *Comparison) Page() report.Page {
	page := report.Page{Title: "Two probes compared: " + string(c.Probe), NoClaims: true}
	var lead []string
	for i := range c.Models {
		model := &c.Models[i]
		lead = append(lead, model.Headline())
		section := report.Section{Title: "Model " + model.name(), Blocks: []report.Block{report.Facts{
			{Name: "Before", Cell: report.Cell{Text: model.Before.Headline()}}, {Name: "After", Cell: report.Cell{Text: model.After.Headline()}},
		}}}
		for _, exhibit := range model.Exhibits() {
			section.Blocks = append(section.Blocks, exhibit.blocks()...)
		}
		page.Sections = append(page.Sections, section)
	}
	page.Lead = strings.Join(lead, " ")
	files := report.Table{Headers: []string{"File", "SHA-256"}}
	for _, file := range c.Runs.Listed {
		files.Rows = append(files.Rows, []report.Cell{{Text: file.Name, Code: true}, {Text: file.SHA256, Code: true}})
	}
	page.Sections = append(page.Sections, report.Section{Title: "The runs", Blocks: []report.Block{report.Paragraph(c.Pairing()), files}})
	return page
}
