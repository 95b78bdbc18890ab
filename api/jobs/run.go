package jobs

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"math"
	"slices"

	"provd/attribution"
	"provd/audit"
	"provd/audit/logs"
	"provd/ingest"
)

// A chunk of outputs is traced in one snapshot and stored at once. It is about
// a second's work, which is how long forget may have to wait.
const (
	chunkOutputs = 256
	chunkBytes   = 2 << 20
)

// Run works through the jobs, oldest first, until ctx ends.
func (q *Queue) Run(ctx context.Context, log *slog.Logger) {
	for ctx.Err() == nil {
		list := q.List()
		next := slices.IndexFunc(list, func(job Job) bool { return job.unfinished() })
		if next < 0 {
			select {
			case <-q.wake:
			case <-ctx.Done():
			}
			continue
		}
		id := list[next].ID
		failure := q.run(ctx, id)
		if ctx.Err() != nil || errors.Is(failure, ErrUnknown) {
			continue
		}
		if err := errors.Join(failure, q.conclude(id, failure)); err != nil {
			log.Error("audit job failed", "job", id, "error", err)
		}
	}
}

// with runs a step on a job's files, unless the job has been deleted.
func (q *Queue) with(id string, step func(Job) error) error {
	q.files.Lock()
	defer q.files.Unlock()
	job, ok := q.jobs[id]
	if !ok {
		return ErrUnknown
	}
	return step(job)
}

func (q *Queue) conclude(id string, failure error) error {
	return q.with(id, func(job Job) error {
		if failure == nil {
			return q.end(job, Done, "")
		}
		var err error
		job.Outputs, err = q.keepWholeLines(id)
		return errors.Join(err, q.end(job, Failed, "the server failed: its log has the cause"))
	})
}

func (q *Queue) run(ctx context.Context, id string) error {
	var (
		started Job
		input   []byte
	)
	err := q.with(id, func(job Job) (err error) {
		job.Status = Running
		q.set(job)
		started = job
		input, err = io.ReadAll(io.NewSectionReader(q.inputs[id], 0, math.MaxInt64))
		return err
	})
	if err != nil {
		return err
	}

	var chunk []logs.Output
	skip, size := started.Outputs, 0
	store := func(job Job) error { return q.trace(ctx, job, chunk) }
	for output, err := range logs.FromRecords(ingest.RecordsOfBytes(ctx, "input."+started.Format, input, ingest.Options{}), logs.Options{}) {
		if err != nil {
			return err
		}
		if skip--; skip >= 0 {
			continue
		}
		chunk, size = append(chunk, output), size+output.Size()
		if len(chunk) == chunkOutputs || size >= chunkBytes {
			if err := q.with(id, store); err != nil {
				return err
			}
			chunk, size = nil, 0
		}
	}
	return q.with(id, store)
}

// trace appends the results of a chunk to a job's.
func (q *Queue) trace(ctx context.Context, job Job, chunk []logs.Output) error {
	snapshot, err := q.db.Snapshot(ctx)
	if err != nil {
		return err
	}
	defer snapshot.Release()
	outputs := func(yield func(logs.Output, error) bool) {
		for _, output := range chunk {
			if !yield(output, nil) {
				return
			}
		}
	}
	var lines []byte
	tracer := attribution.New(snapshot, snapshot.Model()).Attribute
	for finding, err := range audit.Trace(ctx, tracer, outputs, attribution.Options{MinConfidence: job.MinConfidence}) {
		if err != nil {
			return err
		}
		line, err := finding.JSONLine()
		if err != nil {
			return err
		}
		lines = append(lines, line...)
	}
	if err := q.appendResults(job.ID, lines); err != nil {
		return err
	}
	job.Outputs += len(chunk)
	q.set(job)
	return nil
}
