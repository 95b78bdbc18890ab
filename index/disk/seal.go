package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"
)

// sealName is the file that lists the checksums of a folder. Badger and Bleve
// may panic on a damaged file, so their folders are sealed while they rest and
// checked before they are opened.
const sealName = "SEAL"

// ErrBrokenSeal means that a folder has changed since it was sealed.
var ErrBrokenSeal = errors.New("its files do not match their checksums")

// Seal records the checksums of the folder's files, and a stamp that says what they are.
func (f Folder) Seal(stamp string) error {
	seal, err := f.checksums(stamp)
	if err != nil {
		return err
	}
	return f.Write(sealName, bytes.NewReader(seal))
}

// Unseal must be called before a sealed folder is changed.
func (f Folder) Unseal() error {
	if err := f.Remove(sealName); err != nil {
		return err
	}
	return f.Sync()
}

// CheckSeal reports whether the folder is sealed, and returns ErrBrokenSeal if
// its files or its stamp differ from the seal.
func (f Folder) CheckSeal(stamp string) (sealed bool, err error) {
	want, err := f.Read(sealName)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	have, err := f.checksums(stamp)
	if err == nil && !bytes.Equal(have, want) {
		err = fmt.Errorf("%s: %w", f.Path, ErrBrokenSeal)
	}
	return true, err
}

func (f Folder) checksums(stamp string) ([]byte, error) {
	seal := []byte(stamp + "\n")
	err := filepath.WalkDir(f.Path, func(path string, entry fs.DirEntry, err error) error {
		// File managers leave hidden files of their own.
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), sealName) || entry.Name()[0] == '.' {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		hash := xxh3.New()
		_, err = io.Copy(hash, file)
		seal = fmt.Appendf(seal, "%016x %s\n", hash.Sum64(), entry.Name())
		return errors.Join(err, file.Close())
	})
	return seal, err
}
