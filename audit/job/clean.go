package job

import (
	"encoding/json"

	"provd/ingest/record"
	"provd/outfile"
)

// cleanWriter writes, as JSON Lines with all their fields, the records of which
// every output was traced and none is in the corpus. A nil one writes nothing.
type cleanWriter struct {
	file *outfile.File
	// held is the current record, while it is clean so far.
	held record.Object
}

func (w *cleanWriter) add(t *traced) error {
	if w == nil {
		return nil
	}
	if t.Turn == 0 {
		if err := w.release(); err != nil {
			return err
		}
		w.held = t.Record.Fields
	}
	if t.Err != nil || t.measures.InCorpus {
		w.held = nil
	}
	return nil
}

func (w *cleanWriter) release() error {
	if w.held == nil {
		return nil
	}
	encoder := json.NewEncoder(w.file)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(w.held.Map())
}

func (w *cleanWriter) commit() error {
	if w == nil {
		return nil
	}
	if err := w.release(); err != nil {
		return err
	}
	return w.file.Commit()
}
