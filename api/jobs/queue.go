// Package jobs runs audits in the background, one at a time, and carries them
// on after a restart. It may import audit, attribution, index, ingest and the
// leaf packages.
//
// A job is a folder, named by its id:
//
//	job.json       the Job; written last, so a folder without it is debris
//	input          the log, until the job ends or a document is forgotten
//	results.jsonl  one line for each output done; a torn last line is dropped
package jobs

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"provd/index"
	"provd/index/disk"
)

// MaxUnfinished bounds the disk and the open files of waiting jobs.
const MaxUnfinished = 64

// Errors that callers tell apart.
var (
	ErrUnknown = errors.New("no such job")
	ErrFull    = fmt.Errorf("%d jobs are already unfinished", MaxUnfinished)
)

// Status is how far a job has come.
type Status string

// The statuses. Done and Failed are final.
const (
	Queued  Status = "queued"
	Running Status = "running"
	Done    Status = "done"
	Failed  Status = "failed"
)

// Job is one audit.
type Job struct {
	ID            string    `json:"id"`
	Owner         string    `json:"owner" doc:"The id of the key that started it."`
	Created       time.Time `json:"created"`
	Format        string    `json:"format"`
	MinConfidence float64   `json:"min_confidence"`
	Status        Status    `json:"status" enum:"queued,running,done,failed"`
	Outputs       int       `json:"outputs" doc:"The lines of results so far."`
	Error         string    `json:"error" doc:"Why it failed."`
}

func (j *Job) unfinished() bool { return j.Status == Queued || j.Status == Running }

// Queue is the jobs in one folder. It is safe for concurrent use, by one process.
type Queue struct {
	db     index.Database
	folder disk.Folder
	wake   chan struct{}

	// files is held while files change, and from taking a snapshot to storing its
	// results, so that none reach the disk after a Purge that should erase them.
	files sync.Mutex
	// inputs keeps each unfinished job's input open, so that Purge can unlink it.
	inputs map[string]*os.File

	// mu is taken after files. A job changes only under both.
	mu   sync.Mutex
	jobs map[string]Job
}

// Open reads the jobs in a folder, which it makes if need be.
func Open(db index.Database, folder string) (*Queue, error) {
	q := &Queue{db: db, folder: disk.Folder{Path: folder}, wake: make(chan struct{}, 1), inputs: map[string]*os.File{}, jobs: map[string]Job{}}
	if err := q.folder.MakePrivate(); err != nil {
		return nil, err
	}
	if err := q.load(); err != nil {
		q.Close()
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	return q, nil
}

// Close releases the queue's files, once Run has returned.
func (q *Queue) Close() {
	q.files.Lock()
	defer q.files.Unlock()
	for id := range q.inputs {
		q.closeInput(id)
	}
}

// Submit stores a job durably, and returns it with its ID, Created and Status.
func (q *Queue) Submit(job Job, input []byte) (Job, error) {
	q.files.Lock()
	defer q.files.Unlock()
	if len(q.inputs) >= MaxUnfinished {
		return Job{}, ErrFull
	}
	job.ID, job.Created, job.Status = strings.ToLower(rand.Text()), time.Now().UTC(), Queued
	if err := q.create(job, input); err != nil {
		return Job{}, errors.Join(err, q.remove(job.ID))
	}
	select {
	case q.wake <- struct{}{}:
	default:
	}
	return job, nil
}

// List returns every job, oldest first.
func (q *Queue) List() []Job {
	q.mu.Lock()
	defer q.mu.Unlock()
	list := make([]Job, 0, len(q.jobs))
	for _, job := range q.jobs {
		list = append(list, job)
	}
	slices.SortFunc(list, func(a, b Job) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) })
	return list
}

// Results returns the whole lines that a job has written so far.
func (q *Queue) Results(id string) (io.ReadCloser, error) {
	q.files.Lock()
	defer q.files.Unlock()
	if _, ok := q.jobs[id]; !ok {
		return nil, ErrUnknown
	}
	file, err := q.open(id, resultsFile)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{io.LimitReader(file, info.Size()), file}, nil
}

// Delete stops a job and removes its files.
func (q *Queue) Delete(id string) error {
	q.files.Lock()
	defer q.files.Unlock()
	if _, ok := q.jobs[id]; !ok {
		return ErrUnknown
	}
	return q.remove(id)
}

func (q *Queue) set(job Job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs[job.ID] = job
}
