package jobs

import (
	"encoding/json"
	"errors"
	"slices"

	"provd/attribution"
	"provd/audit"
	"provd/document"
)

// forgottenSource is the error that replaces a result which claimed an erased document.
const forgottenSource = "a source of this output has been forgotten: trace it again"

// name is all that a result's copies and related documents tell of their identity.
type name struct{ id, url string }

// Purge removes erased documents from every job's files. An input may quote
// them, so it is unlinked: its job runs on from the open file, but can no longer
// outlive the process.
func (q *Queue) Purge(erased []document.Meta) error {
	gone := make(map[name]bool, len(erased))
	for i := range erased {
		gone[name{erased[i].ID, erased[i].URL}] = true
	}
	q.files.Lock()
	defer q.files.Unlock()
	var failures []error
	for id := range q.jobs {
		failures = append(failures, q.folder.Sub(id).Remove(inputFile), q.folder.Sub(id).Sync(), q.purgeResults(id, gone))
	}
	return errors.Join(failures...)
}

// purgeResults writes only to the results that name an erased document.
func (q *Queue) purgeResults(id string, gone map[name]bool) error {
	errNamed := errors.New("named")
	err := q.eachResult(id, func(line []byte) error {
		if _, named := scrub(line, gone); named {
			return errNamed
		}
		return nil
	})
	if !errors.Is(err, errNamed) {
		return err
	}
	return q.rewriteResults(id, func(line []byte) ([]byte, error) {
		finding, named := scrub(line, gone)
		if !named {
			return line, nil
		}
		return finding.JSONLine()
	})
}

// scrub reports whether a line names an erased document, and returns it without.
// A line that cannot be read might, so it is not kept.
func scrub(line []byte, gone map[name]bool) (finding audit.Finding, named bool) {
	result := &finding.Result
	if json.Unmarshal(line, result) != nil {
		finding.Err = errors.New("the line was damaged")
		return finding, true
	}
	related := len(result.Related)
	result.Related = slices.DeleteFunc(result.Related, func(r attribution.Related) bool { return gone[name{r.ID, r.URL}] })
	named = len(result.Related) < related
	for i := range result.Sources {
		source := &result.Sources[i]
		if gone[name{source.ID, source.URL}] {
			finding.ID, finding.Err = result.ID, errors.New(forgottenSource)
			return finding, true
		}
		copies := len(source.Copies)
		source.Copies = slices.DeleteFunc(source.Copies, func(c attribution.Copy) bool { return gone[name{c.ID, c.URL}] })
		source.CopiesTotal -= copies - len(source.Copies)
		named = named || len(source.Copies) < copies
	}
	return finding, named
}
