package ingest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"provd/ingest"
)

// samples returns the folder of real files from public corpora, which is no part of the repository.
func samples(t *testing.T) string {
	t.Helper()
	dir := filepath.Join("..", "..", "shared", "formats")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("no format samples")
	}
	return dir
}

func TestSamplesGiveTheirCounts(t *testing.T) {
	dir := samples(t)
	readme, err := os.ReadFile(filepath.Join(dir, "README.md"))
	must(t, err)
	checked := 0
	for line := range strings.Lines(strings.ReplaceAll(string(readme), "`", "")) {
		cells := strings.Split(line, " | ")
		if len(cells) < 4 || !strings.Contains(cells[0], "/") || strings.Contains(cells[0], "*") {
			continue
		}
		name, opts := strings.TrimPrefix(cells[0], "| "), ingest.Options{}
		if strings.HasPrefix(name, "parquet/") {
			opts.Fields = map[string]string{"text": cells[2]}
		}
		docs, rejections := collect(t, ingest.Read(t.Context(), []string{filepath.Join(dir, name)}, opts))
		if checked++; fmt.Sprint(len(docs)) != cells[3] || opts.Fields == nil && rejections != nil {
			t.Errorf("%s: %d documents, want %s; rejected %q", name, len(docs), cells[3], rejections)
		}
		for _, d := range docs {
			if d.Date != "" && !strings.HasPrefix(name, "warc/") {
				t.Errorf("%s: the crawl time %s became a date", name, d.Date)
			}
		}
	}
	if checked == 0 {
		t.Error("no sample is listed")
	}
}

func TestCSVSpectrum(t *testing.T) {
	tables, err := filepath.Glob(filepath.Join(samples(t), "csv-spectrum", "*.csv"))
	must(t, err)
	for _, table := range tables {
		expected, err := os.ReadFile(strings.TrimSuffix(table, "csv") + "json")
		must(t, err)
		var got, want []map[string]any
		must(t, json.Unmarshal([]byte(strings.ReplaceAll(string(expected), `\r\n`, `\n`)), &want))
		records, rejections := collect(t, ingest.Records(t.Context(), []string{table}, ingest.Options{}))
		for _, r := range records {
			got = append(got, r.Fields.Map())
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q; rejected %q", table, got, want, rejections)
		}
	}
}
