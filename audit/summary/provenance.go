package summary

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"strings"
)

// Provenance is what someone needs to get the same figures again.
type Provenance struct {
	Version string `json:"version"`
	// Settings are the options that shape the figures, as on a command line.
	Settings []string `json:"settings"`
	Logs     *Files   `json:"logs,omitempty"`
	Inputs   *Files   `json:"inputs,omitempty"`
	Control  *Files   `json:"control,omitempty"`
	Baseline *Files   `json:"baseline,omitempty"`
	Corpus   Corpus   `json:"corpus,omitzero"`
}

// Quoted writes the value of a setting as a shell needs it.
func Quoted(value string) string {
	if strings.ContainsAny(value, " \t\n\"'$&;|<>()*?`\\") {
		value = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	}
	return value
}

// Corpus identifies the database.
type Corpus struct {
	Documents int   `json:"documents"`
	Words     int64 `json:"words"`
	// Fingerprint stands for the documents, their metadata and the model.
	Fingerprint string `json:"fingerprint"`
	// Model and ModelSHA256 are "" if embeddings were not used.
	Model       string `json:"model"`
	ModelSHA256 string `json:"model_sha256"`
	Inputs      *Files `json:"inputs"`
}

// Files is a list of files, of any length. The zero value is empty.
type Files struct {
	Count int `json:"count"`
	// SHA256 is that of the files' own hashes, one a line, in order.
	SHA256 string `json:"sha256"`
	// Listed are the first MaxListed, named from the folder that holds them all.
	Listed []File `json:"listed"`

	folder string
	hashes hash.Hash
}

// File is one input.
type File struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// Add appends a file, given by its absolute path.
func (f *Files) Add(path string, size int64, sum string) {
	parent := func(path string) string { return path[:strings.LastIndexAny(path, `/\`)+1] }
	if f.Count++; f.Count == 1 {
		f.folder, f.hashes = parent(path), sha256.New()
	}
	for !strings.HasPrefix(path, f.folder) {
		wider := parent(f.folder[:len(f.folder)-1])
		for i := range f.Listed {
			f.Listed[i].Name = f.folder[len(wider):] + f.Listed[i].Name
		}
		f.folder = wider
	}
	_, _ = fmt.Fprintln(f.hashes, sum) // a hash never fails
	f.SHA256 = hex.EncodeToString(f.hashes.Sum(nil))
	if len(f.Listed) < MaxListed {
		f.Listed = append(f.Listed, File{Name: f.Name(path), Size: size, SHA256: sum})
	}
}

// Name returns a path as the list names it.
func (f *Files) Name(path string) string { return strings.TrimPrefix(path, f.folder) }
