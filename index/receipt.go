package index

import (
	"provd/document"
	"provd/index/digest"
)

// IngestOptions are the hooks of an ingest.
type IngestOptions struct {
	// Inputs, if set, is called once the stream has ended, and returns the
	// files that were read to their end.
	Inputs func() []Input
}

// Input is the account of one ingested file. The documents of a skipped one count as unchanged.
type Input = document.Input

// IngestReceipt counts what became of each record of an ingest.
type IngestReceipt struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	// Blocked records were forgotten earlier, and stay out.
	Blocked int `json:"blocked"`
	// Superseded records gave way to a later record of the same ingest with the
	// same identity.
	Superseded int `json:"superseded"`
	// Words and TextBytes measure what was newly stored.
	Words     int64 `json:"words"`
	TextBytes int64 `json:"text_bytes"`
	// Documents is the size of the corpus afterwards.
	Documents int `json:"documents"`
	// Embeddings says whether every document of the corpus has vectors.
	Embeddings bool `json:"embeddings"`
}

// Request asks to forget or to restrict documents.
type Request struct {
	Selector
	// DryRun reports what would happen and changes nothing.
	DryRun bool `json:"dry_run,omitempty"`
	// Lift removes the blocks or restrictions that the selector names instead.
	// Erased documents come back only with the next ingest.
	Lift bool `json:"lift,omitempty"`
}

// Receipt says what Forget or Restrict did, or in a dry run would do.
type Receipt struct {
	// Documents counts those erased, restricted or freed from a restriction.
	Documents int `json:"documents"`
	// Sample holds the first MaxSample of them.
	Sample []document.Meta `json:"sample"`
	// Unmatched lists the selector's values that name no stored document, so
	// that a mistyped one among many is seen. It is empty for a lift.
	Unmatched []string `json:"unmatched"`
	// Rules counts the blocks or restrictions that were added or lifted.
	Rules  int  `json:"rules"`
	DryRun bool `json:"dry_run"`
	Lift   bool `json:"lift"`
	// Notes are sentences that whoever asked must be shown.
	Notes []string `json:"notes"`
}

// MaxSample caps Receipt.Sample.
const MaxSample = 100

// NewReceipt starts the receipt of a request that concerns the given documents.
func NewReceipt(request Request, docs []document.Meta) Receipt {
	unmet := request.Labels()
	for i := range docs {
		strike(unmet, &docs[i])
	}
	return Receipt{
		Documents: len(docs),
		Sample:    append([]document.Meta{}, docs[:min(len(docs), MaxSample)]...),
		Unmatched: request.unmatched(unmet),
		DryRun:    request.DryRun,
		Lift:      request.Lift,
		Notes:     []string{},
	}
}

// strike takes a document's labels out of a set.
func strike(labels digest.Set, meta *document.Meta) {
	for _, label := range digest.Labels(meta) {
		delete(labels, label)
	}
}

// unmatched returns the values whose labels no document has struck out.
func (r *Request) unmatched(unmet digest.Set) []string {
	values := []string{}
	for value, label := range r.labelled {
		if unmet.HasAny(label) && !r.Lift {
			values = append(values, value)
			delete(unmet, label)
		}
	}
	return values
}

// ForgetNotes says what erasure does not do, for Receipt.Notes.
func ForgetNotes() []string {
	return []string{
		"Earlier backups and exports are untouched, and still hold this text.",
		"Copies of this text can no longer be detected. To opt out and still catch copies, use restrict.",
	}
}
