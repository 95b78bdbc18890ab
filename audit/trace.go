// Package audit traces many outputs at once: on all cores, with the findings in
// the order of the input. Package audit/logs reads the outputs, audit/summary
// turns findings into figures and a report, and audit/job joins the three to
// files. It may import audit/logs, attribution and the packages below them.
package audit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"iter"

	"provd/attribution"
	"provd/audit/logs"
	"provd/parallel"
)

// Tracer attributes one text, as attribution.Attributor.Attribute does. It must
// be safe for concurrent use.
type Tracer func(context.Context, attribution.Request) (attribution.Result, error)

// Finding is the outcome for one output: a Result or, if Err is set, the reason
// that the output has none.
type Finding struct {
	logs.Output
	Result attribution.Result
}

// Failure is the result line of an output that could not be traced.
type Failure struct {
	ID    string `json:"id"`
	Error string `json:"error"`
}

// Trace yields one finding for each output, in order, on the terms of parallel.InOrder.
// A bad output is a finding with Err set; an error of the stream or the store ends it.
func Trace(ctx context.Context, tracer Tracer, outputs iter.Seq2[logs.Output, error], options attribution.Options) iter.Seq2[Finding, error] {
	return parallel.InOrder(ctx, outputs, (*logs.Output).Size, func(ctx context.Context, output *logs.Output) (Finding, error) {
		return TraceOne(ctx, tracer, output, options)
	})
}

// TraceOne is Trace for a single output.
func TraceOne(ctx context.Context, tracer Tracer, output *logs.Output, options attribution.Options) (Finding, error) {
	finding := Finding{Output: *output}
	if output.Err != nil {
		return finding, nil //nolint:nilerr // the finding carries it
	}
	result, err := tracer(ctx, attribution.Request{ID: output.ID, Text: output.Text, Prompt: output.Prompt, Options: options})
	if errors.Is(err, attribution.ErrEmptyText) || errors.Is(err, attribution.ErrTooLong) {
		finding.Err = err
		return finding, nil
	}
	finding.Result = result
	return finding, err
}

// Empty reports whether the output was well formed but had no text.
func (f *Finding) Empty() bool { return errors.Is(f.Err, attribution.ErrEmptyText) }

// JSONLine returns the finding's line of JSON, with its line break: the Result, or a Failure.
func (f *Finding) JSONLine() ([]byte, error) {
	var value any = &f.Result
	if f.Err != nil {
		value = Failure{ID: f.ID, Error: f.Problem()}
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}
