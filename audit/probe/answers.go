package probe

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"provd/audit/logs"
	"provd/ingest"
	"provd/outfile"
)

// SavePrompts writes prompts to a new file. An old one may have replies pasted into it.
func SavePrompts(path string, prompts []Prompt) error {
	if _, err := os.Stat(path); err == nil && outfile.IsRegular(path) {
		return fmt.Errorf("%s exists, and may hold replies: name another file", path)
	}
	return Save(path, prompts)
}

// readAnswers returns the replies that someone pasted, by the id of their prompt.
// A text file is named for its id. A blank reply is one that is yet to be made.
func readAnswers(ctx context.Context, r *run, paths []string, tasks []task) (map[string]string, error) {
	asked := map[string]bool{}
	for _, t := range tasks {
		asked[t.blank().ID] = true
	}
	answers := map[string]string{}
	for output, err := range logs.Read(ctx, paths, logs.Options{}, r.reading()) {
		if err != nil {
			return nil, err
		}
		id, _, _ := strings.Cut(path.Base(strings.TrimSpace(output.ID)), ".")
		switch {
		case output.Err != nil:
			err = output.Err
		case strings.TrimSpace(output.Text) == "":
		case !asked[id]:
			err = fmt.Errorf("no prompt has the id %.40q: give the options that --prompts-only had", id)
		case answers[id] != "":
			err = fmt.Errorf("the prompt %s was answered before", id)
		default:
			answers[id] = output.Text
		}
		if err != nil {
			r.reject(&ingest.RecordError{File: output.Record.File, Line: output.Record.Line, Err: err})
		}
	}
	if len(answers) == 0 {
		return nil, errors.New(`no prompt is answered: give records of "id" and "text", or a folder of files named ID.txt`)
	}
	return answers, nil
}
