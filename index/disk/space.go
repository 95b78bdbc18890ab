package disk

import (
	"io/fs"
	"syscall"
)

// Need fails as a full disk does unless the folder has room for so many bytes.
// It is for writers of mapped files, whom a full disk gives a signal and no error.
func (f Folder) Need(bytes int64) error {
	return f.Do("write", "", func(path string) error {
		// A file system that cannot tell is given the benefit of the doubt.
		if free, known := freeBytes(path); known && free < uint64(bytes) {
			return &fs.PathError{Op: "write", Path: path, Err: syscall.ENOSPC}
		}
		return nil
	})
}
