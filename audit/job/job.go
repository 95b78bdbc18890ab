// Package job runs an audit from files to files: results, a clean subset and a
// report, with a journal from which a killed run resumes. It may import the
// other packages of audit, and the packages below them.
package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"provd/attribution"
	"provd/audit"
	"provd/audit/logs"
	"provd/audit/summary"
	"provd/index"
	"provd/ingest"
	"provd/outfile"
)

// Job describes one audit. Only Logs is required.
type Job struct {
	// Logs hold the outputs. Control holds texts known to have no source, and
	// Baseline human text to compare novelty with.
	Logs, Control, Baseline []string
	Layout                  logs.Options
	Attribution             attribution.Options
	// Benchmark says that the logs are a benchmark's items. Clean implies it.
	Benchmark bool
	// Detailed asks for the figures that cost time. Report implies it.
	Detailed bool
	Pool     summary.Cents
	Gates    []summary.Gate

	// Out gets the results, as CSV or else as JSON Lines; "-" is Stdout. Report
	// gets the HTML report, and Clean the records that are not in the corpus.
	Out, Report, Clean string
	CSV                bool
	// Resume takes over the results of an earlier run that wrote to the same file.
	Resume bool
	// Version is that of the program, for the report.
	Version string

	Stdout io.Writer
	// Reading is passed to the reader of files, for its Stdin, Exclude and Progress.
	Reading ingest.Options
	// Rejected, if set, is told of each output that has no result.
	Rejected func(error)
	// Resuming, if set, is told how many results are taken over.
	Resuming func(results int)
}

// Database is what a job is run against.
type Database struct {
	Snapshot index.Snapshot
	Inputs   []index.Input
	Tracer   audit.Tracer
}

// Check finds what is wrong with a job in itself.
func (j *Job) Check() error {
	inputs := slices.Concat(j.Logs, j.Control, j.Baseline)
	stdin := slices.Index(inputs, "-")
	switch {
	case len(j.Logs) == 0:
		return errors.New("name the files or folders to audit, or - for stdin")
	case stdin >= 0 && slices.Contains(inputs[stdin+1:], "-"):
		return errors.New("stdin can be read only once")
	case j.Report == "-" || j.Clean == "-":
		return errors.New("only --out can go to stdout: name a file")
	case j.Resume && j.journalPath() == "":
		return errors.New("--resume needs the file that the earlier run wrote: give --out or --report")
	}
	return cmp.Or(outfile.CheckDistinct([]string{j.Out, j.Report, j.Clean}, inputs),
		outfile.JSONLines().Check(j.Clean), outfile.HTML().Check(j.Report))
}

// Run carries the job out. After an error, Out has the results so far, and Report and Clean are untouched.
func (j *Job) Run(ctx context.Context, db Database) (*summary.Summary, error) {
	if err := j.Check(); err != nil {
		return nil, err
	}
	r := &run{Job: j, db: db, settings: j.measured()}
	defer r.abandon()
	if err := r.prepare(); err != nil {
		return nil, err
	}
	provenance := &summary.Provenance{Version: j.Version, Settings: j.flags(), Corpus: CorpusOf(db.Snapshot, db.Inputs)}
	// These two come first, so that a fault in them shows before the long part.
	control, err := r.reference(ctx, j.Control, db.Tracer, summary.Settings{}, &provenance.Control)
	if err != nil {
		return nil, err
	}
	baseline, err := r.reference(ctx, j.Baseline, claimNothing, summary.Settings{Overlap: true}, &provenance.Baseline)
	if err != nil {
		return nil, err
	}
	tally, err := r.auditLogs(ctx, &provenance.Logs)
	if err != nil {
		return nil, err
	}

	s := tally.Summary()
	s.Provenance = provenance
	if control != nil {
		s.Control = &summary.Control{Outputs: control.Outputs, FalseClaims: control.Rates.Attributed}
	}
	if baseline != nil {
		s.Baseline = baseline.Overlap
	}
	if j.Pool > 0 {
		s.Payout = tally.Payout(j.Pool)
	}
	for _, gate := range j.Gates {
		s.Gates = append(s.Gates, s.Check(gate))
	}
	return s, r.finish(ctx, tally, s)
}

func (j *Job) gatedOn(subject string) bool {
	return slices.ContainsFunc(j.Gates, func(gate summary.Gate) bool { return gate.Subject == subject })
}

func (j *Job) measured() summary.Settings {
	detailed := j.Detailed || j.Report != ""
	return summary.Settings{
		GroupBy:       j.Layout.GroupBy,
		Overlap:       detailed || len(j.Baseline) > 0,
		PersonalData:  detailed || j.gatedOn(summary.SubjectPersonalData),
		Contamination: j.Benchmark || j.Clean != "" || j.gatedOn(summary.SubjectContaminated),
	}
}

// claimNothing stands in for attribution where only overlap is measured.
func claimNothing(_ context.Context, request attribution.Request) (attribution.Result, error) {
	if strings.TrimSpace(request.Text) == "" {
		return attribution.Result{}, attribution.ErrEmptyText
	}
	return attribution.Result{Verdict: attribution.None}, nil
}

func nothingIn(paths []string) error {
	return fmt.Errorf("no texts found in %s", strings.Join(paths, ", "))
}
