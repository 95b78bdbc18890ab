package extract

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/net/html/charset"

	"provd/ingest/input"
	"provd/ingest/record"
)

// maxUnpackedSize bounds all the markup unpacked from one DOCX or EPUB. Word
// writes about ten bytes of it for each one of text.
const maxUnpackedSize = 256 << 20

// container is a zip of XML files.
type container struct {
	files map[string]*zip.File
	room  int
}

func openContainer(data []byte) (*container, error) {
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	switch {
	case !bytes.HasPrefix(data, []byte("PK")):
		return nil, errors.New("the file is not in the format that its name says, or is locked with a password")
	case err != nil:
		return nil, input.ErrCutOff
	}
	c := &container{files: map[string]*zip.File{}, room: maxUnpackedSize}
	for _, f := range r.File {
		c.files[f.Name] = f
	}
	return c, nil
}

func (c *container) read(name string) ([]byte, error) {
	f := c.files[name]
	if f == nil {
		return nil, fmt.Errorf("the file is damaged: it lacks its part %.100q", name)
	}
	if f.UncompressedSize64 > uint64(c.room) {
		return nil, fmt.Errorf("the file unpacks to more than the limit of %d MiB", maxUnpackedSize>>20)
	}
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data, err := record.ReadAll(r, c.room)
	c.room -= len(data)
	return data, err
}

func (c *container) decoder(name string) (*xml.Decoder, error) {
	data, err := c.read(name)
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader, decoder.Entity = charset.NewReaderLabel, xml.HTMLEntity
	return decoder, err
}

func (c *container) decode(name string, v any) error {
	decoder, err := c.decoder(name)
	if err != nil {
		return err
	}
	return decoder.Decode(v)
}

// dublinCore is the metadata of both DOCX and EPUB.
type dublinCore struct {
	Titles    []string `xml:"title"`
	Creators  []string `xml:"creator"`
	Publisher string   `xml:"publisher"`
	Rights    string   `xml:"rights"`
	Dates     []struct {
		Event string `xml:"event,attr"`
		Value string `xml:",chardata"`
	} `xml:"date"`
}

func (d dublinCore) fields(text string) record.Object {
	pairs := []string{"text", strings.TrimSpace(text), "author", strings.Join(d.Creators, ", "), "publisher", d.Publisher, "license", d.Rights}
	for _, title := range d.Titles {
		pairs = append(pairs, "title", title)
	}
	for _, date := range d.Dates {
		if date.Event == "" || strings.HasSuffix(date.Event, "publication") {
			pairs = append(pairs, "date", date.Value)
		}
	}
	return fields(pairs...)
}
