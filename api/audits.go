package api

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"provd/api/jobs"
	"provd/api/keys"
)

type submitParameters struct {
	Format        string  `query:"format" enum:"jsonl,json,csv,tsv,parquet" default:"jsonl" doc:"Of the body, which may also be gzip or zstd."`
	MinConfidence float64 `query:"min_confidence" minimum:"0" maximum:"1" doc:"The confidence from which a document is claimed; 0.75 if 0."`
}

type jobParameters struct {
	ID string `path:"id" minLength:"1"`
}

type jobList struct {
	Jobs []jobs.Job `json:"jobs" doc:"Oldest first."`
}

type submitted struct {
	Location string `header:"Location"`
	Body     jobs.Job
}

func (s *Server) addAudits() {
	auditor := access{role: keys.Auditor}
	always, one := []int{http.StatusNotImplemented}, []int{http.StatusNotImplemented, http.StatusNotFound}
	register(s, route{
		pattern: "POST /v1/audits", id: "submitAudit", access: access{role: keys.Auditor, upload: true},
		rawBody: "application/octet-stream", status: http.StatusAccepted, errors: always,
		summary: "Start an audit job",
		about:   "The body is a log that 'provd audit' reads. The job goes on after a restart, and adds nothing to the usage ledger. It needs a local database.",
	}, withJobs(s, s.submitJob))
	register(s, route{
		pattern: "GET /v1/audits", id: "listAudits", access: auditor, errors: always,
		summary: "List audit jobs", about: "An auditor sees the jobs of their own key, and an admin all.",
	}, withJobs(s, s.listJobs))
	register(s, route{
		pattern: "GET /v1/audits/{id}", id: "getAudit", access: auditor, errors: one,
		summary: "Get an audit job's progress",
	}, withJob(s, func(job jobs.Job) (*reply[jobs.Job], error) { return &reply[jobs.Job]{job}, nil }))
	register(s, route{
		pattern: "GET /v1/audits/{id}/results", id: "auditResults", access: auditor, errors: one, content: bytesOf(jsonLines),
		summary: "Get an audit job's results so far", about: "The lines are those of 'provd audit --out'.",
	}, withJob(s, s.jobResults))
	register(s, route{
		pattern: "DELETE /v1/audits/{id}", id: "deleteAudit", access: auditor, errors: one,
		summary: "Stop an audit job and delete its files",
	}, withJob(s, func(job jobs.Job) (*struct{}, error) { return nil, s.jobs.Delete(job.ID) }))
}

// withJobs wraps a handler that needs the queue.
func withJobs[I, O any](s *Server, handler func(context.Context, *I) (*O, error)) func(context.Context, *I) (*O, error) {
	return func(ctx context.Context, in *I) (*O, error) {
		if s.jobs == nil {
			return nil, huma.Error501NotImplemented("audit jobs need a local database: use /v1/attribute/batch")
		}
		out, err := handler(ctx, in)
		switch {
		case errors.Is(err, jobs.ErrUnknown):
			return nil, huma.Error404NotFound(err.Error())
		case errors.Is(err, jobs.ErrFull):
			return nil, tooMany(s.options.Limits.Timeout.Seconds(), err.Error())
		}
		return out, err
	}
}

// withJob wraps a handler of one job that the caller may see.
func withJob[O any](s *Server, handler func(jobs.Job) (*O, error)) func(context.Context, *jobParameters) (*O, error) {
	return withJobs(s, func(ctx context.Context, in *jobParameters) (*O, error) {
		visible := s.jobsOf(callerOf(ctx))
		at := slices.IndexFunc(visible, func(job jobs.Job) bool { return job.ID == in.ID })
		if at < 0 {
			return nil, jobs.ErrUnknown
		}
		return handler(visible[at])
	})
}

func (s *Server) jobsOf(caller *keys.Key) []jobs.Job {
	return slices.DeleteFunc(s.jobs.List(), func(job jobs.Job) bool { return caller.Role != keys.Admin && job.Owner != caller.ID })
}

func (s *Server) submitJob(ctx context.Context, in *submitParameters) (*submitted, error) {
	job, err := s.jobs.Submit(jobs.Job{Owner: callerOf(ctx).ID, Format: in.Format, MinConfidence: in.MinConfidence}, bodyOf(ctx))
	return &submitted{"/v1/audits/" + job.ID, job}, err
}

func (s *Server) listJobs(ctx context.Context, _ *struct{}) (*reply[jobList], error) {
	return &reply[jobList]{jobList{s.jobsOf(callerOf(ctx))}}, nil
}

func (s *Server) jobResults(job jobs.Job) (*huma.StreamResponse, error) {
	results, err := s.jobs.Results(job.ID)
	if err != nil {
		return nil, err
	}
	return streamed(jsonLines, func(w http.ResponseWriter, _ *http.Request) {
		defer results.Close()
		if _, err := io.Copy(w, results); err != nil {
			panic(http.ErrAbortHandler)
		}
	}), nil
}
