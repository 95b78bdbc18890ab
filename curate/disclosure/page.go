package disclosure

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"

	"provd/document"
	"provd/index"
	"provd/license"
	"provd/report"
)

const (
	// shownLicenses fit a page; the JSON has them all.
	shownLicenses = 25
	// licenseWidth cuts a licence that is given as prose.
	licenseWidth = 100
	// maxYearBars is the most bars that are read at a glance.
	maxYearBars = 30
)

// Page lays the summary out as a report.
func (s *Summary) Page() report.Page {
	return report.Page{
		Title: "Summary of training content", NoClaims: true,
		Lead: "What this corpus holds, leaving out every document whose owner has opted out. Licences and dates are as the records state them.",
		Sections: []report.Section{
			{Title: "Size", Blocks: s.size()},
			{Title: "Dates", Blocks: s.dates()},
			{Title: "Licences", Blocks: s.licenses()},
			{Title: "Largest domains", Blocks: s.domains()},
			{Title: "Opt-outs honoured", Blocks: s.optOuts()},
		},
	}
}

func (s *Summary) size() []report.Block {
	return []report.Block{
		report.Figures{
			{Value: report.Count(s.Documents), Label: "documents"},
			{Value: report.Count(s.Words), Label: "words"},
			{Value: humanize.Bytes(uint64(s.TextBytes)), Label: "of text"},
			{Value: report.Count(s.Domains), Label: "domains"},
		},
		report.Facts{{Name: "Corpus fingerprint", Cell: report.Cell{Text: s.Fingerprint, Code: true}}},
		report.Note("Words are not a model's tokens. In scripts written without spaces, each character is a word. Shares are of the bytes of text."),
	}
}

func (s *Summary) dates() []report.Block {
	period := func(name string, p Period) report.Fact {
		if p.Documents == 0 {
			return report.Fact{Name: name, Cell: report.Cell{Text: "not recorded"}}
		}
		return report.Fact{Name: name, Cell: report.Cell{
			Text:   p.Earliest + " to " + p.Latest,
			Detail: fmt.Sprintf("known for %s of %s documents", report.Count(p.Documents), report.Count(s.Documents)),
		}}
	}
	blocks := []report.Block{report.Facts{period("Published", s.Published), period("Crawled", s.Crawled)}}
	if len(s.Years) == 0 {
		return blocks
	}
	bars := yearBars(s.Years, 1)
	for span := 10; len(bars) > maxYearBars; span *= 10 {
		bars = yearBars(s.Years, span)
	}
	return append(blocks, report.Bars{Title: "Documents by date of publication", Bars: bars})
}

// yearBars draws one bar for each span of years that has documents.
func yearBars(years []index.Group, span int) (bars []report.Bar) {
	for _, group := range years {
		year, _ := strconv.Atoi(group.Name) // stored dates start with a year
		label := group.Name
		if first := year - year%span; span > 1 {
			label = fmt.Sprintf("%d to %d", first, first+span-1)
		}
		if len(bars) == 0 || bars[len(bars)-1].Label != label {
			bars = append(bars, report.Bar{Label: label})
		}
		bar := &bars[len(bars)-1]
		bar.Value += float64(group.Documents)
		bar.Text = report.Count(int(bar.Value))
	}
	return bars
}

func (s *Summary) licenses() []report.Block {
	if s.Documents == 0 {
		return nil
	}
	blocks := []report.Block{
		s.table("Tier", s.Tiers, func(name string) report.Cell {
			return report.Cell{Text: name, Detail: license.Allows(document.Tier(name))}
		}),
		s.table("Licence", s.Licenses[:min(len(s.Licenses), shownLicenses)], func(name string) report.Cell {
			return report.Cell{Text: cmp.Or(report.Shorten(license.Name(name), licenseWidth), "not stated"), Link: license.URL(name)}
		}),
	}
	if len(s.Licenses) > shownLicenses {
		blocks = append(blocks, report.Note(fmt.Sprintf("These are the largest of %s licences. The JSON summary lists them all.", report.Count(len(s.Licenses)))))
	}
	return blocks
}

func (s *Summary) domains() []report.Block {
	if s.Domains == 0 {
		return []report.Block{report.Paragraph("No document has a URL.")}
	}
	var listed int64
	for _, domain := range s.TopDomains {
		listed += domain.TextBytes
	}
	return []report.Block{
		report.Paragraph(fmt.Sprintf("The top tenth of domains by content size: %s of %s, with %s of the text. Documents without a URL hold %s.",
			report.Count(len(s.TopDomains)), report.Count(s.Domains), s.share(listed), s.share(s.WithoutDomain.TextBytes))),
		s.table("Domain", s.TopDomains, func(name string) report.Cell { return report.Cell{Text: name} }),
	}
}

func (s *Summary) optOuts() []report.Block {
	return []report.Block{
		report.Figures{
			{Value: report.Count(s.OptOuts.Restricted), Label: "documents opted out", Detail: "kept only to catch copies"},
			{Value: report.Count(s.OptOuts.Domains), Label: "domains they come from"},
			{Value: report.Count(s.OptOuts.Forgotten), Label: "documents erased", Detail: "and blocked from coming back"},
		},
		report.Note("Neither kind is in the figures above, nor in any export made since the request."),
	}
}

func (s *Summary) table(heading string, groups []index.Group, name func(string) report.Cell) report.Table {
	table := report.Table{Headers: []string{heading, "Documents", "Words", "Text", "Share"}, Numeric: 4}
	for _, group := range groups {
		figures := report.Row(report.Count(group.Documents), report.Count(group.Words), humanize.Bytes(uint64(group.TextBytes)), s.share(group.TextBytes))
		table.Rows = append(table.Rows, append([]report.Cell{name(group.Name)}, figures...))
	}
	return table
}

func (s *Summary) share(textBytes int64) string {
	return report.Percent(float64(textBytes) / float64(max(1, s.TextBytes)))
}
