package probe

import (
	"context"
	"errors"

	"provd/audit/probe/results"
	"provd/audit/summary"
	"provd/ingest"
	"provd/outfile"
	"provd/report"
)

// outputs are opened before the first request, so that a wrong path costs nothing. Either may be nil.
type outputs struct{ lines, page *outfile.File }

func createOutputs(lines, page string) (o outputs, err error) {
	if lines != "" {
		o.lines, err = outfile.Create(lines)
	}
	if page != "" && err == nil {
		if o.page, err = outfile.Create(page); err != nil {
			o.discard()
		}
	}
	return o, err
}

func (o outputs) discard() {
	o.lines.Discard()
	o.page.Discard()
}

func (o outputs) write(attempts []*results.Attempt, page func() report.Page) error {
	if err := commitLines(o.lines, attempts); err != nil || o.page == nil {
		return err
	}
	if err := page().Write(o.page); err != nil {
		return err
	}
	return o.page.Commit()
}

func commitLines[T any](file *outfile.File, values []T) error {
	if file == nil {
		return nil
	}
	if err := results.WriteLines(file, values); err != nil {
		return err
	}
	return file.Commit()
}

// Save writes values to a file as JSON Lines.
func Save[T any](path string, values []T) error {
	if err := outfile.JSONLines().Check(path); err != nil {
		return err
	}
	file, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	return commitLines(file, values)
}

// Compare sets the files of two runs against each other, and writes a report if a path is given for it.
func Compare(ctx context.Context, before, after, reportPath string, reading ingest.Options) (*results.Comparison, error) {
	runs := &summary.Files{}
	earlier, errBefore := results.ReadRun(ctx, before, recording(reading, runs))
	later, errAfter := results.ReadRun(ctx, after, recording(reading, runs))
	if err := errors.Join(errBefore, errAfter, outfile.HTML().Check(reportPath), outfile.CheckDistinct([]string{reportPath}, []string{before, after})); err != nil {
		return nil, err
	}
	comparison, err := results.Compare(earlier, later)
	if err != nil {
		return nil, err
	}
	comparison.Runs = runs
	files, err := createOutputs("", reportPath)
	if err != nil {
		return nil, err
	}
	defer files.discard()
	return comparison, files.write(nil, comparison.Page)
}
