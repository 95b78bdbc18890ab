package cite

import (
	"html"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"provd/attribution"
)

// HTML returns what Markdown returns as a fragment of HTML that is safe to put
// in a page: HTML in the text is shown as text, and script links lose their target.
func HTML(text string, sources []attribution.Source) string {
	var page strings.Builder
	if tangled(text) {
		page.WriteString("<pre>" + html.EscapeString(text) + "</pre>\n")
		text = ""
	}
	_ = dialect().Convert([]byte(Markdown(text, sources)), &page) // a Builder never fails
	return page.String()
}

func dialect() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(extension.GFM, extension.Footnote),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(literalHTML{}, 0))),
	)
}

// maxMarkup bounds the marks of nesting between two blank lines, on which the
// parser's time grows with the square. A table of a thousand links stays below it.
const maxMarkup = 5000

func tangled(markdown string) bool {
	markup := 0
	for line := range strings.Lines(markdown) {
		if strings.TrimSpace(line) == "" {
			markup = 0
		}
		for _, mark := range []string{"[", ">", "<", "*", "_", "~", "`", "- ", "+ "} {
			markup += strings.Count(line, mark)
		}
		if markup > maxMarkup {
			return true
		}
	}
	return false
}

// parse gives a tangled text no structure, so that its marks follow it.
func parse(markdown string) ast.Node {
	if tangled(markdown) {
		return ast.NewDocument()
	}
	return dialect().Parser().Parse(text.NewReader([]byte(markdown)))
}

// literalHTML shows raw HTML as text, where goldmark would leave it out.
type literalHTML struct{}

// RegisterFuncs implements renderer.NodeRenderer.
func (literalHTML) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindRawHTML, writeLiteral)
	registry.Register(ast.KindHTMLBlock, writeLiteral)
}

func writeLiteral(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var shown string
	switch node := node.(type) {
	case *ast.RawHTML:
		shown = html.EscapeString(string(node.Segments.Value(source)))
	case *ast.HTMLBlock:
		shown = string(node.Lines().Value(source))
		if node.HasClosure() {
			shown += string(node.ClosureLine.Value(source))
		}
		shown = "<pre>" + html.EscapeString(strings.TrimRight(shown, "\r\n")) + "</pre>\n"
	}
	_, err := w.WriteString(shown)
	return ast.WalkSkipChildren, err
}
