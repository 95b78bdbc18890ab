// Package disk holds every file operation by which a database changes, so that
// each is durable in one way and a test can make any of them fail. It imports
// nothing else of provd.
package disk

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// A corpus may be confidential, so other users get no access. The group may read.
const (
	folderMode = 0o750
	fileMode   = 0o640
)

// TempSuffix ends the name of a file that is still being written.
const TempSuffix = ".tmp"

// Folder is a folder of a database. Names are relative to it.
type Folder struct {
	Path string
	// Volatile skips syncing, for data that need not outlive the process.
	Volatile bool
	// Fault, if set, is asked before each operation, which fails with its error.
	Fault func(operation, path string) error
}

// Sub returns a subfolder, which need not exist.
func (f Folder) Sub(name string) Folder {
	f.Path = f.Join(name)
	return f
}

// Join returns the path of a name.
func (f Folder) Join(name string) string { return filepath.Join(f.Path, name) }

// Do runs one file operation, unless Fault fails it.
func (f Folder) Do(operation, name string, run func(path string) error) error {
	path := f.Join(name)
	if f.Fault != nil {
		if err := f.Fault(operation, path); err != nil {
			return &fs.PathError{Op: operation, Path: path, Err: err}
		}
	}
	return run(path)
}

// Make creates the folder and its parents, if need be.
func (f Folder) Make() error {
	if f.Exists("") {
		return nil
	}
	if err := f.Do("mkdir", "", func(path string) error { return os.MkdirAll(path, folderMode) }); err != nil {
		return err
	}
	return f.Sub("..").Sync()
}

// MakePrivate creates the folder if need be, and leaves it to its owner alone.
func (f Folder) MakePrivate() error {
	if err := f.Make(); err != nil {
		return err
	}
	return f.Do("chmod", "", func(path string) error { return os.Chmod(path, 0o700) })
}

// Exists reports whether there is something of that name.
func (f Folder) Exists(name string) bool {
	_, err := os.Stat(f.Join(name))
	return err == nil
}

// List returns the names in the folder, sorted. A missing folder has none.
func (f Folder) List() (names []string, err error) {
	err = f.Do("list", "", func(path string) error {
		entries, err := os.ReadDir(path)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return names, err
}

// Read returns a whole file.
func (f Folder) Read(name string) (data []byte, err error) {
	err = f.Do("read", name, func(path string) error {
		return Patiently(func() error {
			data, err = os.ReadFile(path)
			return err
		})
	})
	return data, err
}

// Write replaces a file atomically and durably. After an error the name holds
// either the old content or the new.
func (f Folder) Write(name string, content io.WriterTo) error {
	temp := name + TempSuffix
	err := f.writeTemp(temp, content)
	if err == nil {
		err = f.Do("rename", temp, func(path string) error {
			return Patiently(func() error { return os.Rename(path, f.Join(name)) })
		})
	}
	if err != nil {
		return errors.Join(err, f.Remove(temp))
	}
	return f.Sync()
}

func (f Folder) writeTemp(name string, content io.WriterTo) error {
	return f.Do("create", name, func(path string) error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, fileMode)
		if err != nil {
			return err
		}
		err = f.Do("write", name, func(string) error {
			buffer := bufio.NewWriterSize(file, 64<<10)
			if _, err := content.WriteTo(buffer); err != nil {
				return err
			}
			return buffer.Flush()
		})
		if err == nil {
			err = f.Do("sync", name, func(string) error {
				if f.Volatile {
					return nil
				}
				return file.Sync()
			})
		}
		return errors.Join(err, file.Close())
	})
}

// Remove removes a file or a whole subfolder, if it is there.
func (f Folder) Remove(name string) error { return f.Do("remove", name, os.RemoveAll) }

// Sync makes the folder's list of names durable. Windows has no such call, and
// journals its renames.
func (f Folder) Sync() error {
	return f.Do("sync", "", func(path string) error {
		if f.Volatile || runtime.GOOS == "windows" {
			return nil
		}
		folder, err := os.Open(path)
		if err != nil {
			return err
		}
		return errors.Join(folder.Sync(), folder.Close())
	})
}

// Size returns the bytes in the folder and below it, as far as they can be seen.
func (f Folder) Size() (size int64) {
	_ = filepath.WalkDir(f.Path+string(filepath.Separator), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}

// Patiently repeats an operation for up to two seconds on Windows, where it
// fails while another process has the file open.
func Patiently(run func() error) error {
	for attempt := 0; ; attempt++ {
		err := run()
		if err == nil || runtime.GOOS != "windows" || errors.Is(err, fs.ErrNotExist) || attempt == 100 {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}
