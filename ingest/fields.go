package ingest

import (
	"fmt"
	"slices"
	"strings"

	"provd/ingest/record"
)

// target is a field of a document.
type target int

const (
	toText target = iota
	toID
	toURL
	toTitle
	toAuthor
	toPublisher
	toDate
	toLicense
	toSource
	toCrawled
	targetCount
)

// FieldNames lists the fields of a document that Options.Fields can map.
func FieldNames() []string {
	return []string{"text", "id", "url", "title", "author", "publisher", "date", "license", "source", "crawled"}
}

// knownNames lists, best first, what the known layouts call each field.
func knownNames() [targetCount][]string {
	return [...][]string{
		toText:      {"text", "content", "raw_content"},
		toID:        {"id", "identifier", "doc_id", "document_id", "_id", "hexsha"},
		toURL:       {"url", "uri", "link", "permalink", "canonical_url", "source_url"},
		toTitle:     {"title", "headline", "short_book_title", "max_stars_repo_path"},
		toAuthor:    {"author", "authors", "creator", "byline"},
		toPublisher: {"publisher", "max_stars_repo_name"},
		toDate:      {"publication_date", "date_published", "published_date", "publish_date", "published_at", "published", "pubdate", "date", "year"},
		toLicense:   {"license_original", "license", "licence", "licenses", "licences", "license_url", "oa_license", "max_stars_repo_licenses", "rights"},
		toSource:    {"source", "collection", "pile_set_name", "redpajama_set_name"},
		toCrawled:   {"crawled", "date_download", "timestamp", "created"},
	}
}

// isContainer reports whether a field holds metadata as an object of its own.
func isContainer(key string) bool { return key == "metadata" || key == "meta" }

// ParseFields turns pairs such as "text=body" into Options.Fields.
func ParseFields(pairs []string) (map[string]string, error) {
	fields := map[string]string{}
	for _, pair := range pairs {
		name, from, _ := strings.Cut(pair, "=")
		if _, err := parseTarget(name); err != nil {
			return nil, err
		}
		if from = strings.TrimSpace(from); from == "" {
			return nil, fmt.Errorf("%q names no field of the records: write it as in text=body", pair)
		}
		fields[record.Key(name)] = from
	}
	return fields, nil
}

func parseTarget(name string) (target, error) {
	i := slices.Index(FieldNames(), strings.Replace(record.Key(name), "licence", "license", 1))
	if i < 0 {
		return 0, fmt.Errorf("a document has no field %q: use one of %s", name, strings.Join(FieldNames(), ", "))
	}
	return target(i), nil
}
