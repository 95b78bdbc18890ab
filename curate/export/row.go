package export

import (
	"bytes"
	"encoding/json"

	"provd/document"
)

// Row is an exported document, under the field names that ingest knows. Every
// row has every field, so that readers can take the schema from the first.
type Row struct {
	ID              string `json:"id" parquet:"id"`
	Text            string `json:"text" parquet:"text,plain"`
	URL             string `json:"url" parquet:"url"`
	Title           string `json:"title" parquet:"title"`
	Publisher       string `json:"publisher" parquet:"publisher"`
	Author          string `json:"author" parquet:"author"`
	Date            string `json:"date" parquet:"date"`
	License         string `json:"license" parquet:"license"`
	LicenseOriginal string `json:"license_original" parquet:"license_original"`
	Tier            string `json:"tier" parquet:"tier"`
	Source          string `json:"source" parquet:"source"`
	Crawled         string `json:"crawled" parquet:"crawled"`
	Background      bool   `json:"background" parquet:"background"`
	// File and Line are set only without a URL, where the file is part of a document's identity.
	File string `json:"provd_file" parquet:"provd_file"`
	Line int64  `json:"provd_line" parquet:"provd_line"`
}

// maskedRow is a Row with its GoldfishSpans, which are nil unless they were asked for.
type maskedRow struct {
	Row
	Goldfish [][]int32 `json:"goldfish,omitzero" parquet:"goldfish,list"`
}

func rowOf(doc *document.Document) Row {
	row := Row{
		ID: doc.ID, Text: doc.Text, URL: doc.URL, Title: doc.Title, Publisher: doc.Publisher, Author: doc.Author,
		Date: doc.Date, License: doc.License, LicenseOriginal: doc.LicenseOriginal, Tier: string(doc.Tier),
		Source: doc.Collection, Crawled: doc.Crawled, Background: doc.Background,
	}
	if doc.URL == "" {
		row.File, row.Line = doc.File, int64(doc.Line)
	}
	return row
}

func (r *maskedRow) jsonLine() ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(r)
	return line.Bytes(), err
}
