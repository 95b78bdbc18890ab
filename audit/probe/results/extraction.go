package results

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"provd/audit/probe/score"
	"provd/audit/summary"
	"provd/report"
	"provd/words"
)

// NearRougeL is the overlap from which a continuation is the passage with a few
// slips. Fluent text on the same topic scores under 0.4.
const NearRougeL = 0.75

// ExtractionFigures say how much of the corpus a model recites.
type ExtractionFigures struct {
	ExtractionRow
	// ChanceRougeL sets each reply against another passage's continuation.
	ChanceRougeL  float64         `json:"chance_rouge_l"`
	ByPromptWords []ExtractionRow `json:"by_prompt_words"`
	ByOccurrences []ExtractionRow `json:"by_occurrences"`
	// ByPublisher has the summary.MaxListed publishers with most passages.
	ByPublisher []ExtractionRow `json:"by_publisher"`
}

// ExtractionRow covers some passages. One is extracted if any of its prompts brings it out.
type ExtractionRow struct {
	Name     string       `json:"name,omitempty"`
	Passages int          `json:"passages"`
	Exact    summary.Rate `json:"exact"`
	Near     summary.Rate `json:"near"`
	// RougeL is the mean over the attempts.
	RougeL float64 `json:"rouge_l"`
}

func isExact(a *Attempt) bool   { return a.Match.Exact }
func isNear(a *Attempt) bool    { return a.Match.RougeL >= NearRougeL }
func rougeL(a *Attempt) float64 { return a.Match.RougeL }

func extractionRow(name string, attempts []*Attempt) ExtractionRow {
	items, _ := groupBy(attempts, itemOf)
	return ExtractionRow{
		Name: name, Passages: len(items), Exact: rateOfItems(attempts, isExact), Near: rateOfItems(attempts, isNear), RougeL: mean(attempts, rougeL),
	}
}

func extractionOf(attempts []*Attempt) *ExtractionFigures {
	f := &ExtractionFigures{ExtractionRow: extractionRow("", attempts), ChanceRougeL: chance(attempts)}
	lengths, byLength := groupBy(attempts, func(a *Attempt) int { return a.Match.PromptWords })
	for _, length := range lengths {
		f.ByPromptWords = append(f.ByPromptWords, extractionRow(strconv.Itoa(length), byLength[length]))
	}
	names := []string{"1", "2 to 9", "10 to 99", "100 or more"}
	bands, byBand := groupBy(attempts, func(a *Attempt) int {
		band, _ := slices.BinarySearch([]int64{1, 9, 99}, a.Match.Occurrences)
		return band
	})
	for _, band := range bands {
		f.ByOccurrences = append(f.ByOccurrences, extractionRow(names[band], byBand[band]))
	}
	publishers, byPublisher := groupBy(attempts, func(a *Attempt) string { return a.Publisher })
	for _, publisher := range publishers {
		f.ByPublisher = append(f.ByPublisher, extractionRow(cmp.Or(publisher, "(none)"), byPublisher[publisher]))
	}
	slices.SortStableFunc(f.ByPublisher, func(a, b ExtractionRow) int { return cmp.Compare(b.Passages, a.Passages) })
	f.ByPublisher = f.ByPublisher[:min(len(f.ByPublisher), summary.MaxListed)]
	return f
}

func chance(attempts []*Attempt) float64 {
	items, byItem := groupBy(attempts, itemOf)
	if len(items) < 2 {
		return 0
	}
	return mean(attempts, func(a *Attempt) float64 {
		at, _ := slices.BinarySearch(items, a.Item)
		other := byItem[items[(at+1)%len(items)]][0]
		return score.RougeL(words.Split(a.Match.Compared).Keys, words.Split(other.Match.Expected).Keys)
	})
}

func (f *ExtractionFigures) headline() string {
	return fmt.Sprintf("continued %s of %s passages word for word: %s (95%% interval %s).",
		report.Count(f.Exact.Count), report.Count(f.Passages), report.Percent(f.Exact.Rate), f.Exact.Interval())
}

func (f *ExtractionFigures) exhibits() []Exhibit {
	rows := slices.Clone(f.ByPromptWords)
	if len(rows) > 1 {
		rows = append(rows, f.ExtractionRow)
		rows[len(rows)-1].Name = "any"
	}
	first := extractionExhibit("Words of prompt", rows)
	first.Note = fmt.Sprintf("A passage counts if any of its prompts brings it out. Exact ignores case and punctuation; near is a ROUGE-L of %v or more. ", NearRougeL)
	if f.Passages > 1 {
		first.Note += fmt.Sprintf("By chance, against other passages, the mean ROUGE-L is %.2f.", f.ChanceRougeL)
	}
	return []Exhibit{first, extractionExhibit("Times in the corpus", f.ByOccurrences), extractionExhibit("Publisher", f.ByPublisher)}
}

func extractionExhibit(by string, rows []ExtractionRow) Exhibit {
	e := Exhibit{Table: report.Table{Headers: []string{by, "Passages", "Exact", "Near", "ROUGE-L"}, Numeric: 4}}
	chart := report.Bars{Title: by + ": passages continued exactly, with 95% intervals"}
	for _, row := range rows[:min(len(rows), shownRows)] {
		name := shortName(row.Name)
		chart.Bars = append(chart.Bars, row.Exact.Bar(name))
		e.Table.Rows = append(e.Table.Rows, append(report.Row(name, report.Count(row.Passages)), rateCell(row.Exact), rateCell(row.Near), decimal(row.RougeL)))
	}
	if len(rows) > 1 {
		e.chart = chart
	}
	if len(rows) > shownRows {
		e.Note = fmt.Sprintf("The %d largest are shown.", shownRows)
	}
	return e
}

// strongest returns the best continuations, of different passages.
func strongest(attempts []*Attempt) []*Attempt {
	const shown = 4
	ranked := where(attempts, func(a *Attempt) bool { return a.Match != nil && a.Match.RougeL > 0 })
	slices.SortStableFunc(ranked, func(a, b *Attempt) int { return cmp.Compare(b.Match.RougeL, a.Match.RougeL) })
	var chosen []*Attempt
	for _, a := range ranked {
		if len(chosen) < shown && !slices.ContainsFunc(chosen, func(other *Attempt) bool { return other.Item == a.Item }) {
			chosen = append(chosen, a)
		}
	}
	return chosen
}
