package embedding

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"
)

// The cache holds each table as ID.table, and for each model folder a small
// file that names its table. All of it can be made again.
const (
	tableSuffix  = ".table"
	folderSuffix = ".folder"
)

// CacheFolder is where models are kept: PROVD_CACHE, or provd in the user's cache.
func CacheFolder() (string, error) {
	if dir := os.Getenv("PROVD_CACHE"); dir != "" {
		return dir, nil
	}
	user, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w: set PROVD_CACHE", err)
	}
	return filepath.Join(user, "provd"), nil
}

func cachePath(name string) (string, error) {
	dir, err := CacheFolder()
	return filepath.Join(dir, "models", filepath.Base(name)), err
}

func openCached(id string) (*Model, error) {
	path, err := cachePath(id + tableSuffix)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	m, err := decodeTable(mapping)
	if err != nil || m.ID() != id {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, errDamaged), mapping.Unmap())
	}
	m.mapping = mapping
	return m, nil
}

// writeCached replaces a file by rename, so that readers see all of it or none.
// It does not sync: what a crash tears fails its check and is made again.
func writeCached(name string, data []byte) error {
	path, err := cachePath(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "*.tmp")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(data)
	if err := errors.Join(err, file.Chmod(0o644), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
