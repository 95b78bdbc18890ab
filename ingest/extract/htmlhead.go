package extract

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// pageHead is what a page's markup says of the page.
type pageHead struct {
	meta                   map[string]string
	title, canonical, time string
	licenses               []string
	nodes                  int
	// prose is the bytes of text that stand directly in paragraphs.
	prose int
}

func readHead(root *html.Node) pageHead {
	const maxLicenses = 16 // more are a list of other works
	h := pageHead{meta: map[string]string{}}
	for n := range root.Descendants() {
		if h.nodes++; n.Type == html.TextNode && n.Parent.DataAtom == atom.P {
			h.prose += len(strings.TrimSpace(n.Data))
		}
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
			if slices.Contains(rel, "license") && len(h.licenses) < maxLicenses && !slices.Contains(h.licenses, href) && !creditsPicture(n) {
				h.licenses = append(h.licenses, href)
			}
		}
	}
	return h
}

// creditsPicture reports whether a link is in a figure or a caption, where a licence is the picture's.
func creditsPicture(n *html.Node) bool {
	for ancestor := range n.Ancestors() {
		if ancestor.DataAtom == atom.Body {
			break
		}
		if ancestor.DataAtom == atom.Figure || strings.Contains(strings.ToLower(attribute(ancestor, "class")), "caption") {
			return true
		}
	}
	return false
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
