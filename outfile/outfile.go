// Package outfile writes a file that the user named, so that it appears whole
// or not at all and never replaces an input. It imports nothing else of provd.
package outfile

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// File is an output being written. End it with Commit, and defer Discard.
type File struct {
	*bufio.Writer
	file *os.File
	// final is the name that Commit gives the file, or "" if it has it already.
	final string
}

const bufferSize = 64 << 10

// Create starts a file under a hidden name. A device or pipe is written directly.
func Create(path string) (*File, error) {
	if !IsRegular(path) {
		return CreateInPlace(path)
	}
	final, mode := path, fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		if final, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	}
	file, err := os.OpenFile(Beside(final, ".tmp"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	return &File{Writer: bufio.NewWriterSize(file, bufferSize), file: file, final: final}, nil
}

// CreateInPlace starts a file whose lines are of use before it is complete.
func CreateInPlace(path string) (*File, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	return &File{Writer: bufio.NewWriterSize(file, bufferSize), file: file}, nil
}

func cannotWrite(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// Commit completes the file.
func (f *File) Commit() error {
	if f.final == "" {
		return errors.Join(f.Flush(), f.file.Close())
	}
	if err := errors.Join(f.Flush(), f.file.Sync(), f.file.Close()); err != nil {
		return err
	}
	err := os.Rename(f.file.Name(), f.final)
	if err == nil {
		f.final = ""
	}
	return err
}

// Discard gives the file up, unless it was committed. One written in place
// keeps what it was given. A nil File is ignored.
func (f *File) Discard() {
	if f == nil {
		return
	}
	// The error that led here is the one to report.
	_, _ = f.Flush(), f.file.Close()
	if f.final != "" {
		_ = os.Remove(f.file.Name())
	}
}

// Beside names a hidden companion of a file.
func Beside(path, suffix string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+suffix)
}

// IsRegular reports whether a path is, or would become, an ordinary file in a
// folder. /dev/stdout is not, even while it leads to one.
func IsRegular(path string) bool {
	if folder := filepath.Dir(path); folder == "/dev" || folder == "/dev/fd" {
		return false
	}
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular()
}

// CheckDistinct fails if an output is an input or another output. Empty paths and "-" are ignored.
func CheckDistinct(outputs, inputs []string) error {
	for i, output := range outputs {
		if output == "" || output == "-" || !IsRegular(output) {
			continue
		}
		for _, input := range inputs {
			if same(output, input) {
				return fmt.Errorf("%s is an input, and would be overwritten: name another file", output)
			}
		}
		for _, other := range outputs[:i] {
			if same(output, other) {
				return fmt.Errorf("%s is named for two outputs", output)
			}
		}
	}
	return nil
}

func same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	absA, errA := filepath.Abs(a)
	absB, errB := filepath.Abs(b)
	return errA == nil && errB == nil && absA == absB
}
