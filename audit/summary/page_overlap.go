package summary

import (
	"fmt"
	"math"
	"strconv"

	"provd/report"
)

func (s *Summary) overlapSection() report.Section {
	section := report.Section{Title: "Novelty and copying"}
	if s.Overlap == nil {
		section.Blocks = []report.Block{report.Paragraph("Novelty, longest matches and occurrence counts were not measured: " +
			"they need the suffix array of a local database.")}
		return section
	}
	names, overlaps := []string{"outputs"}, []*Overlap{s.Overlap}
	if s.Baseline != nil {
		names, overlaps = append(names, "baseline"), append(overlaps, s.Baseline)
	}
	section.Blocks = []report.Block{
		noveltyChart("Novel n-grams: those that the corpus does not hold", names, overlaps),
		noveltyTable(names, overlaps),
		longestChart(names, overlaps),
		overlapTable(names, overlaps),
		report.Note(fmt.Sprintf("These figures count every exact match of normalised words, also with boilerplate and with text from the prompt. "+
			"In scripts without spaces a word is one character. The run is attributed to a source in %s of the outputs with 50 words or more, "+
			"and in %s of those with 100 or more.", report.Count(s.Overlap.LongRuns[0].Attributed), report.Count(s.Overlap.LongRuns[1].Attributed))),
	}
	section.Blocks = append(section.Blocks, s.Overlap.occurrenceBlocks()...)
	return section
}

// plot has one series for each overlap, and one label for each of its items.
func plot[T any](names []string, overlaps []*Overlap, items func(*Overlap) []T, point func(*Overlap, T) (string, float64)) report.Plot {
	p := report.Plot{Percent: true}
	for i, overlap := range overlaps {
		series := report.Series{Name: names[i]}
		p.Labels = nil
		for _, item := range items(overlap) {
			label, value := point(overlap, item)
			p.Labels, series.Values = append(p.Labels, label), append(series.Values, value)
		}
		p.Series = append(p.Series, series)
	}
	return p
}

func noveltyChart(title string, names []string, overlaps []*Overlap) report.Lines {
	p := plot(names, overlaps, func(o *Overlap) []Novelty { return o.Novelty }, func(_ *Overlap, n Novelty) (string, float64) {
		if n.Grams == 0 {
			return strconv.Itoa(n.N), math.NaN()
		}
		return strconv.Itoa(n.N), n.Rate
	})
	p.Title, p.Axis = title, "n, in words"
	return report.Lines(p)
}

func longestChart(names []string, overlaps []*Overlap) report.Columns {
	p := plot(names, overlaps, func(o *Overlap) []Bucket { return o.LongestMatches }, func(o *Overlap, b Bucket) (string, float64) {
		return b.Label(), fraction(b.Texts, o.Texts)
	})
	p.Title, p.Axis = "Texts by their longest match with the corpus", "words in a row"
	return report.Columns(p)
}

func noveltyTable(names []string, overlaps []*Overlap) report.Table {
	table := report.Table{Headers: []string{"n"}, Numeric: MaxNovelGram}
	for n := range MaxNovelGram {
		table.Headers = append(table.Headers, strconv.Itoa(n+1))
	}
	for i, overlap := range overlaps {
		row := report.Row(names[i])
		for _, novelty := range overlap.Novelty {
			cell := report.Cell{Text: report.Percent(novelty.Rate)}
			if novelty.Grams == 0 {
				cell.Text = "–"
			}
			row = append(row, cell)
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func overlapTable(names []string, overlaps []*Overlap) report.Table {
	table := report.Table{Headers: []string{"", "Texts", "With a run of 50 words or more", "Of 100 or more", "Longest run"}, Numeric: 4}
	for i, overlap := range overlaps {
		row := report.Row(names[i], report.Count(overlap.Texts))
		for _, runs := range overlap.LongRuns {
			row = append(row, report.Cell{Text: report.Count(runs.Texts) + " (" + report.Percent(fraction(runs.Texts, overlap.Texts)) + ")"})
		}
		table.Rows = append(table.Rows, append(row, report.Cell{Text: report.Count(overlap.Longest)}))
	}
	return table
}

func (o *Overlap) occurrenceBlocks() []report.Block {
	chart, copied := report.Bars{Title: "Copied passages, by how often the corpus holds them"}, 0
	for _, bucket := range o.ByOccurrences {
		bar := report.Bar{Label: bucket.Label() + " ×", Value: float64(bucket.Texts), Text: "0"}
		if copied += bucket.Texts; bucket.Texts > 0 {
			bar.Text = fmt.Sprintf("%s, of %.0f words on average", report.Count(bucket.Texts), bucket.MeanWords)
		}
		chart.Bars = append(chart.Bars, bar)
	}
	if copied == 0 {
		return nil
	}
	return []report.Block{chart, report.Note(fmt.Sprintf("A copied passage is an output's longest match, if it is attributed and has %d words or more. "+
		"Most passages of a corpus occur once, so these counts are not the chance that a passage is copied.", minPassage))}
}
