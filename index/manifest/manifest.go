// Package manifest reads and writes the commit point of a database: the one
// file, replaced by rename, that names every other file in use.
//
// A manifest is one line and then JSON:
//
//	provd <format version> <SHA-256 of the JSON, in hex>
//
// Of provd it may import disk, digest and segment.
package manifest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"provd/index/digest"
	"provd/index/disk"
	"provd/index/segment"
)

// Name is the manifest's name in a database's folder.
const Name = "manifest"

// FormatVersion is the version of the manifest, its lists and the hashes in them.
const FormatVersion = 1

// Manifest is one state of a database.
type Manifest struct {
	// LastNumber is the number of the newest file. Numbers are never reused.
	LastNumber uint32    `json:"last_number"`
	ModelName  string    `json:"model_name,omitempty"`
	ModelID    string    `json:"model_id,omitempty"`
	Segments   []Segment `json:"segments"`
	// Records is the total of digest.Record over the live documents.
	Records      digest.Sum `json:"records"`
	Blocks       List       `json:"blocks,omitzero"`
	Restrictions List       `json:"restrictions,omitzero"`
	Inputs       List       `json:"inputs,omitzero"`
	// Forgotten counts the documents in Blocks.
	Forgotten int `json:"forgotten,omitempty"`
}

// Segment is a manifest's account of a segment file.
type Segment struct {
	Number   uint32 `json:"number"`
	Checksum string `json:"checksum"`
	// Deleted is a Roaring bitmap of the documents that are replaced or forgotten.
	Deleted []byte `json:"deleted,omitempty"`
	// Erase says that forgotten text is among them, so the file must be rewritten.
	Erase bool `json:"erase,omitempty"`
}

// Name is the name of the segment's file.
func (s Segment) Name() string { return fmt.Sprintf("%06d.segment", s.Number) }

// Clone returns a copy that can be changed.
func (m *Manifest) Clone() *Manifest {
	clone := *m
	clone.Segments = slices.Clone(m.Segments)
	return &clone
}

// NextNumber reserves the number of a new file.
func (m *Manifest) NextNumber() uint32 {
	m.LastNumber++
	return m.LastNumber
}

// Lists returns the lists that exist.
func (m *Manifest) Lists() []List {
	return slices.DeleteFunc([]List{m.Blocks, m.Restrictions, m.Inputs}, func(list List) bool { return list == List{} })
}

// Files returns the names of the files that the manifest refers to.
func (m *Manifest) Files() []string {
	var names []string
	for _, s := range m.Segments {
		names = append(names, s.Name())
	}
	for _, list := range m.Lists() {
		names = append(names, list.Name())
	}
	return names
}

// Numbered reports whether a name is that of a segment or a list, whole or half written.
func Numbered(name string) bool {
	number, kind, _ := strings.Cut(strings.TrimSuffix(name, disk.TempSuffix), ".")
	return number != "" && strings.Trim(number, "0123456789") == "" && (kind == "segment" || kind == "list")
}

// Stamp is the first bytes of a manifest. They change whenever the rest does.
type Stamp [80]byte

// Peek reads the stamp of the current manifest.
func Peek(folder disk.Folder) (stamp Stamp, err error) {
	err = disk.Patiently(func() error {
		file, err := os.Open(folder.Join(Name))
		if err != nil {
			return err
		}
		if _, err = file.Read(stamp[:]); errors.Is(err, io.EOF) {
			err = nil // Read will say that it is damaged
		}
		return errors.Join(err, file.Close())
	})
	return stamp, err
}

// Read returns the current manifest. Its errors include segment.ErrCorrupt and segment.ErrTooNew.
func Read(folder disk.Folder) (*Manifest, Stamp, error) {
	var stamp Stamp
	data, err := folder.Read(Name)
	if err != nil {
		return nil, stamp, err
	}
	copy(stamp[:], data)
	line, body, _ := bytes.Cut(data, []byte("\n"))
	var version int
	if _, err := fmt.Sscanf(string(line), "provd %d ", &version); err == nil && version > FormatVersion {
		return nil, stamp, fmt.Errorf("%s: %w (format %d; this provd reads format %d)",
			folder.Join(Name), segment.ErrTooNew, version, FormatVersion)
	}
	m := &Manifest{}
	if string(line) != header(body) || json.Unmarshal(body, m) != nil {
		return nil, stamp, damaged(folder, Name)
	}
	return m, stamp, nil
}

// Write commits a manifest. The files that it names must be durable already.
func Write(folder disk.Folder, m *Manifest) error {
	body, err := json.MarshalIndent(m, "", "\t")
	if err != nil {
		return err
	}
	body = append(body, '\n')
	return folder.Write(Name, bytes.NewReader(append([]byte(header(body)+"\n"), body...)))
}

func header(body []byte) string { return fmt.Sprintf("provd %d %s", FormatVersion, checksum(body)) }

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func damaged(folder disk.Folder, name string) error {
	return fmt.Errorf("%s: %w: its checksum does not match", folder.Join(name), segment.ErrCorrupt)
}
