// Package document defines the record that provd stores and traces text back
// to. It imports nothing else of provd.
package document

// Document is one work of the corpus.
type Document struct {
	Meta
	// Text is valid UTF-8, and is stored and restored byte for byte.
	Text string `json:"text"`
}

// Meta is all that is known of a document besides its text. A missing value is "".
type Meta struct {
	ID        string `json:"id"`
	URL       string `json:"url"`
	Title     string `json:"title"`
	Publisher string `json:"publisher"`
	Author    string `json:"author"`
	// Date is the publication date, as YYYY, YYYY-MM or YYYY-MM-DD.
	Date string `json:"date"`
	// License is an SPDX expression where LicenseOriginal could be read as
	// one, and otherwise LicenseOriginal itself.
	License         string `json:"license"`
	LicenseOriginal string `json:"license_original"`
	Tier            Tier   `json:"tier"`
	// Collection is the record's "source" field: ids are unique only within it.
	Collection string `json:"source,omitempty"`
	// Crawled is when the text was fetched. It never decides who was first.
	Crawled string `json:"crawled,omitempty"`
	// Background text is matched but never credited.
	Background bool `json:"background,omitempty"`
	// File and Line say where the record was read. Line counts from 1, and is
	// the record's number in a format without lines.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}
