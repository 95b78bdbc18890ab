package manifest

import (
	"bytes"
	"fmt"

	"provd/index/disk"
)

// List names an immutable file that holds what would make the manifest slow to
// read: blocks, restrictions or input files. The zero List is empty, and has no file.
type List struct {
	Number uint32 `json:"number"`
	SHA256 string `json:"sha256"`
}

// Name is the name of the list's file.
func (l List) Name() string { return fmt.Sprintf("%06d.list", l.Number) }

// Read returns the list's bytes, checked.
func (l List) Read(folder disk.Folder) ([]byte, error) {
	if l == (List{}) {
		return nil, nil
	}
	data, err := folder.Read(l.Name())
	if err == nil && checksum(data) != l.SHA256 {
		return nil, damaged(folder, l.Name())
	}
	return data, err
}

// SetList makes one of the manifest's lists hold data. It writes a new file
// unless the list holds that already.
func (m *Manifest) SetList(folder disk.Folder, list *List, data []byte) error {
	sum := checksum(data)
	switch {
	case len(data) == 0:
		*list = List{}
	case sum != list.SHA256:
		*list = List{Number: m.NextNumber(), SHA256: sum}
		return folder.Write(list.Name(), bytes.NewReader(data))
	}
	return nil
}
