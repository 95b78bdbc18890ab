package job_test

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"provd/attribution"
	"provd/audit/job"
	"provd/document"
	"provd/index/indextest"
)

const (
	passage = "The pilot boat leaves the inner basin two hours before high water, whatever the weather, and waits by the " +
		"striped buoy until the grain ship has shown her lamps. Masters who need a tug should write to pilots@example.org"
	logLines = 120
)

var errStopped = errors.New("stopped")

// harbour is a database in a fresh working folder that holds log.jsonl. Its
// tracer counts its calls, and fails for the output that stopAt names.
type harbour struct {
	job.Database
	calls  atomic.Int64
	stopAt string
}

func newHarbour(t *testing.T, title string) *harbour {
	t.Helper()
	t.Chdir(t.TempDir())
	doc := document.Document{Meta: document.Meta{ID: "pilots", Title: title, Publisher: "Harbour Desk", Tier: document.Reserved}, Text: passage + " a day ahead."}
	h := &harbour{Database: job.Database{Snapshot: indextest.Snapshot(t, indextest.New(t, doc))}}
	attributor := attribution.New(h.Snapshot, nil)
	h.Tracer = func(ctx context.Context, request attribution.Request) (attribution.Result, error) {
		if h.calls.Add(1); request.ID == h.stopAt {
			return attribution.Result{}, errStopped
		}
		return attributor.Attribute(ctx, request)
	}
	write(t, "log.jsonl", logOf(logLines))
	return h
}

func logOf(lines int) string {
	var log strings.Builder
	for i := range lines {
		log.WriteString([]string{
			fmt.Sprintf(`{"text": "Answer %d. %s"}`, i, passage), fmt.Sprintf(`{"text": "My bicycle has %d spokes."}`, i), `{"text": `,
		}[i%3] + "\n")
	}
	return log.String()
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func (h *harbour) run(t *testing.T, j job.Job) (files string, err error) {
	t.Helper()
	j.Logs = []string{"log.jsonl"}
	h.calls.Store(0)
	if _, err = j.Run(t.Context(), h.Database); err != nil {
		return "", err
	}
	for _, path := range []string{j.Out, j.Report, j.Clean} {
		if path != "" {
			files += read(t, path)
		}
	}
	return files, nil
}

func (h *harbour) mustRun(t *testing.T, j job.Job) string {
	t.Helper()
	files, err := h.run(t, j)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func (h *harbour) runUntil(t *testing.T, id string, j job.Job) {
	t.Helper()
	h.stopAt = id
	if _, err := h.run(t, j); !errors.Is(err, errStopped) {
		t.Fatalf("the run ended with %v", err)
	}
	h.stopAt = ""
}

func TestAResumedRunGivesTheSameFiles(t *testing.T) {
	for _, j := range []job.Job{{Out: "out", Report: "report"}, {Out: "out", CSV: true, Clean: "clean"}} {
		h := newHarbour(t, "Pilots")
		want := h.mustRun(t, j)
		whole := h.calls.Load()
		for _, lost := range []int{0, 1, 17, 700} {
			j.Resume = false
			h.runUntil(t, "100", j)
			journal := read(t, ".out.resume")
			write(t, ".out.resume", journal[:len(journal)-lost]) // as a kill leaves it
			j.Resume = true
			if got := h.mustRun(t, j); got != want || h.calls.Load() > whole/4 {
				t.Errorf("with %d bytes lost: same files %t, after %d of %d attributions", lost, got == want, h.calls.Load(), whole)
			}
		}
	}
}

func TestResumeGoesOnWithAGrowingLog(t *testing.T) {
	h := newHarbour(t, "Pilots")
	h.mustRun(t, job.Job{Out: "out", Resume: true})
	write(t, "log.jsonl", logOf(logLines+2))
	got := h.mustRun(t, job.Job{Out: "out", Resume: true})
	if calls := h.calls.Load(); calls != 2 || got != h.mustRun(t, job.Job{Out: "fresh"}) {
		t.Errorf("%d attributions, or other results", calls)
	}
}

func TestResumeRefusesOtherSettingsOrLogs(t *testing.T) {
	h := newHarbour(t, "Pilots")
	h.runUntil(t, "100", job.Job{Out: "out"})
	journal := read(t, ".out.resume")
	_, settingsErr := h.run(t, job.Job{Out: "out", Resume: true, Attribution: attribution.Options{MinConfidence: 0.9}})
	write(t, "log.jsonl", strings.Replace(logOf(logLines), "has 4 spokes", "has 5 spokes", 1))
	_, logErr := h.run(t, job.Job{Out: "out", Resume: true})
	if !strings.Contains(fmt.Sprint(settingsErr), "have changed") || !strings.Contains(fmt.Sprint(logErr), "log.jsonl:5 is not") {
		t.Errorf("got %v, and %v", settingsErr, logErr)
	}
	if read(t, ".out.resume") != journal {
		t.Error("the work done so far was lost")
	}
}

func TestTheReportMasksPersonalData(t *testing.T) {
	h := newHarbour(t, "Pilots")
	page := h.mustRun(t, job.Job{Report: "report"})
	if strings.Contains(page, "pilots@") || strings.Count(page, "••••••@•••••••.•••") != 3 || !strings.Contains(page, "striped buoy") {
		t.Error("want the address masked on both sides of the example, and in the list")
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	h := newHarbour(t, ` =1+1;@SUM(A1), a-b`)
	rows, err := csv.NewReader(strings.NewReader(h.mustRun(t, job.Job{Out: "out", CSV: true}))).ReadAll()
	if err != nil || len(rows) != logLines+1 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	if rows[0][7] != "title" || rows[1][7] != ` '=1+1;'@SUM(A1), a-b` {
		t.Errorf("%s is %q", rows[0][7], rows[1][7])
	}
}
