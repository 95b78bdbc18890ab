package segment

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"
	"github.com/zeebo/xxh3"

	"provd/document"
)

// Segment is an open segment file. It is safe for concurrent use until Close.
type Segment struct {
	tables
	suffixes  suffixArray
	path      string
	file      mmap.MMap
	body      []byte
	lastMetas atomic.Pointer[metaPage]
	contents  contents
}

// Open maps a segment and checks its contents table; Verify checks the rest.
func Open(path string) (*Segment, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() == 0 {
		return nil, fmt.Errorf("%s: %w: it is empty", path, ErrCorrupt)
	}
	s := &Segment{path: path}
	if s.file, err = mmap.Map(file, mmap.RDONLY, 0); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := s.guard(s.load); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Segment) load() (err error) {
	if s.contents, s.body, err = readContents(s.file); err != nil {
		return err
	}
	data := func(name string) []byte {
		place := s.contents.Sections[name]
		return s.body[place[0]:place[1]:place[1]]
	}
	for _, section := range s.sections() {
		section.load(data(section.name))
	}
	s.suffixes = suffixArray{packed: data(suffixSection), width: positionWidth(s.ids)}
	return nil
}

// guard runs a read of the mapped file. Reads trust the file's offsets, for
// speed; where damage sends one astray, the result is ErrCorrupt, not a crash.
func (s *Segment) guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case runtime.Error:
			err = fmt.Errorf("%w (%w): run provd verify", ErrCorrupt, cause)
		default:
			panic(cause)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", s.path, err)
		}
	}()
	return read()
}

// Close unmaps the file. No read may be under way.
func (s *Segment) Close() error { return s.file.Unmap() }

// Verify reads the whole file and checks its checksums.
func (s *Segment) Verify() error {
	return s.guard(func() error {
		if _, _, err := readContents(s.file); err != nil {
			return err
		}
		if checksum(xxh3.Hash128(s.body)) != s.contents.Checksum {
			return fmt.Errorf("%w: its checksum does not match", ErrCorrupt)
		}
		return nil
	})
}

// Len is the number of documents.
func (s *Segment) Len() int { return len(s.docs) - 1 }

// Words is the number of words in all documents.
func (s *Segment) Words() int64 { return s.contents.Words }

// TextBytes is the size of all documents' text.
func (s *Segment) TextBytes() int64 { return s.contents.TextBytes }

// Size is the size of the file.
func (s *Segment) Size() int64 { return int64(len(s.file)) }

// Checksum names the file's content.
func (s *Segment) Checksum() string { return s.contents.Checksum }

// ModelID names the model that made the vectors, or is "" if there are none.
func (s *Segment) ModelID() string { return s.contents.Model }

// Length returns the size of document n, or zeros if the file cannot be read.
func (s *Segment) Length(n int) (words, textBytes int) {
	_ = s.guard(func() error {
		words, textBytes = s.docWords(n), int(s.docs[n].TextBytes)
		return nil
	})
	return words, textBytes
}

// Meta returns the metadata of document n.
func (s *Segment) Meta(n int) (meta document.Meta, err error) {
	err = s.guard(func() error {
		meta, err = s.meta(n)
		return err
	})
	return meta, err
}

// Document returns document n as it was added.
func (s *Segment) Document(n int) (doc document.Document, err error) {
	err = s.guard(func() error {
		if doc.Meta, err = s.meta(n); err != nil {
			return err
		}
		doc.Text, _, err = s.text(n, 0, s.docWords(n))
		return err
	})
	return doc, err
}

func (s *Segment) docWords(n int) int { return int(s.docs[n+1].Token-s.docs[n].Token) - 1 }

// docAt returns the document that holds a position.
func (s *Segment) docAt(position uint32) int {
	n, _ := slices.BinarySearch(s.docPositions, position+1)
	return n - 1
}
