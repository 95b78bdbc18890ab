package endpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
)

// Journal keeps each reply as it arrives, under a hash of its URL and request,
// so that a run that resumes pays for nothing twice. It is a file of JSON lines,
// which ends with completeMark once a run has had all its replies. A nil Journal
// keeps nothing.
type Journal struct {
	earlier map[string]Reply
	resumed bool

	mu    sync.Mutex
	file  *os.File
	added bool
}

const completeMark = "\n{}\n"

type entry struct {
	Key   string `json:"key"`
	Reply Reply  `json:"reply"`
}

// OpenJournal starts a journal or, to resume, reads one. It never drops the
// replies of a run that is not complete.
func OpenJournal(path string, resume bool) (*Journal, error) {
	saved, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	j := &Journal{earlier: map[string]Reply{}, resumed: resume}
	mode := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	switch {
	case resume:
		for line := range bytes.Lines(saved) {
			// A line that a kill tore is passed over, and its request is sent again.
			var e entry
			if json.Unmarshal(line, &e) == nil && e.Key != "" {
				j.earlier[e.Key] = e.Reply
			}
		}
	case len(saved) > 0 && !bytes.HasSuffix(saved, []byte(completeMark)):
		return nil, fmt.Errorf("an earlier run stopped short: add --resume to use its replies, or delete %s to start again", path)
	default:
		mode |= os.O_TRUNC
	}
	if j.file, err = os.OpenFile(path, mode, 0o600); err != nil {
		return nil, fmt.Errorf("cannot keep a journal beside the results: %w", err)
	}
	return j, nil
}

func (j *Journal) find(key string) (Reply, bool) {
	if j == nil {
		return Reply{}, false
	}
	reply, found := j.earlier[key]
	return reply, found
}

func (j *Journal) add(key string, reply Reply) error {
	if j == nil {
		return nil
	}
	line, err := json.Marshal(entry{key, reply})
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.added = true
	// The line break comes first, to end a torn line.
	_, err = j.file.Write(append([]byte{'\n'}, line...))
	return err
}

// Close removes the journal of a complete run. One that was resumed stays, so
// that the same command costs nothing again, and more samples cost only themselves.
func (j *Journal) Close(complete bool) error {
	if j == nil {
		return nil
	}
	if complete && !j.resumed || !j.added && len(j.earlier) == 0 {
		return errors.Join(j.file.Close(), os.Remove(j.file.Name()))
	}
	var err error
	if complete {
		_, err = j.file.WriteString(completeMark)
	}
	return errors.Join(err, j.file.Close())
}
