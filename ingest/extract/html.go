package extract

import (
	"bytes"
	"cmp"
	"io"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	readability "codeberg.org/readeck/go-readability/v2"
	"codeberg.org/readeck/go-readability/v2/render"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"provd/ingest/record"
)

// maxArticleNodes is more than any article has. A larger page is a book or a
// table, which is taken whole: looking for its main text costs too much, and
// would drop chapters.
const maxArticleNodes = 100_000

// maxProseRatio rejects a main text that is under a tenth of a page's paragraphs:
// it is then one poem of an anthology, and the page is taken whole.
const maxProseRatio = 10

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
			if main := strings.TrimSpace(render.InnerText(article.Node)); len(main)*maxProseRatio > head.prose {
				text = main
			}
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
	if isBinary(data) {
		return nil, errBinary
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
