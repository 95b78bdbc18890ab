package input

import (
	"io"
	"os"
)

// Random returns the content for reading at any offset, in place of reading the
// stream. What is not a plain local file goes through a temporary one. The
// result is valid until Close, and is for one goroutine at a time.
func (s *Stream) Random() (*io.SectionReader, error) {
	if at, ok := s.source.(io.ReaderAt); ok && s.File.Size >= 0 && !s.compressed {
		return io.NewSectionReader(countingReaderAt{at, &s.randomBytes}, 0, s.File.Size), nil
	}
	var err error
	if s.spool, err = os.CreateTemp("", "provd-*"); err != nil {
		return nil, err
	}
	_ = os.Remove(s.spool.Name()) // where an open file can be removed, a crash then leaves no text behind
	size, err := io.Copy(s.spool, s.Reader)
	return io.NewSectionReader(s.spool, 0, size), err
}

type countingReaderAt struct {
	r io.ReaderAt
	n *int64
}

func (c countingReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.r.ReadAt(p, offset)
	*c.n += int64(n)
	return n, err
}
