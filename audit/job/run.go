package job

import (
	"context"
	"errors"
	"slices"

	"provd/audit"
	"provd/audit/summary"
	"provd/outfile"
)

// run is a job under way, with its open files. Those it does not need are nil.
type run struct {
	*Job
	db       Database
	settings summary.Settings

	report  *outfile.File
	clean   *cleanWriter
	results *resultWriter
	journal *journal
}

// prepare opens the files that are written under another name, so that a wrong
// path costs no work.
func (r *run) prepare() (err error) {
	if r.Report != "" {
		if r.report, err = outfile.Create(r.Report); err != nil {
			return err
		}
	}
	if r.Clean != "" {
		r.clean = &cleanWriter{}
		r.clean.file, err = outfile.Create(r.Clean)
	}
	return err
}

// reference sums up the control texts or the baseline, if there are any.
func (r *run) reference(ctx context.Context, paths []string, tracer audit.Tracer, settings summary.Settings, files **summary.Files) (*summary.Summary, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	*files = &summary.Files{}
	p := pass{run: r, paths: paths, layout: r.Layout, tracer: tracer, tally: summary.NewTally(r.db.Snapshot, settings), files: *files}
	p.layout.GroupBy, p.layout.Fields.Optional = nil, true
	if err := p.each(ctx, func(*traced) error { return nil }); err != nil {
		return nil, err
	}
	s := p.tally.Summary()
	if s.Outputs.Traced == 0 {
		return nil, nothingIn(paths)
	}
	return s, nil
}

func (r *run) auditLogs(ctx context.Context, files **summary.Files) (tally *summary.Tally, err error) {
	if path := r.journalPath(); path != "" {
		if r.journal, err = openJournal(path, r.terms(), r.Resume); err != nil {
			return nil, err
		}
		if r.Resume && r.Resuming != nil {
			r.Resuming(r.journal.saved)
		}
	}
	*files = &summary.Files{}
	tally = summary.NewTally(r.db.Snapshot, r.settings)
	p := pass{run: r, paths: r.Logs, layout: r.Layout, tracer: r.db.Tracer, tally: tally, files: *files, journal: r.journal, encode: r.Out != "" || r.journal != nil}
	read := 0
	err = p.each(ctx, func(t *traced) error {
		read++
		return r.write(t)
	})
	if err == nil && read == 0 {
		err = nothingIn(r.Logs)
	}
	return tally, err
}

func (r *run) write(t *traced) (err error) {
	// Earlier results are replaced only once there is a new one.
	if r.results == nil && r.Out != "" {
		if r.results, err = r.openResults(); err != nil {
			return err
		}
	}
	return errors.Join(r.journal.add(t), r.results.add(t), r.clean.add(t))
}

func (r *run) finish(ctx context.Context, tally *summary.Tally, s *summary.Summary) (err error) {
	if err := errors.Join(r.results.commit(), r.clean.commit()); err != nil {
		return err
	}
	if r.report != nil {
		if s.Examples, err = tally.Examples(ctx, r.db.Tracer, r.Attribution); err != nil {
			return err
		}
		if err := s.Page().Write(r.report); err != nil {
			return err
		}
		if err := r.report.Commit(); err != nil {
			return err
		}
	}
	// A run that resumes keeps its journal, so that a growing log can be audited again and again.
	return r.journal.close(r.Resume)
}

// abandon closes whatever is still open, and keeps the work done so far.
func (r *run) abandon() {
	r.report.Discard()
	if r.clean != nil {
		r.clean.file.Discard()
	}
	_ = r.results.commit() // the error that ended the run is the one to report
	_ = r.journal.close(true)
}

func (j *Job) journalPath() string {
	paths := []string{j.Out, j.Report, j.Clean}
	at := slices.IndexFunc(paths, func(path string) bool { return path != "" && path != "-" && outfile.IsRegular(path) })
	if at < 0 {
		return ""
	}
	return outfile.Beside(paths[at], ".resume")
}
