package jobs

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"provd/index/disk"
)

// The files of a job. All that follows is called under Queue.files.
const (
	jobFile     = "job.json"
	inputFile   = "input"
	resultsFile = "results.jsonl"
)

// open opens a file so that Windows too can delete it while it is open.
func (q *Queue) open(id, name string) (*os.File, error) {
	return os.OpenInRoot(q.folder.Join(id), name)
}

func (q *Queue) create(job Job, input []byte) error {
	folder := q.folder.Sub(job.ID)
	err := errors.Join(folder.Make(), folder.Write(inputFile, bytes.NewReader(input)), folder.Write(resultsFile, bytes.NewReader(nil)), q.folder.Sync())
	if err != nil {
		return err
	}
	file, err := q.open(job.ID, inputFile)
	if err != nil {
		return err
	}
	q.inputs[job.ID] = file
	return q.save(job)
}

func (q *Queue) save(job Job) error {
	q.set(job)
	data, err := json.Marshal(job)
	if err != nil {
		return err
	}
	return q.folder.Sub(job.ID).Write(jobFile, bytes.NewReader(data))
}

// end gives a job its final status and deletes its input.
func (q *Queue) end(job Job, status Status, reason string) error {
	job.Status, job.Error = status, reason
	q.closeInput(job.ID)
	return errors.Join(q.save(job), q.folder.Sub(job.ID).Remove(inputFile))
}

func (q *Queue) remove(id string) error {
	q.closeInput(id)
	q.mu.Lock()
	delete(q.jobs, id)
	q.mu.Unlock()
	return errors.Join(q.folder.Sub(id).Remove(jobFile), q.folder.Remove(id))
}

func (q *Queue) closeInput(id string) {
	if file := q.inputs[id]; file != nil {
		_ = file.Close() // it was only read
		delete(q.inputs, id)
	}
}

// load reads every job, and mends what a crash left.
func (q *Queue) load() error {
	folders, err := os.ReadDir(q.folder.Path)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		if err := q.loadJob(folder.Name()); err != nil {
			return fmt.Errorf("job %s: %w; delete its folder to go on", folder.Name(), err)
		}
	}
	return nil
}

func (q *Queue) loadJob(id string) error {
	folder := q.folder.Sub(id)
	data, err := folder.Read(jobFile)
	if errors.Is(err, fs.ErrNotExist) {
		return q.remove(id)
	}
	var job Job
	if err == nil {
		err = errors.Join(json.Unmarshal(data, &job), folder.Remove(resultsFile+disk.TempSuffix))
	}
	if err != nil {
		return err
	}
	job.ID = id
	if !job.unfinished() {
		q.set(job)
		return folder.Remove(inputFile)
	}
	if job.Outputs, err = q.keepWholeLines(id); err != nil {
		return err
	}
	file, err := q.open(id, inputFile)
	if errors.Is(err, fs.ErrNotExist) {
		return q.end(job, Failed, "forget erased the job's input, which could hold the forgotten text: submit the remaining outputs again")
	}
	if err == nil {
		q.inputs[id] = file
		q.set(job)
	}
	return err
}

// keepWholeLines drops a torn last line from a job's results, and counts the rest.
func (q *Queue) keepWholeLines(id string) (lines int, err error) {
	err = q.rewriteResults(id, func(line []byte) ([]byte, error) {
		lines++
		return line, nil
	})
	return lines, err
}

// rewriteResults replaces each whole line of a job's results by what edit makes of it.
func (q *Queue) rewriteResults(id string, edit func(line []byte) ([]byte, error)) error {
	return q.folder.Sub(id).Write(resultsFile, writerFunc(func(w io.Writer) error {
		return q.eachResult(id, func(line []byte) error {
			line, err := edit(line)
			if err == nil {
				_, err = w.Write(line)
			}
			return err
		})
	}))
}

func (q *Queue) eachResult(id string, visit func(line []byte) error) error {
	file, err := q.open(id, resultsFile)
	if err != nil {
		return err
	}
	defer file.Close()
	for reader := bufio.NewReader(file); ; {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(line)
		}
		if err != nil {
			return err
		}
	}
}

func (q *Queue) appendResults(id string, lines []byte) error {
	file, err := os.OpenFile(q.folder.Sub(id).Join(resultsFile), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(lines)
	return errors.Join(err, file.Sync(), file.Close())
}

// writerFunc is an io.WriterTo whose count nobody reads.
type writerFunc func(io.Writer) error

func (fill writerFunc) WriteTo(w io.Writer) (int64, error) {
	buffered := bufio.NewWriter(w)
	return 0, errors.Join(fill(buffered), buffered.Flush())
}
