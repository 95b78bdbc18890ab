package disclosure

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"provd/outfile"
)

// Save writes the summary to a file: as JSON if its name ends in .json, and otherwise as HTML.
func (s *Summary) Save(path string) error {
	file, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if strings.EqualFold(filepath.Ext(path), ".json") {
		encoder := json.NewEncoder(file)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(s)
	} else {
		err = s.Page().Write(file)
	}
	if err != nil {
		return err
	}
	return file.Commit()
}
