package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"provd/cmd/provd/terminal"
	"provd/cmd/provd/view"
	"provd/document"
	"provd/index"
	"provd/ingest"
)

// Warnings for records that replace others, perhaps by accident.
var (
	errStdinReplaces = errors.New(`stdin counts as one file, so a record without a URL replaces an earlier one with its id: ` +
		`if they are different documents, ingest their files by name, or give each a "source"`)
	errSharedIDs = errors.New("some records share an id, and only the last of them is kept: " +
		"if they are different documents, or parts of one, name a field that tells them apart with --field id=NAME")
)

// ingestPaths stores the documents of some paths, showing progress and bad records.
func ingestPaths(c *cli.Context, db index.Database, paths []string, options ingest.Options) (view.Ingested, error) {
	started := time.Now()
	earlier, err := db.Inputs(c.Context)
	if err != nil {
		return view.Ingested{}, err
	}
	known := make(map[string]index.Input, len(earlier))
	for _, input := range earlier {
		known[input.Path] = input
	}
	options.Known = func(path string) (ingest.File, bool) {
		input, ok := known[path]
		return input, ok
	}
	var read []index.Input
	options.FileDone = func(file ingest.File) { read = append(read, file) }

	bar := stderr(c).Progress("Ingesting", terminal.InBytes)
	defer bar.Done()
	options.Progress = bar.Update
	problems := connectReader(c, paths, &options)
	namedByStdin := false
	documents := func(yield func(document.Document, error) bool) {
		for doc, err := range ingest.Read(c.Context, paths, options) {
			namedByStdin = namedByStdin || doc.File == "-" && doc.URL == ""
			if !problems.reject(err) && !yield(doc, err) {
				return
			}
		}
		// The last batch is still to be sorted and written.
		bar.Waiting("Indexing")
	}
	receipt, err := db.Ingest(c.Context, documents, index.IngestOptions{Inputs: func() []index.Input { return read }})
	if namedByStdin && receipt.Updated > 0 {
		problems.warn(&ingest.RecordError{Err: errStdinReplaces})
	}
	if receipt.Superseded > 0 {
		problems.warn(&ingest.RecordError{Err: errSharedIDs})
	}
	if stored := receipt.Added + receipt.Updated; err != nil && stored > 0 {
		stderr(c).Printf("Stored %s before stopping. The same command resumes.\n", terminal.Count(stored, "document"))
	}
	return view.Ingested{IngestReceipt: receipt, Rejected: problems.rejected, Seconds: time.Since(started).Seconds()}, err
}

// checkPaths keeps a mistyped path from leaving an empty database behind.
func checkPaths(paths []string) error {
	for _, path := range paths {
		if path == "-" || strings.HasPrefix(path, "s3://") {
			continue
		}
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			if strings.Contains(path, "://") {
				return fmt.Errorf("%s: of all URLs only s3:// is read: download it first, or pipe it in and name -", path)
			}
			return fmt.Errorf("%s: no such file or folder", path)
		}
	}
	return nil
}

// connectReader ties a reader to the command's stdin and stderr, and keeps it out of the database.
func connectReader(c *cli.Context, paths []string, options *ingest.Options) *recordProblems {
	problems := &recordProblems{out: stderr(c)}
	options.Warn = problems.warn
	options.Exclude = append(options.Exclude, databaseLocation(c))
	if slices.Contains(paths, "-") {
		options.Stdin = stdin(c)
	}
	return problems
}

// maxProblems is how many complaints of a kind fit a screen. One mistake in a
// file tends to repeat on each of its lines.
const maxProblems = 20

// recordProblems reports bad records as they are met.
type recordProblems struct {
	out              *terminal.Printer
	rejected, warned int
}

// reject reports err if it concerns one record or file, and says whether it did.
// A terminal gets the first few; a file or pipe gets all.
func (p *recordProblems) reject(err error) bool {
	if _, ok := errors.AsType[*ingest.RecordError](err); !ok {
		return false
	}
	switch p.rejected++; {
	case p.rejected <= maxProblems || !p.out.IsTerminal():
		p.out.Printf("%s %v\n", p.out.Styled(terminal.Red, "rejected:"), err)
	case p.rejected == maxProblems+1:
		p.out.Printf("More records are rejected. To list them all, add: 2> rejected.log\n")
	}
	return true
}

func (p *recordProblems) warn(warning *ingest.RecordError) {
	switch p.warned++; {
	case p.warned <= maxProblems:
		p.out.Printf("%s %v\n", p.out.Styled(terminal.Yellow, "warning:"), warning)
	case p.warned == maxProblems+1:
		p.out.Printf("Further warnings are not shown.\n")
	}
}

// rejectedStatus ends a command that did its job but for some records.
func rejectedStatus(rejected int) error {
	if rejected == 0 {
		return nil
	}
	return statusf(exitRejected, "%s rejected", terminal.Count(rejected, "record"))
}
