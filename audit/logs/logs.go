// Package logs finds a model's outputs, each with its prompt, in the records of
// logs: plain lines, API requests and responses, conversations and data exports.
// Of provd it imports only ingest and its sub-packages.
package logs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"provd/ingest"
	"provd/ingest/record"
)

// Output is one text that a model wrote, or a record that could not be read.
type Output struct {
	// ID is the record's id, or else its line, or the path of a file that is one
	// text. Where a record has several outputs, "#1", "#2" and so on follow.
	ID           string
	Text, Prompt string
	// Err says why the output cannot be traced.
	Err error
	// Record is where it was read. Turn counts that record's outputs from 0.
	Record ingest.Record
	Turn   int
	// Conversation, if set, is shared by records that belong together.
	// Otherwise each record is a conversation of its own.
	Conversation string
	// Groups has the value of each field of Options.GroupBy.
	Groups []string
}

// Size is about how many bytes the output holds.
func (o *Output) Size() int { return len(o.Text) + len(o.Prompt) }

// Problem is Err with the file's name and the line. It leaves out the folder,
// so that results do not depend on where the logs are kept.
func (o *Output) Problem() string {
	located := ingest.RecordError{Line: o.Record.Line, Err: o.Err}
	if o.Record.File != "" {
		located.File = filepath.Base(o.Record.File)
	}
	return located.Error()
}

// Options says how to read records. The zero value reads the known layouts.
type Options struct {
	Fields Fields
	// GroupBy names fields to keep with each output. A message's own field
	// comes before that of the response, the record or the request.
	GroupBy []string
}

// Read yields the outputs of files, folders and "-". A bad record is an Output
// with Err set; an error ends the stream.
func Read(ctx context.Context, paths []string, options Options, reading ingest.Options) iter.Seq2[Output, error] {
	reading.Fields = options.Fields.columns()
	return func(yield func(Output, error) bool) {
		folder, unmet, readable := commonFolder(paths), options.Fields.required(), false
		for output, err := range FromRecords(ingest.Records(ctx, paths, reading), options) {
			if output.ID == output.Record.File {
				output.ID = filepath.ToSlash(strings.TrimPrefix(output.ID, folder))
			}
			unmet = slices.DeleteFunc(unmet, func(name string) bool { return output.Record.Fields.Get(name) != nil })
			if readable = readable || err == nil && output.Err == nil; !yield(output, err) {
				return
			}
		}
		if readable {
			reading.WarnUnmet(unmet)
		}
	}
}

// FromRecords is Read for records that are already at hand.
func FromRecords(records iter.Seq2[ingest.Record, error], options Options) iter.Seq2[Output, error] {
	return func(yield func(Output, error) bool) {
		for r, err := range records {
			found := exchange{}
			if rejection, ok := errors.AsType[*ingest.RecordError](err); ok {
				r, found = ingest.Record{File: rejection.File, Line: rejection.Line}, rejected(rejection)
			} else if err != nil {
				yield(Output{}, err)
				return
			} else {
				found = readExchange(r.Fields, &options.Fields)
			}
			for output := range found.outputs(r, &options) {
				if !yield(output, nil) {
					return
				}
			}
		}
	}
}

// exchange is what a record holds, whatever its layout.
type exchange struct {
	id, conversation string
	turns            []turn
	// scopes are the objects in which a field of GroupBy is looked for, nearest first.
	scopes []record.Object
	err    error
	// isEmptyLog marks a file without records, which gives no output.
	isEmptyLog bool
}

// maxTurns is several times the longest conversations. Each turn's prompt holds
// all those before it, so the work grows with the square of their number.
const maxTurns = 10_000

func (e *exchange) outputs(r ingest.Record, options *Options) iter.Seq[Output] {
	return func(yield func(Output) bool) {
		if e.isEmptyLog {
			return
		}
		shared := Output{
			ID:           cmp.Or(named(r.Fields, options.Fields.ID), e.id, strconv.Itoa(r.Line)),
			Conversation: cmp.Or(named(r.Fields, options.Fields.Conversation), e.conversation),
			Record:       r, Err: e.err,
		}
		var answers []int
		for i := range e.turns {
			if e.turns[i].role == answer {
				answers = append(answers, i)
			}
		}
		switch {
		case e.err != nil:
		case len(e.turns) > maxTurns:
			shared.Err = fmt.Errorf("the conversation has more than the limit of %d turns", maxTurns)
		case len(answers) == 0:
			shared.Err = errors.New("the conversation has no text from the assistant")
		}
		if shared.Err != nil {
			yield(shared)
			return
		}
		for n, at := range answers {
			output := shared
			output.Turn, output.Text, output.Prompt = n, e.turns[at].text, promptOf(e.turns, at)
			if len(answers) > 1 {
				output.ID += "#" + strconv.Itoa(n+1)
			}
			for _, field := range options.GroupBy {
				output.Groups = append(output.Groups, e.lookUp(&e.turns[at], field))
			}
			if !yield(output) {
				return
			}
		}
	}
}

func (e *exchange) lookUp(t *turn, field string) string {
	value := named(t.message, field)
	if field == "model" {
		value = cmp.Or(value, first(t.message, "metadata.model_slug")) // ChatGPT's export
	}
	for _, scope := range e.scopes {
		value = cmp.Or(value, named(scope, field))
	}
	return value
}

// named returns a field as text, and "" if no name is given.
func named(fields record.Object, name string) string {
	if name == "" {
		return ""
	}
	return record.String(fields.Get(name))
}

// first returns the first of some fields that has text.
func first(fields record.Object, names ...string) string {
	for _, name := range names {
		if value := named(fields, name); value != "" {
			return value
		}
	}
	return ""
}
