package report

import (
	"net/url"
	"strings"
)

// Block is one element of a section: Heading, Paragraph, Note, Figures, Facts,
// Table, Marked, Comparison, Bars, Columns or Lines.
type Block interface {
	// view names the block's template and gives it its data.
	view() (string, any)
}

// Heading divides a section.
type Heading string

// Paragraph is running text.
type Paragraph string

// Note is small print: how a figure is defined, or why it is missing.
type Note string

// Figures is a row of headline numbers.
type Figures []Figure

// Figure is one headline number.
type Figure struct{ Value, Label, Detail string }

// Facts is a list of named values.
type Facts []Fact

// Fact is one named value. One without text is left out.
type Fact struct {
	Name string
	Cell
}

// Table is rows under headers.
type Table struct {
	Headers []string
	// Numeric is how many of the last columns hold numbers, and align right.
	Numeric int
	Rows    [][]Cell
}

// Cell is a short text, as in a table.
type Cell struct {
	Text string
	// Link makes the text a link, if SafeURL allows it.
	Link string
	// Detail is a second, smaller line.
	Detail string
	// Code sets hashes, paths and ids in fixed width.
	Code bool
}

// Row makes plain cells.
func Row(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

// Marked is a text with some stretches highlighted.
type Marked []Piece

// Piece is a stretch of a text.
type Piece struct {
	Text   string
	Marked bool
	// Label follows a marked piece as a superscript, such as a source's number.
	Label string
}

// SafeURL returns an absolute http or https address as it is, and "" for anything else.
func SafeURL(address string) string {
	address = strings.TrimSpace(address)
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return address
}

func (b Heading) view() (string, any)   { return "heading", b }
func (b Paragraph) view() (string, any) { return "paragraph", b }
func (b Note) view() (string, any)      { return "note", b }
func (b Figures) view() (string, any)   { return "figures", b }
func (b Facts) view() (string, any)     { return "facts", b }
func (b Marked) view() (string, any)    { return "marked", b }

func (b Table) view() (string, any) {
	return "table", struct {
		Table
		FirstNumeric int
	}{b, len(b.Headers) - b.Numeric}
}
