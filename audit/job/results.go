package job

import (
	"bufio"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"provd/audit"
	"provd/outfile"
)

// resultWriter writes one line or row for each output. A nil one writes nothing.
type resultWriter struct {
	out   *bufio.Writer
	table *csv.Writer
	// groups is the number of columns for Output.Groups.
	groups int
	close  func() error
}

func (j *Job) openResults() (*resultWriter, error) {
	w := &resultWriter{groups: len(j.Layout.GroupBy)}
	if j.Out == "-" {
		w.out = bufio.NewWriter(j.Stdout)
		w.close = w.out.Flush
	} else {
		file, err := outfile.CreateInPlace(j.Out)
		if err != nil {
			return nil, err
		}
		w.out, w.close = file.Writer, file.Commit
	}
	if !j.CSV {
		return w, nil
	}
	w.table = csv.NewWriter(w.out) // it adopts this buffer, so closing flushes both
	return w, w.row(slices.Concat(columns(), j.Layout.GroupBy))
}

// columns describe an output and its first source.
func columns() []string {
	return []string{
		"id", "error", "verdict", "coverage", "sources",
		"source_id", "url", "title", "publisher", "author", "date", "license", "tier", "confidence", "share", "longest_run",
	}
}

func cells(finding *audit.Finding) []string {
	if finding.Err != nil {
		return []string{finding.ID, finding.Problem()}
	}
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	result := &finding.Result
	row := []string{finding.ID, "", string(result.Verdict), number(result.Coverage), strconv.Itoa(len(result.Sources))}
	if len(result.Sources) == 0 {
		return row
	}
	s := &result.Sources[0]
	return append(row, s.ID, s.URL, s.Title, s.Publisher, s.Author, s.Date, s.License, string(s.Tier),
		number(s.Confidence), number(s.Share), strconv.Itoa(s.Evidence.LongestRun))
}

func (w *resultWriter) add(t *traced) error {
	if w == nil {
		return nil
	}
	if w.table == nil {
		_, err := w.out.Write(t.line)
		return err
	}
	row := make([]string, len(columns())+w.groups)
	copy(row, cells(&t.Finding))
	copy(row[len(row)-w.groups:], t.Groups)
	return w.row(row)
}

func (w *resultWriter) row(cells []string) error {
	for i, cell := range cells {
		cells[i] = inert(cell)
	}
	return w.table.Write(cells)
}

// inert puts an apostrophe before whatever a spreadsheet would run as a formula.
// One that is set to split at semicolons or tabs starts a new cell after each of those, and after a line break.
func inert(cell string) string {
	var out strings.Builder
	atStart := true
	for _, r := range cell {
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			out.WriteByte('\'')
		}
		out.WriteRune(r)
		atStart = strings.ContainsRune(";\t\r\n", r) || atStart && (unicode.IsSpace(r) || r == '"')
	}
	return out.String()
}

// commit may be called again, to no effect.
func (w *resultWriter) commit() error {
	if w == nil || w.close == nil {
		return nil
	}
	closeOnce := w.close
	w.close = nil
	return closeOnce()
}
