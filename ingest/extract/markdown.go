package extract

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/readeck/go-readability/v2/render"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markup "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"provd/ingest/record"
)

// Markdown reads the text as its readers see it, since a link's address would
// break a quoted sentence in two. YAML or TOML front matter gives the other fields.
func Markdown(data []byte) (record.Object, error) {
	source, err := plainText(data)
	if err != nil {
		return nil, err
	}
	matter, body, err := cutFrontMatter(source)
	if err != nil {
		return nil, fmt.Errorf("the front matter is malformed: %w", err)
	}
	matter = slices.DeleteFunc(matter, func(f record.Field) bool {
		key := record.Key(f.Name)
		return (key == "url" || key == "permalink") && !isWebURL(record.String(f.Value)) // a path within the site
	})
	if tooTangled(body) {
		return append(fields("text", body), matter...), nil
	}
	root, err := renderMarkdown(body)
	if err != nil {
		return nil, err
	}
	heading := ""
	for n := range root.Descendants() {
		if n.DataAtom == atom.H1 && heading == "" {
			heading = strings.TrimSpace(render.InnerText(n))
		} else if n.DataAtom == atom.Ol {
			numberItems(n)
		}
	}
	return slices.Concat(fields("text", strings.TrimSpace(render.InnerText(root))), matter, fields("title", heading)), nil
}

func renderMarkdown(source string) (*html.Node, error) {
	var rendered strings.Builder
	converter := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(markup.WithUnsafe()))
	if err := converter.Convert([]byte(source), &rendered); err != nil {
		return nil, err
	}
	page := rendered.String()
	// Prose that mentions "the <title> tag" must not hide all that follows.
	for tag := range strings.FieldsSeq("title textarea script style iframe xmp plaintext noembed noframes noscript template svg math canvas audio video map") {
		if !strings.Contains(page, "</"+tag) {
			page = strings.ReplaceAll(page, "<"+tag+">", "&lt;"+tag+">")
		}
	}
	return html.Parse(strings.NewReader(page))
}

// tooTangled reports whether the source is better kept as typed. Rendering a
// paragraph can take time in its length times its marks, some seconds at maxWork.
func tooTangled(source string) bool {
	const maxWork, workPerByte = 1 << 30, 256
	work, size, marks := 0, 0, 0
	for line := range strings.Lines(source) {
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") {
			work, size, marks = work+size*marks, 0, 0
		}
		size += len(line)
		for _, mark := range []string{"[", "]", "*", "_", "~", "<", ">", "`", "- ", "+ "} {
			marks += strings.Count(line, mark)
		}
	}
	return work+size*marks > maxWork+workPerByte*len(source)
}

// numberItems writes out the numbers of a list, which a copy of it would have.
func numberItems(list *html.Node) {
	number, err := strconv.Atoi(attribute(list, "start"))
	if err != nil {
		number = 1
	}
	for item := range list.ChildNodes() {
		if item.DataAtom == atom.Li {
			item.InsertBefore(&html.Node{Type: html.TextNode, Data: strconv.Itoa(number) + ". "}, item.FirstChild)
			number++
		}
	}
}
