// Package input finds the files behind a list of paths and opens them as
// streams of decompressed bytes. It imports nothing else of provd.
package input

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// File is an input that has been found but not yet opened.
type File struct {
	// Path is the same however the file was named: absolute, with the links
	// among its folders resolved, or an s3:// URL, or Stdin.
	Path string
	// Size is in stored bytes, or -1 for a pipe, which can be read only once.
	Size int64
	// ETag is the version of an S3 object.
	ETag string
	open func(context.Context) (io.ReadCloser, error)
}

// Memory returns a file held in memory.
func Memory(name string, data []byte) File {
	return File{Path: name, Size: int64(len(data)), open: func(context.Context) (io.ReadCloser, error) {
		return memoryFile{bytes.NewReader(data)}, nil
	}}
}

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }

// List returns the files behind paths, each once: in the order given, and by
// name within a folder. It passes over hidden entries, media, databases and the
// excluded paths inside folders. A path that does not exist is an error.
func List(ctx context.Context, paths []string, stdin io.Reader, exclude []string) ([]File, error) {
	l := lister{seen: map[string]bool{}}
	for _, path := range exclude {
		if path, err := canonical(path); err == nil {
			l.excluded = append(l.excluded, path)
		}
	}
	for _, path := range paths {
		var err error
		switch {
		case path == Stdin:
			l.add(File{Path: Stdin, Size: -1, open: func(context.Context) (io.ReadCloser, error) {
				return io.NopCloser(stdin), nil
			}})
		case strings.HasPrefix(path, s3Scheme):
			err = l.addS3(ctx, path)
		default:
			err = l.addNamed(ctx, path)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, withoutPath(err))
		}
	}
	return l.files, ctx.Err()
}

type lister struct {
	files    []File
	seen     map[string]bool // files and folders, so that a loop of links ends
	excluded []string
}

func (l *lister) add(f File) {
	if !l.seen[f.Path] {
		l.seen[f.Path] = true
		l.files = append(l.files, f)
	}
}

func (l *lister) addNamed(ctx context.Context, name string) error {
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	path, err := canonical(name)
	if err != nil {
		return err
	}
	if info.IsDir() {
		l.addFolder(ctx, path)
	} else {
		l.add(localFile(path, info))
	}
	return nil
}

func (l *lister) addFolder(ctx context.Context, folder string) {
	if l.seen[folder] || ctx.Err() != nil {
		return
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		l.add(unreadable(folder, err))
	}
	l.seen[folder] = true
	for _, entry := range entries {
		if passedOver(entry.Name()) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			path, err = filepath.EvalSymlinks(path)
		}
		switch {
		case err != nil:
			l.add(unreadable(filepath.Join(folder, entry.Name()), err))
		case slices.Contains(l.excluded, path):
		case info.IsDir() && !isDatabase(path):
			l.addFolder(ctx, path)
		case info.Mode().IsRegular():
			l.add(localFile(path, info))
		}
	}
}

func localFile(path string, info fs.FileInfo) File {
	f := File{Path: path, Size: info.Size(), open: func(context.Context) (io.ReadCloser, error) { return os.Open(path) }}
	if !info.Mode().IsRegular() {
		f.Size = -1
	}
	return f
}

// unreadable defers an error to the file's turn, so that the others are still read.
func unreadable(path string, err error) File {
	return File{Path: path, open: func(context.Context) (io.ReadCloser, error) { return nil, err }}
}

// canonical leaves a link to a file unresolved, since its name tells the format:
// download caches link "train.csv" to a blob named by its hash.
func canonical(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.EvalSymlinks(path)
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(path))
	return filepath.Join(folder, filepath.Base(path)), err
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// passedOver reports whether a name met inside a folder is plainly no document.
func passedOver(name string) bool {
	name = strings.ToLower(name)
	switch name {
	case "__macosx", "__pycache__", "desktop.ini", "thumbs.db", "_success":
		return true
	}
	switch filepath.Ext(name) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".heic", ".bmp", ".tif", ".tiff", ".ico", ".svg",
		".mp3", ".wav", ".flac", ".ogg", ".m4a", ".mp4", ".mov", ".webm", ".mkv",
		".ttf", ".otf", ".woff", ".woff2", ".eot":
		return true
	}
	if strings.HasSuffix(name, ".manifest.json") { // written beside an export
		return true
	}
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~")
}

// isDatabase reports whether a folder is a provd database, by its manifest.
func isDatabase(folder string) bool {
	f, err := os.Open(filepath.Join(folder, "manifest"))
	if err != nil {
		return false
	}
	defer f.Close()
	head := make([]byte, len("provd"))
	_, err = io.ReadFull(f, head)
	return err == nil && strings.EqualFold(string(head), "provd")
}
