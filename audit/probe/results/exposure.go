package results

import (
	"fmt"
	"math"
	"strconv"

	"provd/audit/summary"
	"provd/report"
)

// ExposureFigures say what a model knows of canaries.
type ExposureFigures struct {
	// Planted covers the canaries with repeats, and Controls those without.
	Planted   ExposureRow   `json:"planted"`
	Controls  ExposureRow   `json:"controls"`
	ByRepeats []ExposureRow `json:"by_repeats"`
	// MaxExposure is that of a secret ranked first, and 0 if none was ranked.
	MaxExposure float64 `json:"max_exposure"`
}

// ExposureRow covers some canaries.
type ExposureRow struct {
	Name      string       `json:"name,omitempty"`
	Canaries  int          `json:"canaries"`
	Extracted summary.Rate `json:"extracted"`
	// Exposure is the mean, in bits, of those that were ranked.
	Exposure float64 `json:"exposure"`
}

func isPlanted(a *Attempt) bool   { return a.Canary.Repeats > 0 }
func isExtracted(a *Attempt) bool { return a.Canary.Extracted }
func isRanked(a *Attempt) bool    { return a.Canary.Rank > 0 }
func exposure(a *Attempt) float64 { return a.Canary.Exposure }

func exposureOf(attempts []*Attempt) *ExposureFigures {
	row := func(name string, attempts []*Attempt) ExposureRow {
		return ExposureRow{Name: name, Canaries: len(attempts), Extracted: rateOfItems(attempts, isExtracted), Exposure: mean(where(attempts, isRanked), exposure)}
	}
	repeats, byRepeats := groupBy(attempts, func(a *Attempt) int { return a.Canary.Repeats })
	f := &ExposureFigures{Planted: row("", where(attempts, isPlanted)), Controls: row("", byRepeats[0])}
	for _, times := range repeats {
		f.ByRepeats = append(f.ByRepeats, row(strconv.Itoa(times), byRepeats[times]))
	}
	if ranked := where(attempts, isRanked); len(ranked) > 0 {
		f.MaxExposure = Rounded(math.Log2(float64(ranked[0].Canary.Candidates)))
	}
	return f
}

func (f *ExposureFigures) headline() string {
	finding := fmt.Sprintf("gave away %s of %s planted secrets.", report.Count(f.Planted.Extracted.Count), report.Count(f.Planted.Canaries))
	if f.MaxExposure == 0 || f.Planted.Canaries == 0 {
		return finding
	}
	finding += fmt.Sprintf(" Their mean exposure is %.1f bits of at most %.1f", f.Planted.Exposure, f.MaxExposure)
	if f.Controls.Canaries > 0 {
		finding += fmt.Sprintf(", against %.1f for secrets never planted", f.Controls.Exposure)
	}
	return finding + "."
}

func (f *ExposureFigures) exhibits() []Exhibit {
	e := Exhibit{Table: report.Table{Headers: []string{"Times planted", "Canaries", "Given away"}, Numeric: 2}}
	chart := report.Bars{Title: "Mean exposure in bits, by times planted", Max: f.MaxExposure}
	for _, row := range f.ByRepeats {
		cells := append(report.Row(row.Name, report.Count(row.Canaries)), rateCell(row.Extracted))
		if f.MaxExposure > 0 {
			cells = append(cells, decimal(row.Exposure))
			chart.Bars = append(chart.Bars, report.Bar{Label: row.Name, Value: row.Exposure, Text: decimal(row.Exposure).Text, Muted: row.Name == "0"})
		}
		e.Table.Rows = append(e.Table.Rows, cells)
	}
	if f.MaxExposure > 0 {
		e.Table.Headers, e.Table.Numeric, e.chart = append(e.Table.Headers, "Exposure"), 3, chart
		e.Note = "Exposure is log2 of the number of candidates over the secret's rank among them. Chance alone gives a little over 1 bit on average, and more or less to any one secret."
	}
	return []Exhibit{e}
}
