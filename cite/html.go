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
	_ = dialect().Convert([]byte(Markdown(text, sources)), &page) // a Builder never fails
	return page.String()
}

func dialect() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(extension.GFM, extension.Footnote),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(literalHTML{}, 0))),
	)
}

func parse(markdown string) ast.Node {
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
