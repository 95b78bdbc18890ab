package ingest

import (
	"fmt"

	"provd/document"
	"provd/ingest/record"
)

// task is a batch on its way through the pipeline, or the end of a file.
type task[T any] struct {
	path     string
	batch    record.Batch
	end      *File
	position int64 // stored bytes read so far, of all files

	parsed chan struct{} // closed when the fields below are set
	items  []T
	notes  []note
}

// note is a rejection or warning that comes before the item at an index.
type note struct {
	before  int
	err     *RecordError
	warning bool
}

// converter makes an item of a stream from a record.
type converter[T any] func(Record, *surroundings) (T, error)

// surroundings is what a converter has besides its record.
type surroundings struct {
	warn func(error)
	// neighbours are the records of the same batch, which depends on the file alone.
	neighbours []Record
	// dateOrder is what their dates prove, once it has been looked for.
	dateOrder *document.DateOrder
}

func (t *task[T]) weight() int64 { return int64(min(t.batch.Size, maxReadAhead)) }

func (t *task[T]) parse(convert converter[T]) {
	defer close(t.parsed)
	if t.batch.Parse == nil {
		return
	}
	records, errs := make([]Record, 0, t.batch.Count), make([]error, 0, t.batch.Count)
	emit := func(r Record, err error) { records, errs = append(records, r), append(errs, err) }
	if err := guarded(func() error { t.batch.Parse(emit); return nil }); err != nil {
		emit(Record{}, err)
	}
	t.batch.Parse = nil // frees the unparsed bytes

	line := 0
	report := func(err error, warning bool) {
		t.notes = append(t.notes, note{len(t.items), &RecordError{t.path, line, err}, warning})
	}
	around := surroundings{neighbours: records, warn: func(err error) { report(err, true) }}
	t.items = make([]T, 0, len(records))
	for i, r := range records {
		var item T
		err := errs[i]
		if r.File, line = t.path, r.Line; err == nil {
			item, err = convert(r, &around)
		}
		if err != nil {
			report(err, false)
		} else {
			t.items = append(t.items, item)
		}
	}
}

// guarded turns a panic into a rejection: the libraries that parse Parquet,
// HTML and the like index into damaged files without checking.
func guarded(parse func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the file is damaged: %v", cause)
		}
	}()
	return parse()
}
