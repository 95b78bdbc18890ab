package jobs_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"provd/api/jobs"
	"provd/document"
	"provd/index"
	"provd/index/indextest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, db index.Database, folder string) *jobs.Queue {
	t.Helper()
	queue := must(jobs.Open(db, folder))
	t.Cleanup(queue.Close)
	return queue
}

func submit(queue *jobs.Queue, outputs int) (jobs.Job, error) {
	return queue.Submit(jobs.Job{Format: "jsonl"}, []byte(strings.Repeat(`{"text": "a quoted secret"}`+"\n", outputs)))
}

// finish runs a queue until its first job ends, and returns the job and its results.
func finish(t *testing.T, queue *jobs.Queue) (jobs.Job, string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for status := jobs.Queued; status != jobs.Done && status != jobs.Failed; status = queue.List()[0].Status {
			time.Sleep(time.Millisecond)
		}
	}()
	queue.Run(ctx, slog.Default())
	job := queue.List()[0]
	results := must(queue.Results(job.ID))
	defer results.Close()
	return job, string(must(io.ReadAll(results)))
}

func TestAJobResumesWhereverItWasCut(t *testing.T) {
	const outputs = 600
	db := indextest.New(t, document.Document{Text: "something to search"})
	uncut := open(t, db, t.TempDir())
	must(submit(uncut, outputs))
	_, want := finish(t, uncut)
	if !strings.Contains(want, fmt.Sprintf(`{"id":"%d"`, outputs)) {
		t.Fatalf("results: %s", want)
	}
	for _, written := range []int{0, 10, strings.Index(want, "\n") + 1, len(want) / 2, len(want)} {
		folder := t.TempDir()
		crashed := open(t, db, folder)
		id := must(submit(crashed, outputs)).ID
		crashed.Close()
		if err := os.WriteFile(filepath.Join(folder, id, "results.jsonl"), []byte(want[:written]), 0o600); err != nil {
			t.Fatal(err)
		}
		if job, got := finish(t, open(t, db, folder)); job.Status != jobs.Done || job.Outputs != outputs || got != want {
			t.Errorf("cut at %d: %+v with %d bytes of %d", written, job, len(got), len(want))
		}
	}
}

func TestPurgeUnlinksTheInputOfAnUnfinishedJob(t *testing.T) {
	db := indextest.New(t, document.Document{Text: "something to search"})
	for restart, want := range map[bool]jobs.Status{false: jobs.Done, true: jobs.Failed} {
		folder := t.TempDir()
		queue := open(t, db, folder)
		must(submit(queue, 3))
		if err := queue.Purge([]document.Meta{{ID: "gone"}}); err != nil {
			t.Fatal(err)
		}
		for _, file := range must(filepath.Glob(filepath.Join(folder, "*", "*"))) {
			if strings.Contains(string(must(os.ReadFile(file))), "secret") {
				t.Errorf("%s is not erased", file)
			}
		}
		if restart {
			queue.Close()
			queue = open(t, db, folder)
		}
		if job, _ := finish(t, queue); job.Status != want || restart != strings.Contains(job.Error, "submit") {
			t.Errorf("restart %v: %+v", restart, job)
		}
	}
}

func TestTheQueueIsBounded(t *testing.T) {
	queue := open(t, indextest.New(t), t.TempDir())
	for range jobs.MaxUnfinished {
		must(submit(queue, 1))
	}
	if _, err := submit(queue, 1); !errors.Is(err, jobs.ErrFull) {
		t.Fatalf("one too many: %v", err)
	}
	if err := queue.Delete(queue.List()[0].ID); err != nil {
		t.Fatal(err)
	}
	must(submit(queue, 1))
}
