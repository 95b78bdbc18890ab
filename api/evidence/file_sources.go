package evidence

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"provd/cite"
	"provd/document"
	"provd/license"
	"provd/report"
)

func (f *File) sources() (blocks []report.Block) {
	for i := range f.Sources {
		source := &f.Sources[i]
		blocks = append(blocks, report.Heading(f.label(i)), report.Facts{
			fact("Publisher", source.Publisher), fact("Author", source.Author), fact("Published", source.Date),
			{Name: "Address", Cell: report.Cell{Text: source.URL, Link: source.URL}},
			{Name: "Id", Cell: report.Cell{Text: withoutFolder(source.ID), Code: true}},
			{Name: "Licence", Cell: report.Cell{Text: source.LicenseName, Link: source.LicenseURL, Detail: source.Allows}},
			fact("Share", report.Percent(source.Share)+" of the output"),
			{Name: "Confidence", Cell: report.Cell{Text: confidence(source.Confidence), Detail: source.Why}},
		})
		blocks = append(blocks, copies(source)...)
	}
	if len(blocks) > 0 {
		blocks = append(blocks, report.Note("Confidence estimates the probability that the output derives from the source. "+
			"Titles, dates and licences are as the corpus records them."))
	}
	return blocks
}

// withoutFolder keeps the sender's folders out of the file: a loose file's id is its path.
func withoutFolder(id string) string {
	if filepath.IsAbs(id) {
		return filepath.Base(id)
	}
	return id
}

func (f *File) label(source int) string {
	return fmt.Sprintf("%d. %s", source+1, f.Sources[source].Name)
}

func copies(source *Source) []report.Block {
	if source.CopiesTotal == 0 {
		return nil
	}
	lead := "The same wording is in " + counted(source.CopiesTotal, "other document") + "."
	if source.OriginUncertain {
		lead += " Which came first cannot be told."
	}
	table := report.Table{Headers: []string{"Document", "Publisher", "Published", "Licence"}}
	for _, other := range source.Copies {
		name := report.Cell{Text: cite.Title(&document.Meta{Title: other.Title, URL: other.URL, ID: other.ID}), Link: other.URL, Detail: other.URL}
		table.Rows = append(table.Rows, append([]report.Cell{name},
			report.Row(other.Publisher, other.Date, cmp.Or(license.Name(other.License), noLicense))...))
	}
	return []report.Block{report.Paragraph(lead), table}
}

func (f *File) passages() (blocks []report.Block) {
	if len(f.Sources) == 0 {
		return nil
	}
	blocks = append(blocks, report.Note("Marked words differ between the two sides; capitals and punctuation do not count. "+
		"Personal data in a source is masked with •."))
	for _, piece := range f.Pieces {
		passage := piece.Passage
		if passage == nil {
			continue
		}
		caption := counted(passage.Words, "word") + ", " + Manner(passage.Kind)
		if passage.Quoted {
			caption += "; the source itself quotes them"
		}
		blocks = append(blocks, report.Comparison{
			Caption: caption, Text: joined(passage.Output), Source: joined(passage.Original), Unmarked: passage.Withheld != "",
			TextLabel:   report.Cell{Text: "The output"},
			SourceLabel: report.Cell{Text: f.label(passage.Source), Link: f.Sources[passage.Source].URL, Detail: passage.Withheld},
		})
	}
	return blocks
}

func joined(runs []Run) string {
	var text strings.Builder
	for _, run := range runs {
		text.WriteString(run.Text)
	}
	return text.String()
}
