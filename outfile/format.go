package outfile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Format is what an output holds.
type Format struct{ name, extension string }

// JSONLines is the format of results and other records.
func JSONLines() Format { return Format{"plain JSON Lines", ".jsonl"} }

// HTML is the format of reports.
func HTML() Format { return Format{"HTML", ".html"} }

// Check fails if a file's name promises another format, so that no program could open it.
func (f Format) Check(path string) error {
	known := []string{".jsonl", ".html", ".csv", ".tsv", ".xlsx", ".parquet", ".pdf", ".docx", ".gz", ".zst", ".zip"}
	if extension := strings.ToLower(filepath.Ext(path)); extension != f.extension && slices.Contains(known, extension) {
		return fmt.Errorf("%s would hold %s: end its name in %s", path, f.name, f.extension)
	}
	return nil
}
