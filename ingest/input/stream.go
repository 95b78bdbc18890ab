package input

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// headSize is how much of a file its format and a table's header are told from.
	headSize = 64 << 10
	// maxWindow admits what "zstd --long=31" writes, as the Pushshift dumps use.
	maxWindow = 1 << 31
)

// ErrCutOff is the error of a file that ends before its format says it should.
var ErrCutOff = errors.New("the file is cut off: download or copy it again")

// Stream is an open file. Reading it yields its content, decompressed, and
// without a byte order mark (after which UTF-16 becomes UTF-8).
type Stream struct {
	*bufio.Reader
	File
	// Head is the start of the content.
	Head []byte
	// Whole says that Head is all of it.
	Whole bool

	source     io.ReadCloser
	stored     *hashingReader
	zstd       *zstd.Decoder
	compressed bool
	// These serve Random.
	spool       *os.File
	randomBytes int64
}

// Open opens the file. The caller closes the stream.
func (f File) Open(ctx context.Context) (*Stream, error) {
	source, err := f.open(ctx)
	if err != nil {
		return nil, withoutPath(err)
	}
	s := &Stream{File: f, source: source, stored: &hashingReader{ctx: ctx, r: source, hash: sha256.New()}}
	size := headSize
	if f.Size >= 0 {
		size = int(min(f.Size+1, headSize)) // a folder may hold a million tiny files
	}
	s.Reader = bufio.NewReaderSize(s.stored, size)
	if err := s.decode(); err != nil {
		s.Close()
		return nil, err
	}
	// An error met here is met again by the reader of the content, in its place.
	head, err := s.Peek(s.Reader.Size())
	if s.Head, s.Whole = bytes.Clone(head), errors.Is(err, io.EOF); len(head) == 0 && !s.Whole {
		s.Close()
		return nil, err
	}
	return s, nil
}

// decode goes by the first bytes, since browsers unpack files without renaming them.
func (s *Stream) decode() (err error) {
	var content io.Reader
	switch magic, _ := s.Peek(10); {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		content, err = gzip.NewReader(s.Reader)
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")), bytes.HasPrefix(magic, []byte("\x50\x2a\x4d\x18")):
		s.zstd, err = zstd.NewReader(s.Reader, zstd.WithDecoderMaxWindow(maxWindow),
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false))
		content = s.zstd
	case bytes.HasPrefix(magic, []byte("BZh")) && bytes.HasSuffix(magic, []byte("1AY&SY")):
		content = bzip2.NewReader(s.Reader)
	}
	if err != nil {
		return archiveError(err)
	}
	if s.compressed = content != nil; s.compressed {
		s.Reader = bufio.NewReaderSize(&archiveReader{r: content}, headSize)
	}
	if first, _ := s.Peek(1); len(first) == 1 && first[0] >= 0xef { // spares other files a copy
		s.Reader = bufio.NewReaderSize(transform.NewReader(s.Reader, unicode.BOMOverride(transform.Nop)), headSize)
	}
	return nil
}

// Name returns the file's base name without a suffix of compression.
func (f File) Name() string {
	name := filepath.Base(f.Path)
	switch ext := filepath.Ext(name); strings.ToLower(ext) {
	case ".gz", ".gzip", ".zst", ".zstd", ".bz2":
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// Ext returns the extension of Name in lower case, with its dot.
func (f File) Ext() string { return strings.ToLower(filepath.Ext(f.Name())) }

// Consumed returns how many stored bytes have been read.
func (s *Stream) Consumed() int64 { return max(s.stored.n, min(s.randomBytes, s.File.Size)) }

// Sum reads what is left of the file and returns the SHA-256 of its stored bytes, in hex.
func (s *Stream) Sum() (string, error) {
	if _, err := io.Copy(io.Discard, s.stored); err != nil {
		return "", err
	}
	return hex.EncodeToString(s.stored.hash.Sum(nil)), nil
}

// Close releases the file.
func (s *Stream) Close() {
	if s.zstd != nil {
		s.zstd.Close()
	}
	if s.spool != nil {
		_ = s.spool.Close()
		_ = os.Remove(s.spool.Name())
	}
	_ = s.source.Close() // nothing was written
}

// hashingReader counts and hashes what it reads. Its errors are sticky.
type hashingReader struct {
	ctx  context.Context
	r    io.Reader
	hash hash.Hash
	n    int64
	err  error
}

func (h *hashingReader) Read(p []byte) (n int, err error) {
	if h.err == nil {
		h.err = h.ctx.Err()
	}
	if h.err == nil {
		n, err = h.r.Read(p)
		h.hash.Write(p[:n])
		h.n, h.err = h.n+int64(n), withoutPath(err)
	}
	return n, h.err
}

// archiveReader puts a decompressor's errors into plain words. They are sticky.
type archiveReader struct {
	r   io.Reader
	err error
}

func (a *archiveReader) Read(p []byte) (n int, err error) {
	if a.err == nil {
		n, err = a.r.Read(p)
		a.err = archiveError(err)
	}
	return n, a.err
}

func archiveError(err error) error {
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return ErrCutOff
	}
	return fmt.Errorf("the archive is damaged: %w", err)
}
