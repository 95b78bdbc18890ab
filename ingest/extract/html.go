package extract

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	readability "codeberg.org/readeck/go-readability/v2"
	"codeberg.org/readeck/go-readability/v2/render"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"provd/ingest/record"
)

// maxArticleNodes is more than any article has. A larger page is a book or a
// table, which is taken whole: looking for its main text costs too much, and
// would drop chapters.
const maxArticleNodes = 100_000

// HTML reads the main text of a page, with its title, canonical URL, author,
// date and rel=license.
func HTML(data []byte) (record.Object, error) { return webPage(data, "", "") }

// webPage reads a page that was served with a Content-Type from an address, if known.
func webPage(data []byte, contentType, address string) (record.Object, error) {
	root, err := parseHTML(data, contentType)
	if err != nil {
		return nil, err
	}
	head := readHead(root)
	// Where a page was fetched is a fact. Its canonical URL is only its claim.
	address = cmp.Or(address, head.canonical, head.meta["og:url"])
	if strings.HasPrefix(address, "//") {
		address = "https:" + address
	}
	if !isWebURL(address) {
		address = ""
	}
	text := render.InnerText(root)
	var article readability.Article
	if head.nodes <= maxArticleNodes {
		parser := readability.NewParser()
		if article, err = parser.ParseAndMutate(root, &url.URL{}); err == nil && article.Node != nil {
			text = cmp.Or(strings.TrimSpace(render.InnerText(article.Node)), text)
		}
	}
	date := head.first("article:published_time", "datepublished", "citation_publication_date", "citation_date", "dcterms.issued", "dc.date", "date", "pubdate")
	if published, err := article.PublishedTime(); date == "" && err == nil {
		date = published.Format(time.DateOnly)
	}
	return fields(
		"text", strings.TrimSpace(text), "url", address, "title", cmp.Or(article.Title(), head.title),
		"author", cmp.Or(head.first("author", "citation_author", "dc.creator"), strings.TrimPrefix(article.Byline(), "By ")),
		"date", cmp.Or(date, head.time),
		"license", cmp.Or(strings.Join(head.licenses, ", "), head.first("dcterms.license", "dc.rights", "license", "copyright")),
	), nil
}

func parseHTML(data []byte, contentType string) (*html.Node, error) {
	if bytes.IndexByte(data[:min(len(data), 1024)], 0) >= 0 {
		return nil, fmt.Errorf("%w: it is binary", ErrNoText)
	}
	r, err := decodeCharset(data, contentType)
	if err != nil {
		return nil, err
	}
	return html.Parse(r)
}

// decodeCharset leaves UTF-8 alone, since charset.NewReader sees only the first
// kilobyte and takes an ASCII one for Windows-1252.
func decodeCharset(data []byte, contentType string) (io.Reader, error) {
	if utf8.Valid(data) {
		return bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))), nil
	}
	return charset.NewReader(bytes.NewReader(data), contentType)
}

// fragmentText returns all the text of a piece of HTML.
func fragmentText(fragment string) (string, error) {
	root, err := html.Parse(strings.NewReader(fragment))
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(render.InnerText(root)), nil
}

// pageHead is what a page's markup says of the page.
type pageHead struct {
	meta                   map[string]string
	title, canonical, time string
	licenses               []string
	nodes                  int
}

func readHead(root *html.Node) pageHead {
	const maxLicenses = 16 // more are a list of other works
	h := pageHead{meta: map[string]string{}}
	for n := range root.Descendants() {
		h.nodes++
		switch n.DataAtom {
		case atom.Title:
			if h.title == "" && n.FirstChild != nil {
				h.title = strings.TrimSpace(n.FirstChild.Data)
			}
		case atom.Meta:
			name := strings.ToLower(cmp.Or(attribute(n, "property"), attribute(n, "name"), attribute(n, "itemprop")))
			h.meta[name] = cmp.Or(h.meta[name], attribute(n, "content"))
		case atom.Time:
			if h.time == "" && marksPublication(n) {
				h.time = attribute(n, "datetime")
			}
		case atom.Link, atom.A:
			rel, href := strings.Fields(strings.ToLower(attribute(n, "rel"))), attribute(n, "href")
			if slices.Contains(rel, "canonical") {
				h.canonical = cmp.Or(h.canonical, href)
			}
			// A link in a figure gives the licence of its picture.
			if slices.Contains(rel, "license") && len(h.licenses) < maxLicenses && !slices.Contains(h.licenses, href) && !inside(n, atom.Figure) {
				h.licenses = append(h.licenses, href)
			}
		}
	}
	return h
}

// marksPublication tells an article's own time from one that its text mentions.
func marksPublication(n *html.Node) bool {
	return strings.Contains(strings.ToLower(attribute(n, "itemprop")+attribute(n, "class")), "published") ||
		inside(n, atom.Article) && inside(n, atom.Header)
}

func (h pageHead) first(names ...string) string {
	for _, name := range names {
		if value := h.meta[name]; value != "" {
			return value
		}
	}
	return ""
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

func inside(n *html.Node, element atom.Atom) bool {
	for ancestor := range n.Ancestors() {
		if ancestor.DataAtom == element {
			return true
		}
	}
	return false
}
