// Package probe measures what a model has memorised, by questioning it: with
// passages of the corpus, with free prompts, by its loss on texts, and about
// planted canaries. It may import its sub-packages, the other packages of audit,
// and the packages below them.
package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"provd/audit/job"
	"provd/audit/probe/endpoint"
	"provd/audit/probe/results"
	"provd/audit/summary"
	"provd/ingest"
	"provd/outfile"
	"provd/report"
)

// Plan is one of the probes with its settings: Extraction, Sampling, Membership or Exposure.
type Plan interface {
	// Files are those that it reads.
	Files() []string
	// NeedsCorpus reports whether Run must be given a database.
	NeedsCorpus() bool
	kind() results.Probe
	// tasks returns the attempts on one model. An item's come together, so that a run that stops early is a fair sample.
	tasks(ctx context.Context, r *run) ([]task, error)
}

// Job describes one run of a probe.
type Job struct {
	Plan   Plan
	Server endpoint.Server
	Models []string
	Limits endpoint.Limits
	// Concurrency is the most requests under way at once.
	Concurrency int
	// Out gets the attempts as JSON Lines, and Report the HTML report.
	Out, Report string
	// Resume takes over the replies of an earlier run that wrote to the same file.
	Resume bool
	// Version and Settings, the options as they were typed, are for the report.
	Version  string
	Settings []string

	// Reading is passed to the reader of files.
	Reading ingest.Options
	// Rejected, if set, is told of each record of an input that is passed over.
	Rejected func(error)
	// Progress, if set, is told of each finished attempt, from any goroutine.
	Progress func(done, total int64)
}

// run is a job under way.
type run struct {
	*Job
	db      job.Database
	session *endpoint.Session
	inputs  summary.Files
	notes   []string
}

// Check finds what is wrong with a job in itself.
func (j *Job) Check() error {
	switch {
	case j.Out == "-" || j.Report == "-":
		return errors.New("--out and --report need a file's name")
	case j.Resume && j.journalPath() == "":
		return errors.New("--resume needs the file that the earlier run wrote: give --out or --report")
	case len(slices.Compact(slices.Sorted(slices.Values(j.Models)))) < len(j.Models):
		return errors.New("a model is named twice")
	}
	return cmp.Or(outfile.CheckDistinct([]string{j.Out, j.Report}, j.Plan.Files()),
		outfile.JSONLines().Check(j.Out), outfile.HTML().Check(j.Report))
}

func (j *Job) journalPath() string {
	for _, path := range []string{j.Out, j.Report} {
		if path != "" && outfile.IsRegular(path) {
			return outfile.Beside(path, ".replies")
		}
	}
	return ""
}

// Run carries the job out. A spent budget and single failures are no error: they
// are counted in the summary. After an error Out and Report are untouched, and
// the replies so far are kept for a run that resumes.
func (j *Job) Run(ctx context.Context, db job.Database) (s *results.Summary, err error) {
	if err := j.Check(); err != nil {
		return nil, err
	}
	files, err := createOutputs(j.Out, j.Report)
	if err != nil {
		return nil, err
	}
	defer files.discard()
	var journal *endpoint.Journal
	if path := j.journalPath(); path != "" {
		if journal, err = endpoint.OpenJournal(path, j.Resume); err != nil {
			return nil, err
		}
	}
	defer func() { err = errors.Join(err, journal.Close(err == nil && s.Attempts.Missing() == 0)) }()
	r := &run{Job: j, db: db, session: endpoint.NewSession(j.Limits, journal)}
	defer r.session.Close()

	tasks, err := j.Plan.tasks(ctx, r)
	if err != nil {
		return nil, err
	}
	attempts, err := r.attempt(ctx, tasks)
	if err != nil {
		return nil, err
	}
	if s, err = r.summarise(ctx, attempts); err != nil {
		return nil, err
	}
	return s, files.write(attempts, s.Page)
}

func (r *run) summarise(ctx context.Context, attempts []*results.Attempt) (*results.Summary, error) {
	audited, err := r.audit(ctx, attempts)
	if err != nil {
		return nil, err
	}
	s := results.Summarise(r.Plan.kind(), attempts)
	if s.Attempts.CutShort > 0 {
		r.notef("Replies that the limit of tokens ended too early to match: %s. Raise --max-tokens.", report.Count(s.Attempts.CutShort))
	}
	if at := slices.IndexFunc(attempts, func(a *results.Attempt) bool { return a.Outcome == results.Failed }); at >= 0 {
		r.notef("The first failure: %s", attempts[at].Error)
	}
	s.Audit, s.Notes = audited, append(s.Notes, r.notes...)
	s.Requests.Sent, s.Requests.Resumed = r.session.Requests()
	s.Provenance = &summary.Provenance{Version: r.Version, Settings: r.Settings}
	if r.inputs.Count > 0 {
		s.Provenance.Inputs = &r.inputs
	}
	if r.db.Snapshot != nil {
		s.Provenance.Corpus = job.CorpusOf(r.db.Snapshot, r.db.Inputs)
	}
	return s, nil
}

func (r *run) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// reading returns the options with which an input is read, and recorded for the report.
func (r *run) reading() ingest.Options {
	reading := recording(r.Reading, &r.inputs)
	reading.Exclude = slices.Concat(reading.Exclude, slices.DeleteFunc([]string{r.Out, r.Report}, func(path string) bool { return path == "" }))
	return reading
}

func recording(reading ingest.Options, files *summary.Files) ingest.Options {
	reading.FileDone = func(file ingest.File) { files.Add(file.Path, file.Size, file.SHA256) }
	return reading
}

func (r *run) reject(err error) {
	if r.Rejected != nil {
		r.Rejected(err)
	}
}
