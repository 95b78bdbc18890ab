package record

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
)

// jsonLines cuts the stream into runs of whole lines.
func jsonLines(r *bufio.Reader) Batches {
	return func(yield func(Batch, error) bool) {
		buffers := &sync.Pool{New: func() any { return new([]byte) }}
		for line := 1; ; {
			buffer := buffers.Get().(*[]byte)
			data, tooLarge, err := readLines(r, *buffer)
			first := line
			line += bytes.Count(data, []byte("\n"))
			if !yield(Batch{Size: len(data), Count: line - first, Parse: func(emit func(Record, error)) {
				parseLines(data, first, emit)
				*buffer = data
				buffers.Put(buffer)
			}}, nil) {
				return
			}
			if tooLarge {
				if !yield(Rejected(line, ErrTooLarge), nil) {
					return
				}
				line++
			}
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(Rejected(line, err), nil)
				}
				return
			}
		}
	}
}

// readLines reads about batchSize bytes of whole lines into buffer. A last line
// that is tooLarge, or that an error other than io.EOF cut short, is left out.
func readLines(r *bufio.Reader, buffer []byte) (data []byte, tooLarge bool, err error) {
	for data = buffer[:0]; len(data) < batchSize && err == nil; {
		data = slices.Grow(data, max(len(data), 4<<10))
		var n int
		n, err = r.Read(data[len(data):min(cap(data), batchSize)])
		data = data[:len(data)+n]
	}
	whole := bytes.LastIndexByte(data, '\n') + 1
	for more := err == nil && whole < len(data); more; {
		var part []byte
		part, err = r.ReadSlice('\n')
		more = errors.Is(err, bufio.ErrBufferFull)
		if tooLarge = tooLarge || len(data)-whole+len(part) > MaxSize; tooLarge {
			continue
		}
		if len(data)+len(part) > cap(data) {
			data = slices.Grow(data, len(data)+len(part))
		}
		data = append(data, part...)
	}
	if tooLarge || err != nil && !errors.Is(err, io.EOF) {
		data = data[:whole]
	}
	return data, tooLarge, err
}

func parseLines(data []byte, line int, emit func(Record, error)) {
	d := decoder{names: map[string]string{}}
	for text := range bytes.Lines(data) {
		// Files joined with cat keep their byte order marks; DOS ends a file with ^Z;
		// lines cut from an array keep their commas.
		text = bytes.TrimRight(bytes.TrimPrefix(text, []byte("\ufeff")), " \t\r\n\x1a,")
		if len(text) > 0 {
			fields, err := d.record(text)
			emit(Record{Line: line, Fields: fields}, err)
		}
		line++
	}
}
