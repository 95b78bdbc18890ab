package ingest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"provd/ingest/extract"
	"provd/ingest/input"
	"provd/ingest/record"
)

// formats chooses the reader of each file of a stream.
type formats struct {
	columns record.Columns
	pdf     extract.PDF
}

// read goes by a file's first bytes where they are certain, and else by its name.
func (f *formats) read(ctx context.Context, s *input.Stream) record.Batches {
	if err := unreadable(s); err != nil {
		return func(yield func(record.Batch, error) bool) { yield(record.Batch{}, err) }
	}
	switch format(s, f.columns) {
	case ".json":
		return record.JSON(s, f.columns)
	case ".csv":
		return record.CSV(s, f.columns)
	case ".parquet":
		return record.Parquet(s, f.columns)
	case ".warc":
		return extract.WARC(ctx, s, &f.pdf)
	case ".rss":
		return wholeFile(s, extract.MaxFileSize, extract.Feed)
	case ".pdf":
		return looseFile(s, extract.MaxFileSize, func(data []byte) (record.Object, error) { return f.pdf.Read(ctx, data) })
	case ".docx":
		return looseFile(s, extract.MaxFileSize, extract.DOCX)
	case ".epub":
		return looseFile(s, extract.MaxFileSize, extract.EPUB)
	case ".html":
		return looseFile(s, record.MaxSize, extract.HTML)
	case ".md":
		return looseFile(s, record.MaxSize, extract.Markdown)
	}
	return looseFile(s, record.MaxSize, extract.Text)
}

// format returns the usual extension of a file's format.
func format(s *input.Stream, columns record.Columns) string {
	starts := func(magic string) bool { return bytes.HasPrefix(s.Head, []byte(magic)) }
	switch {
	case starts("PAR1\x15"):
		return ".parquet"
	case starts("%PDF-"):
		return ".pdf"
	case starts("WARC/1."), starts("WARC/0."):
		return ".warc"
	case extract.IsFeed(s.Head):
		return ".rss"
	}
	ext := s.Ext()
	switch ext {
	case ".json", ".jsonl", ".ndjson", ".ldjson", ".jsonlines", ".jl":
		return ".json"
	case ".csv", ".tsv", ".tab", ".psv":
		return ".csv"
	case ".warc", ".wet":
		return ".warc"
	case ".html", ".htm", ".xhtml":
		return ".html"
	case ".md", ".markdown", ".mdown", ".mdx":
		return ".md"
	case ".rss", ".atom":
		return ".rss"
	case ".parquet", ".pdf", ".docx", ".epub":
		return ext
	}
	nameless := strings.Trim(ext, ".-_0123456789") == "" // stdin, "part-00000" or "log.1"
	switch {
	case record.LooksLikeJSON(s, columns, nameless):
		return ".json"
	case (nameless || ext == ".txt") && record.LooksLikeTable(s, columns):
		return ".csv"
	case nameless && starts("PK") && bytes.Contains(s.Head, []byte("application/epub+zip")):
		return ".epub"
	case nameless && starts("PK") && bytes.Contains(s.Head, []byte("word/")):
		return ".docx"
	case nameless && strings.HasPrefix(http.DetectContentType(s.Head), "text/html"):
		return ".html"
	}
	return ".txt"
}

// unreadable names the files that people take for corpora, but that hold none as they are.
func unreadable(s *input.Stream) error {
	const tarMagicOffset = 257
	ext := s.Ext()
	switch {
	case len(bytes.TrimSpace(s.Head)) == 0 && s.Whole:
		return ErrEmptyFile
	case bytes.HasPrefix(s.Head, []byte("version https://git-lfs.github.com/spec/")):
		return errors.New("the file is a Git LFS pointer, not the data: run git lfs pull")
	case slices.Contains([]string{".zip", ".7z", ".rar", ".xz", ".lz4"}, ext),
		bytes.HasPrefix(s.Head[min(len(s.Head), tarMagicOffset):], []byte("ustar")) && bytes.IndexByte(s.Head, 0) >= 0:
		return errors.New("the file is an archive: unpack it first")
	case slices.Contains([]string{".xls", ".xlsx", ".ods", ".numbers"}, ext):
		return errors.New("the file is a spreadsheet: save it as CSV in UTF-8")
	case slices.Contains([]string{".doc", ".odt", ".rtf", ".pages"}, ext):
		return fmt.Errorf("%s files are not read: save it as DOCX", ext)
	case slices.Contains([]string{".json", ".jsonl", ".parquet", ".csv", ".warc"}, ext) &&
		bytes.HasPrefix(bytes.ToLower(bytes.TrimSpace(s.Head[:min(len(s.Head), 64)])), []byte("<!doctype html")):
		return errors.New("the file is a web page, not the data: download the raw file")
	}
	return nil
}
