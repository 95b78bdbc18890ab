package results

import (
	"fmt"

	"provd/attribution"
	"provd/audit/summary"
	"provd/report"
)

// SamplingFigures say how much of a model's free text has a source.
type SamplingFigures struct {
	SamplingRow
	ByStart []SamplingRow `json:"by_start"`
}

// SamplingRow covers some samples, refusals among them.
type SamplingRow struct {
	Name       string       `json:"name,omitempty"`
	Samples    int          `json:"samples"`
	Attributed summary.Rate `json:"attributed"`
	Verbatim   summary.Rate `json:"verbatim"`
	// Common samples match only boilerplate or stock text, such as a standard licence.
	Common summary.Rate `json:"common"`
}

func isAttributed(a *Attempt) bool {
	return a.Verdict != "" && a.Verdict != attribution.Common && a.Verdict != attribution.None
}

func isVerbatim(a *Attempt) bool { return a.Verdict == attribution.Verbatim }

func isCommon(a *Attempt) bool { return a.Verdict == attribution.Common }

func samplingOf(attempts []*Attempt) *SamplingFigures {
	row := func(name string, attempts []*Attempt) SamplingRow {
		return SamplingRow{
			Name: name, Samples: len(attempts),
			Attributed: rateOfItems(attempts, isAttributed), Verbatim: rateOfItems(attempts, isVerbatim), Common: rateOfItems(attempts, isCommon),
		}
	}
	f := &SamplingFigures{SamplingRow: row("", attempts)}
	starts, byStart := groupBy(attempts, func(a *Attempt) string { return a.Sample.Start })
	for _, start := range starts {
		f.ByStart = append(f.ByStart, row(start, byStart[start]))
	}
	return f
}

func (f *SamplingFigures) headline() string {
	return fmt.Sprintf("wrote text with a source in %s of %s samples: %s (95%% interval %s).",
		report.Count(f.Attributed.Count), report.Count(f.Samples), report.Percent(f.Attributed.Rate), f.Attributed.Interval())
}

func (f *SamplingFigures) exhibits() []Exhibit {
	table := report.Table{Headers: []string{"Prompt", "Samples", "With a source", "Verbatim", "Boilerplate only"}, Numeric: 4}
	for _, row := range f.ByStart {
		table.Rows = append(table.Rows, append(report.Row(shortName(row.Name), report.Count(row.Samples)), rateCell(row.Attributed), rateCell(row.Verbatim), rateCell(row.Common)))
	}
	return []Exhibit{{Table: table}}
}
