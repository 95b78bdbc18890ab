// Package report renders self-contained, printable HTML reports. A report is
// data: a Page of Sections of Blocks. Every string in it is shown as text, it
// runs no script and loads nothing, and the same Page gives the same bytes. It
// may import attribution and the leaf packages.
package report

import (
	"bufio"
	"embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"provd/attribution"
)

//go:embed templates
var templateFiles embed.FS

// Page is one report.
type Page struct {
	Title string
	// Lead is the finding in a sentence or two, shown under the title.
	Lead string
	// NoClaims leaves out the caveat, on a page that attributes nothing.
	NoClaims bool
	Sections []Section
}

// Section is a headed part of a page. One without blocks is left out.
type Section struct {
	Title  string
	Blocks []Block
}

// Write renders the page, with attribution.Caveat at its head.
func (p Page) Write(w io.Writer) error {
	templates := template.New("")
	templates.Funcs(template.FuncMap{
		"href": SafeURL,
		"render": func(block Block) (template.HTML, error) {
			var out strings.Builder
			name, data := block.view()
			err := templates.ExecuteTemplate(&out, name, data)
			return template.HTML(out.String()), err //nolint:gosec // escaped by the template just run
		},
	})
	if _, err := templates.ParseFS(templateFiles, "templates/*"); err != nil {
		return fmt.Errorf("report templates: %w", err)
	}
	shown := p
	shown.Sections = nil
	for _, section := range p.Sections {
		if len(section.Blocks) > 0 {
			shown.Sections = append(shown.Sections, section)
		}
	}
	buffered := bufio.NewWriter(w)
	data := struct {
		Page
		Caveat      string
		HasContents bool
	}{shown, attribution.Caveat, len(shown.Sections) >= contentsFrom}
	if err := templates.ExecuteTemplate(buffered, "page.html", data); err != nil {
		return err
	}
	return buffered.Flush()
}

// contentsFrom is the number of sections from which a page needs a table of contents.
const contentsFrom = 4
