package summary

import (
	"cmp"
	"strings"

	"provd/report"
)

// Section says how to reproduce a report. That of a nil Provenance is empty.
func (p *Provenance) Section() report.Section {
	return p.SectionOn("The same version, database, inputs and settings give this report again, byte for byte.")
}

// SectionOn is Section on other terms, for figures that depend on more than files.
func (p *Provenance) SectionOn(terms string) report.Section {
	section := report.Section{Title: "Reproducing this report"}
	if p == nil {
		return section
	}
	facts := report.Facts{
		{Name: "provd", Cell: report.Cell{Text: p.Version}},
		{Name: "Settings", Cell: report.Cell{Text: strings.Join(p.Settings, " "), Code: true}},
	}
	if p.Corpus.Inputs != nil { // a database was used
		facts = append(facts, report.Facts{
			{Name: "Corpus", Cell: report.Cell{Text: report.Count(p.Corpus.Documents) + " documents, " + report.Count(p.Corpus.Words) + " words"}},
			{Name: "Corpus fingerprint", Cell: report.Cell{Text: p.Corpus.Fingerprint, Code: true}},
			{Name: "Embedding model", Cell: report.Cell{Text: cmp.Or(p.Corpus.Model, "none: similarity of meaning was not part of the evidence")}},
			{Name: "Its SHA-256", Cell: report.Cell{Text: p.Corpus.ModelSHA256, Code: true}},
		}...)
	}
	section.Blocks = []report.Block{report.Paragraph(terms), facts}
	table := report.Table{Headers: []string{"Role", "File", "SHA-256", "Bytes"}, Numeric: 1}
	table.Rows = p.Logs.appendRows(table.Rows, "log")
	table.Rows = p.Inputs.appendRows(table.Rows, "input")
	table.Rows = p.Control.appendRows(table.Rows, "control")
	table.Rows = p.Baseline.appendRows(table.Rows, "baseline")
	table.Rows = p.Corpus.Inputs.appendRows(table.Rows, "corpus")
	if len(table.Rows) > 0 {
		section.Blocks = append(section.Blocks, table)
	}
	return section
}

func (f *Files) appendRows(rows [][]report.Cell, role string) [][]report.Cell {
	if f == nil {
		return rows
	}
	for _, file := range f.Listed {
		rows = append(rows, []report.Cell{{Text: role}, {Text: file.Name, Code: true}, {Text: file.SHA256, Code: true}, {Text: report.Count(file.Size)}})
	}
	if f.Count > len(f.Listed) {
		all := report.Cell{Text: "all " + report.Count(f.Count) + " files", Detail: "their hashes, one a line"}
		rows = append(rows, []report.Cell{{Text: role}, all, {Text: f.SHA256, Code: true}, {}})
	}
	return rows
}
