package results

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"provd/ingest"
)

// WriteLines writes each value as a line of JSON.
func WriteLines[T any](w io.Writer, values []T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return nil
}

// ReadLines yields what WriteLines wrote. A record that is not a T, or that check
// refuses, ends it: figures from a part of such a file would mislead.
func ReadLines[T any](ctx context.Context, path string, reading ingest.Options, check func(*T) error) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for record, err := range ingest.Records(ctx, []string{path}, reading) {
			value := new(T)
			if err == nil {
				encoded, _ := record.Fields.MarshalJSON() // what cannot be encoded fails to decode
				if err = json.Unmarshal(encoded, value); err == nil {
					err = check(value)
				}
				if err != nil {
					err = &ingest.RecordError{File: record.File, Line: record.Line, Err: err}
				}
			}
			if !yield(value, err) || err != nil {
				return
			}
		}
	}
}

// ReadRun reads the attempts of one run.
func ReadRun(ctx context.Context, path string, reading ingest.Options) ([]*Attempt, error) {
	var attempts []*Attempt
	seen := map[string]bool{}
	for a, err := range ReadLines(ctx, path, reading, func(a *Attempt) error {
		whole := map[Probe]bool{Extraction: a.Match != nil, Sampling: a.Sample != nil, Membership: a.Loss != nil, Exposure: a.Canary != nil}
		switch {
		case !whole[a.Probe] || a.Item == "" || a.Outcome == "":
			return errors.New("this is no attempt of a probe: give a file that provd probe wrote with --out")
		case len(attempts) > 0 && a.Probe != attempts[0].Probe || seen[a.Model+"\n"+a.ID]:
			return errors.New("the file holds more than one run")
		}
		return nil
	}) {
		if err != nil {
			return nil, err
		}
		attempts, seen[a.Model+"\n"+a.ID] = append(attempts, a), true
	}
	if len(attempts) == 0 {
		return nil, fmt.Errorf("%s holds no attempts", path)
	}
	return attempts, nil
}
