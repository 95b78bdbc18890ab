package ingest

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unsafe"

	"provd/document"
	"provd/ingest/record"
	"provd/license"
)

// Fields that say something of a record without becoming a field of its document.
const (
	crawlDump      = "dump"                       // FineWeb: the crawl that a record is from
	stackCommit    = "max_stars_repo_head_hexsha" // The Stack: the commit that a file is from
	backgroundFlag = "background"
	// An export says where a document without a URL was first read, which is part of its identity.
	exportedFile = "provd_file"
	exportedLine = "provd_line"
)

// maxMetaSize bounds a field other than the text. It admits the author list of
// a large collaboration and the full text of any licence.
const maxMetaSize = 1 << 20

// ErrEmptyText is the cause of rejecting a record whose text is blank.
var ErrEmptyText = errors.New("the text is empty")

// mapper turns records into documents. It is safe for concurrent use.
type mapper struct {
	*layout
	opts     Options
	licenses license.Cache
}

func newMapper(opts Options) (*mapper, error) {
	if o := opts.DateOrder; o != "" && o != document.DayFirst && o != document.MonthFirst {
		return nil, fmt.Errorf("%q is no date order: use %s or %s", o, document.DayFirst, document.MonthFirst)
	}
	l, err := newLayout(opts.Fields)
	return &mapper{layout: l, opts: opts}, err
}

// resolve finds the fields of a record's document.
func (m *mapper) resolve(r Record) (best [targetCount]found) {
	m.find(r.Fields, &best)
	if m.chosen[toDate] == "" && best[toDate].name == "date" && dateIsCrawlTime(r.Fields, best[toDate].value) {
		best[toCrawled], best[toDate] = best[toDate], found{}
	}
	return best
}

func (m *mapper) document(r Record, around *surroundings) (document.Document, error) {
	best := m.resolve(r)
	text, err := m.text(r.Fields, best[toText])
	if err != nil {
		return document.Document{}, err
	}
	var meta [targetCount]string
	for t := toText + 1; t < targetCount; t++ {
		if meta[t] = metaString(best[t].value); len(meta[t]) > maxMetaSize {
			return document.Document{}, fmt.Errorf("the field %q is larger than the limit of %d MiB", best[t].name, maxMetaSize>>20)
		}
	}
	for _, t := range []target{toURL, toAuthor, toPublisher} {
		if isNull(meta[t]) {
			meta[t] = ""
		}
	}
	d := document.Document{Text: text, Meta: document.Meta{
		ID: meta[toID], URL: meta[toURL], Title: meta[toTitle], Author: meta[toAuthor], Publisher: meta[toPublisher],
		LicenseOriginal: meta[toLicense], Collection: meta[toSource], Date: m.date(meta[toDate], around),
		Background: m.opts.Background, File: r.File, Line: r.Line,
	}}
	if crawled := meta[toCrawled]; crawled != "" {
		d.Crawled, _ = document.ParseDate(crawled, m.opts.DateOrder) // it decides nothing, so a bad one is dropped
	}
	for _, f := range r.Fields {
		d.Background = d.Background || f.Name == backgroundFlag && f.Value == true
	}
	if d.URL == "" {
		d.URL = impliedURL(r.Fields, d.Meta, best[toPublisher].name)
		if file, exported := r.Fields.Get(exportedFile).(string); exported && d.URL == "" {
			d.File = file
			d.Line, _ = strconv.Atoi(record.String(r.Fields.Get(exportedLine))) // 0 is no line
		}
	}
	m.fillGaps(&d)
	return d, nil
}

func (m *mapper) fillGaps(d *document.Document) {
	if d.ID == "" {
		d.ID = digest(d.Text)
	}
	if d.Publisher == "" {
		d.Publisher = m.opts.Publisher
	}
	if d.Publisher == "" {
		d.Publisher = document.Domain(d.URL)
	}
	if d.LicenseOriginal == "" {
		d.LicenseOriginal = m.opts.License
	}
	l := m.licenses.Parse(d.LicenseOriginal)
	d.License, d.Tier = cmp.Or(l.SPDX, d.LicenseOriginal), l.Tier
}

func (m *mapper) text(fields record.Object, f found) (string, error) {
	if f.value == nil {
		names := make([]string, len(fields))
		for i, field := range fields {
			if names[i] = field.Name; m.isText(field.Name) && (field.Value == nil || field.Value == "") {
				return "", ErrEmptyText
			}
		}
		return "", m.noText(names)
	}
	text, ok := f.value.(string)
	if !ok {
		return "", fmt.Errorf("the text field %q is not a string", f.name)
	}
	if len(text) > MaxRecordSize {
		return "", record.ErrTooLarge
	}
	if strings.TrimSpace(text) == "" {
		return "", ErrEmptyText
	}
	return text, nil
}

// impliedURL returns the address that a record without a URL field still gives.
func impliedURL(fields record.Object, meta document.Meta, publisherField string) string {
	if publisherField == "max_stars_repo_name" {
		commit := record.String(fields.Get(stackCommit))
		if commit == "" {
			commit = "HEAD"
		}
		return (&url.URL{Scheme: "https", Host: "github.com", Path: "/" + meta.Publisher + "/blob/" + commit + "/" + meta.Title}).String()
	}
	if strings.HasPrefix(meta.ID, "https://") || strings.HasPrefix(meta.ID, "http://") {
		return meta.ID
	}
	return ""
}

// metaString writes a value as one string: a list is joined, and an object such
// as {"name": "Harbour Desk"} gives its name.
func metaString(v any) string {
	if s, ok := v.(string); ok && (strings.HasPrefix(s, `["`) || strings.HasPrefix(s, "['") || s == "[]") {
		v = record.Expand(v) // a list in a table's cell
	}
	switch v := v.(type) {
	case nil, bool:
		return ""
	case string:
		return strings.TrimSpace(v)
	case []any:
		var parts []string
		for _, element := range v {
			if s := metaString(element); s != "" {
				parts = append(parts, s)
			}
		}
		return strings.Join(parts, ", ")
	case record.Object:
		for _, name := range []string{"spdx_id", "name", "$oid", "$date", "url"} {
			if s := metaString(v.Get(name)); s != "" {
				return s
			}
		}
		return strings.TrimSpace(metaString(v.Get("first")) + " " + metaString(v.Get("last")))
	}
	return strings.TrimSuffix(record.String(v), ".0") // a column of whole numbers with gaps is saved as floats
}

// isNull knows how databases, data frames and spreadsheets write a missing value.
// Case counts, since Nan is a name.
func isNull(s string) bool {
	switch s {
	case "NULL", "null", `\N`, "None", "NaN", "nan", "<NA>", "N/A", "n/a", "#N/A":
		return true
	}
	return false
}

// digest returns the first 128 bits of a text's SHA-256, in hex.
func digest(text string) string {
	sum := sha256.Sum256(unsafe.Slice(unsafe.StringData(text), len(text))) // only read, and a book is not copied
	return hex.EncodeToString(sum[:16])
}
