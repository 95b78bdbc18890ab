package logs

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provd/ingest"
)

// rejected is what a record or a file that could not be read stands for.
func rejected(rejection *ingest.RecordError) exchange {
	found := exchange{err: rejection.Err}
	isText := slices.Contains([]string{".txt", ".md"}, strings.ToLower(filepath.Ext(rejection.File)))
	if rejection.Line == 0 || isText && rejection.Line == 1 {
		found.id = rejection.File
	}
	if errors.Is(rejection.Err, ingest.ErrEmptyFile) {
		found.err, found.isEmptyLog, found.turns = nil, !isText, chain([]turn{{role: answer}})
	}
	return found
}

// commonFolder returns the nearest folder that holds all the named files and
// folders, as ingest spells it, with a separator at its end. Files are named
// from there, so that their ids do not depend on where the logs are kept.
func commonFolder(paths []string) string {
	common := ""
	for i, path := range paths {
		folder, _ := filepath.Abs(path) // a path that fails here is reported by the reader
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			folder = filepath.Dir(folder)
		}
		folder, _ = filepath.EvalSymlinks(folder)
		if folder += string(filepath.Separator); i == 0 {
			common = folder
		}
		for !strings.HasPrefix(folder, common) {
			common, _ = filepath.Split(common[:len(common)-1])
		}
	}
	return common
}
