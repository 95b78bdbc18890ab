package extract

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcdole/gofeed"
	ext "github.com/mmcdole/gofeed/extensions"
	"golang.org/x/net/html/charset"

	"provd/ingest/record"
)

// IsFeed reports whether the start of a file is that of RSS, Atom or a WordPress export.
func IsFeed(head []byte) bool {
	if !bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) {
		return false
	}
	for decoder := tagDecoder(head); ; {
		token, err := decoder.RawToken()
		if root, ok := token.(xml.StartElement); ok || err != nil {
			name := root.Name.Local
			return name == "rss" || name == "feed" || name == "RDF" && bytes.Contains(head, []byte("purl.org/rss"))
		}
	}
}

// tagDecoder is for looking at tags alone.
func tagDecoder(data []byte) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Strict = false
	decoder.CharsetReader = charset.NewReaderLabel
	return decoder
}

// checkNesting keeps gofeed, which recurses on elements, from overflowing the stack.
func checkNesting(data []byte) error {
	const maxDepth = 10_000 // unclosed <br> tags in a post count too
	if bytes.Count(data, []byte("<")) <= maxDepth {
		return nil
	}
	// Like gofeed, it reads past the control characters that XML forbids.
	decoder := tagDecoder(bytes.Map(func(r rune) rune { return max(r, ' ') }, data))
	for depth := 0; depth <= maxDepth; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
	}
	return fmt.Errorf("its elements nest deeper than the limit of %d", maxDepth)
}

// Feed emits the published posts of RSS, Atom or a WordPress export. A record's
// Line is its number among all items.
func Feed(data []byte, emit func(record.Record, error)) {
	var feed *gofeed.Feed
	err := checkNesting(data)
	if err == nil {
		feed, err = gofeed.NewParser().Parse(bytes.NewReader(data))
	}
	if err != nil {
		emit(record.Record{}, fmt.Errorf("the feed is malformed or cut off: %w", err))
		return
	}
	shortcode := regexp.MustCompile(`\[/?(caption|gallery|embed|audio|video|playlist)\b[^\]]*\]`)
	for i, item := range feed.Items {
		if !isPublished(item) {
			continue
		}
		content, date := cmp.Or(item.Content, item.Description), item.Published
		if item.Extensions["wp"] != nil { // WordPress adds the paragraphs when it shows a post
			content = strings.ReplaceAll(unixLines(shortcode.ReplaceAllString(content, "")), "\n\n", "\n<p>")
			if date = cmp.Or(extended(item.Extensions, "wp", "post_date"), date); strings.TrimSpace(content) == "" {
				continue // a page that only a theme fills
			}
		}
		text, err := fragmentText(content)
		emit(record.Record{Line: i + 1, Fields: fields(
			"text", text, "id", cmp.Or(item.GUID, item.Link), "url", item.Link, "title", html.UnescapeString(item.Title),
			"author", cmp.Or(authorName(feed, item), names(feed.Authors)), "date", date,
			"license", cmp.Or(rights(item.Extensions), rights(feed.Extensions), feed.Copyright),
		)}, err)
	}
}

// isPublished leaves out drafts, private and locked posts, and what blog exports
// list besides posts: attachments, menus, comments and settings.
func isPublished(item *gofeed.Item) bool {
	if item.Extensions["wp"] != nil {
		kind := extended(item.Extensions, "wp", "post_type")
		return extended(item.Extensions, "wp", "status") == "publish" && extended(item.Extensions, "wp", "post_password") == "" &&
			(kind == "post" || kind == "page" || kind == "")
	}
	for _, control := range item.Extensions["app"]["control"] {
		if draft := control.Children["draft"]; len(draft) > 0 && draft[0].Value == "yes" {
			return false
		}
	}
	status, kind := extended(item.Extensions, "blogger", "status"), extended(item.Extensions, "blogger", "type")
	return (status == "" || status == "LIVE") && kind != "COMMENT" && !slices.ContainsFunc(item.Categories, func(category string) bool {
		_, kind, ok := strings.Cut(category, "/kind#")
		return ok && kind != "post" && kind != "page"
	})
}

func extended(e ext.Extensions, prefix, name string) string {
	if values := e[prefix][name]; len(values) > 0 {
		return strings.TrimSpace(values[0].Value)
	}
	return ""
}

func rights(e ext.Extensions) string {
	return cmp.Or(extended(e, "creativeCommons", "license"), extended(e, "cc", "license"), extended(e, "dc", "rights"))
}

// authorName gives a WordPress author's name for the login that a post carries.
func authorName(feed *gofeed.Feed, item *gofeed.Item) string {
	name := names(item.Authors)
	for _, author := range feed.Extensions["wp"]["author"] {
		login, display := author.Children["author_login"], author.Children["author_display_name"]
		if len(login) > 0 && len(display) > 0 && login[0].Value == name {
			return cmp.Or(display[0].Value, name)
		}
	}
	return name
}

func names(people []*gofeed.Person) string {
	var names []string
	for _, p := range people {
		if p != nil && p.Name != "" {
			names = append(names, p.Name)
		}
	}
	return strings.Join(names, ", ")
}
