package api_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"provd/api"
	"provd/api/jobs"
	"provd/api/keys"
	"provd/index"
)

func (f *fixture) submit(token string, texts ...string) jobs.Job {
	var log strings.Builder
	for _, text := range texts {
		fmt.Fprintf(&log, "{\"text\": %q}\n", text)
	}
	return decode[jobs.Job](f.expect(http.StatusAccepted, request(token, "POST /v1/audits", log.String())))
}

// results waits for a job to be done, and returns its lines.
func (f *fixture) results(token string, job jobs.Job) []string {
	f.t.Helper()
	for job.Status != jobs.Done {
		if job = decode[jobs.Job](f.ok(token, "GET /v1/audits/"+job.ID, nil)); job.Status == jobs.Failed {
			f.t.Fatalf("%+v\n%s", job, &f.log)
		}
		time.Sleep(5 * time.Millisecond)
	}
	return strings.SplitAfter(f.ok(token, "GET /v1/audits/"+job.ID+"/results", nil).Body.String(), "\n")[:job.Outputs]
}

func assertNowhere(t *testing.T, folder string, secrets ...string) {
	t.Helper()
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		for _, secret := range secrets {
			if bytes.Contains(data, []byte(secret)) {
				t.Errorf("%s holds %q", path, secret)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestJobsBelongToTheirKey(t *testing.T) {
	f := start(t, api.Limits{})
	owner, other := f.key(keys.Auditor), f.key(keys.Auditor)
	job := f.submit(owner, tides, "")
	lines := f.results(owner, job)
	if want := f.ok(owner, "POST /v1/attribute", object{"id": "1", "text": tides}).Body.String(); lines[0] != want || !strings.Contains(lines[1], `"error"`) {
		t.Errorf("got %q, want first %q", lines, want)
	}
	f.expect(http.StatusNotFound, request(other, "GET /v1/audits/"+job.ID+"/results", nil))
	f.expect(http.StatusNotFound, request(other, "DELETE /v1/audits/"+job.ID, nil))
	f.expect(http.StatusNoContent, request(owner, "DELETE /v1/audits/"+job.ID, nil))
	f.expect(http.StatusNotFound, request(owner, "GET /v1/audits/"+job.ID, nil))
	assertNowhere(t, filepath.Join(f.folder, index.JobsFolder), "Dredging")
}

func TestForgetReachesJobsAndTheLedger(t *testing.T) {
	forget := index.Request{Selector: index.Selector{IDs: []string{"news/1"}}}
	elsewhere := func(f *fixture) {
		db := must(index.Open(t.Context(), f.folder, index.Options{NoModel: true, Purge: api.Purge}))
		defer db.Close()
		must(db.Forget(t.Context(), forget))
	}
	for name, erase := range map[string]func(*fixture){
		"over HTTP":        func(f *fixture) { f.ok("", "POST /v1/forget", forget) },
		"beside a server":  elsewhere,
		"without a server": func(f *fixture) { f.stop(); elsewhere(f); f.open() },
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, api.Limits{})
			f.trace("", object{"text": tides})
			f.ok("", "GET /v1/usage", nil)
			f.trace("", object{"text": tides})
			job := f.submit("", tides, orchard)
			before := f.results("", job)
			erase(f)
			if after := f.results("", job); !strings.Contains(after[0], "forgotten") || after[1] != before[1] {
				t.Errorf("results: %q", after)
			}
			f.ok("", "GET /v1/usage", nil)
			if rows := must(f.Database().State().Scan(t.Context(), "usage/")); len(rows) > 0 {
				t.Errorf("the ledger holds %q", rows)
			}
			f.stop()
			assertNowhere(t, f.folder, "Xylograph", "dredging-zq7", "Quillhaven", "Harbour Desk")
		})
	}
}
