package extract

import (
	"bytes"
	"errors"
	"net/url"
	"path"
	"regexp"
	"strings"

	"codeberg.org/readeck/go-readability/v2/render"

	"provd/ingest/record"
)

// epubPackage is the file that lists a book's parts.
type epubPackage struct {
	Metadata dublinCore `xml:"metadata"`
	Items    []struct {
		ID        string `xml:"id,attr"`
		Href      string `xml:"href,attr"`
		MediaType string `xml:"media-type,attr"`
	} `xml:"manifest>item"`
	Spine []struct {
		ID string `xml:"idref,attr"`
	} `xml:"spine>itemref"`
}

// EPUB reads a book as one text, in reading order.
func EPUB(data []byte) (record.Object, error) {
	c, err := openContainer(data)
	if err != nil {
		return nil, err
	}
	var index struct {
		Root struct {
			Path string `xml:"full-path,attr"`
		} `xml:"rootfiles>rootfile"`
	}
	if err := c.decode("META-INF/container.xml", &index); err != nil {
		return nil, err
	}
	var book epubPackage
	if err := c.decode(index.Root.Path, &book); err != nil {
		return nil, err
	}
	chapters := map[string]string{}
	for _, item := range book.Items {
		if name, err := url.PathUnescape(item.Href); err == nil && strings.Contains(item.MediaType, "html") {
			chapters[item.ID] = path.Join(path.Dir(index.Root.Path), name)
		}
	}
	encrypted, _ := c.read("META-INF/encryption.xml") // optional, and mostly lists fonts
	// In XHTML these may close themselves. An HTML parser would take the rest for their content.
	selfClosed := regexp.MustCompile(`<(title|script|style|textarea|iframe|audio|video|canvas)\b[^<>]*/>`)
	var text strings.Builder
	for _, entry := range book.Spine {
		name, ok := chapters[entry.ID]
		if delete(chapters, entry.ID); !ok {
			continue
		}
		if bytes.Contains(encrypted, []byte(`"`+name+`"`)) {
			return nil, errors.New("the book is locked with DRM")
		}
		page, err := c.read(name)
		if err != nil {
			return nil, err
		}
		root, err := parseHTML(selfClosed.ReplaceAll(page, nil), "")
		if err != nil {
			return nil, err
		}
		if chapter := strings.TrimSpace(render.InnerText(root)); chapter != "" {
			text.WriteString(chapter + "\n\n")
		}
	}
	return book.Metadata.fields(text.String()), nil
}
