package job

import (
	"context"
	"iter"
	"slices"

	"provd/attribution"
	"provd/audit"
	"provd/audit/logs"
	"provd/audit/summary"
	"provd/ingest"
	"provd/parallel"
)

// pass reads some files once, and tallies their outputs.
type pass struct {
	run    *run
	paths  []string
	layout logs.Options
	tracer audit.Tracer
	tally  *summary.Tally
	files  *summary.Files
	// journal, if set, supplies the first results.
	journal *journal
	encode  bool
}

// pending is an output, with the journal's line for it if there is one.
type pending struct {
	logs.Output
	saved []byte
}

// traced is all that is worked out for one output on any core.
type traced struct {
	audit.Finding
	measures summary.Measures
	line     []byte
	replayed bool
}

func (p *pass) each(ctx context.Context, use func(*traced) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for t, err := range parallel.InOrder(ctx, p.read(ctx), (*pending).Size, p.trace) {
		if err == nil {
			err = use(t)
		}
		if err != nil {
			cancel() // the reader may be waiting for a pipe
			return err
		}
		p.tally.Add(&t.Finding, &t.measures)
		if t.Err != nil && p.run.Rejected != nil {
			p.run.Rejected(&ingest.RecordError{File: t.Record.File, Line: t.Record.Line, Err: t.Err})
		}
	}
	return nil
}

func (p *pass) read(ctx context.Context) iter.Seq2[pending, error] {
	r := p.run
	reading := r.Reading
	reading.Exclude = slices.Concat(reading.Exclude, slices.DeleteFunc([]string{r.Out, r.Report, r.Clean}, func(path string) bool { return path == "" }))
	reading.FileDone = func(file ingest.File) { p.files.Add(file.Path, file.Size, file.SHA256) }
	return func(yield func(pending, error) bool) {
		for output, err := range logs.Read(ctx, p.paths, p.layout, reading) {
			next := pending{Output: output}
			if r.settings.Contamination {
				next.Prompt = "" // an item in the corpus is there whatever else its record holds
			}
			if r.clean == nil {
				next.Record.Fields = nil
			}
			if err == nil {
				next.saved, err = p.journal.next()
			}
			if !yield(next, err) {
				return
			}
		}
	}
}

func (p *pass) trace(ctx context.Context, next *pending) (t *traced, err error) {
	t = &traced{replayed: next.saved != nil}
	tracer := p.tracer
	if t.replayed {
		result, found, err := replay(next.saved, &next.Output)
		if err != nil {
			return nil, err
		}
		if found {
			tracer = func(context.Context, attribution.Request) (attribution.Result, error) { return result, nil }
		}
	}
	if t.Finding, err = audit.TraceOne(ctx, tracer, &next.Output, p.run.Attribution); err != nil {
		return nil, err
	}
	if t.measures, err = p.tally.Measure(ctx, &t.Finding); err == nil && p.encode {
		t.line, err = t.JSONLine()
	}
	return t, err
}
