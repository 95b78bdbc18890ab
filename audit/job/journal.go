package job

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/zeebo/xxh3"

	"provd/attribution"
	"provd/audit/logs"
)

// A journal is a hidden file beside the results. Its first line is a digest of
// the terms of the run. Each further line is a digest of one output, then that
// output's result line.
//
// A run that resumes writes every other file again from the start, with results
// from the journal instead of from attribution. So its files cannot differ from
// those of a run that was never stopped. A nil journal keeps nothing.
type journal struct {
	file   *os.File
	writer *bufio.Writer
	// saved is the number of results that earlier runs left, and earlier reads them.
	saved   int
	earlier *bufio.Reader
	added   bool
}

const (
	digestLength = 16
	// journalBuffer is what a kill can lose: some tens of results.
	journalBuffer = 32 << 10
)

func digest(parts ...string) string {
	var sum uint64
	for _, part := range parts {
		sum = xxh3.HashStringSeed(part, sum)
	}
	return fmt.Sprintf("%0*x", digestLength, sum)
}

func outputDigest(output *logs.Output) string { return digest(output.ID, output.Text, output.Prompt) }

func openJournal(path, terms string, resume bool) (_ *journal, err error) {
	// It holds what the results hold, whose file may have been made private.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot keep a journal beside the results: %w", err)
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, file.Close())
		}
	}()
	j := &journal{file: file, writer: bufio.NewWriterSize(file, journalBuffer)}
	header, end := digest(terms)+"\n", int64(0)
	if resume {
		if end, err = j.scan(header); err != nil {
			return nil, err
		}
	}
	if err := file.Truncate(end); err != nil {
		return nil, err
	}
	if _, err := file.Seek(end, io.SeekStart); err != nil {
		return nil, err
	}
	if end == 0 {
		_, err = j.writer.WriteString(header)
		return j, err
	}
	j.earlier = bufio.NewReaderSize(io.NewSectionReader(file, int64(len(header)), end-int64(len(header))), journalBuffer)
	return j, nil
}

// scan counts the lines up to the first that a kill or a power cut tore, and returns where they end.
func (j *journal) scan(header string) (end int64, err error) {
	reader := bufio.NewReaderSize(j.file, journalBuffer)
	for {
		line, err := reader.ReadBytes('\n')
		switch {
		case errors.Is(err, io.EOF):
			return end, nil
		case err != nil:
			return 0, err
		case end == 0 && string(line) != header:
			return 0, errors.New("cannot resume: the database, the settings or provd's version have changed; run without --resume to start again")
		case end > 0 && (len(line) <= digestLength || !json.Valid(line[digestLength:])):
			return end, nil
		case end > 0:
			j.saved++
		}
		end += int64(len(line))
	}
}

// next returns the next line of an earlier run, or nil after the last.
func (j *journal) next() ([]byte, error) {
	if j == nil || j.earlier == nil {
		return nil, nil
	}
	line, err := j.earlier.ReadBytes('\n')
	if errors.Is(err, io.EOF) {
		j.earlier = nil
		return nil, nil
	}
	return line, err
}

// replay returns the result in a journal's line. An output that was rejected has none.
func replay(line []byte, output *logs.Output) (result attribution.Result, found bool, err error) {
	if !bytes.HasPrefix(line, []byte(outputDigest(output))) {
		return result, false, fmt.Errorf("cannot resume: %s:%d is not what the earlier run read; run without --resume to start again",
			output.Record.File, output.Record.Line)
	}
	err = json.Unmarshal(line[digestLength:], &result)
	return result, result.Verdict != "", err
}

func (j *journal) add(t *traced) error {
	if j == nil || t.replayed {
		return nil
	}
	j.added = true
	_, _ = j.writer.WriteString(outputDigest(&t.Output)) // the next write repeats any error
	_, err := j.writer.Write(t.line)
	return err
}

// close may be called again, to no effect.
func (j *journal) close(keep bool) error {
	if j == nil || j.file == nil {
		return nil
	}
	file := j.file
	j.file = nil
	if keep && (j.added || j.saved > 0) {
		return errors.Join(j.writer.Flush(), file.Close())
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}
