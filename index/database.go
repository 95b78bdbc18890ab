// Package index is the database: it stores documents, keeps them safe through
// updates, erasure and crashes, and hands out consistent views of them.
// Database is the contract, and Local implements it as a folder of immutable
// segments under one manifest. It may import its own sub-packages, except
// qdrant and indextest, and the leaf packages.
package index

import (
	"context"
	"errors"
	"iter"

	"provd/corpus"
	"provd/document"
	"provd/embedding"
)

// Database is a corpus with its life cycle. It is safe for concurrent use, also
// by several processes. A change is durable and visible to every later call
// once the method that made it has returned.
type Database interface {
	// Snapshot returns the corpus as it is now. It is cheap enough to take for
	// every request, and never waits for a writer.
	Snapshot(ctx context.Context) (Snapshot, error)
	// Ingest adds documents and replaces older versions of them. An error in
	// the stream ends it: what came before is kept, and counted in the receipt.
	// A caller that wants to go on after a bad record leaves it out of the stream.
	Ingest(ctx context.Context, docs iter.Seq2[document.Document, error], options IngestOptions) (IngestReceipt, error)
	// Inputs lists the files that were ingested, by path.
	Inputs(ctx context.Context) ([]Input, error)
	// Search finds documents by their metadata.
	Search(ctx context.Context, query SearchQuery) (SearchResult, error)
	// Forget erases documents and keeps them from being ingested again.
	Forget(ctx context.Context, request Request) (Receipt, error)
	// Restrict gives documents the tier document.OptedOut, and so too later
	// ones at a selected URL, domain or publisher.
	Restrict(ctx context.Context, request Request) (Receipt, error)
	// Stats describes the corpus. Each Breakdown list is complete.
	Stats(ctx context.Context) (Stats, error)
	// State is where a server keeps its keys, jobs and usage.
	State() State
	// Folder is the database's folder, or "" if it has none. Its subfolder
	// JobsFolder is the server's: verify and backup leave it alone.
	Folder() string
	// Close releases the database. Snapshots stay valid until they are released.
	Close() error
}

// Maintainer is a Database that can be tidied and given other vectors.
type Maintainer interface {
	Compact(ctx context.Context) (CompactReceipt, error)
	Reindex(ctx context.Context) (ReindexReceipt, error)
}

// JobsFolder is the name of the subfolder of a database that holds job files.
const JobsFolder = "jobs"

// Snapshot is one consistent view of a corpus, safe for concurrent use. That of
// a Local database is also a corpus.ExactStore: see Exact.
type Snapshot interface {
	corpus.Store
	// Model is the model of the stored vectors, or nil if there are none or it
	// cannot be had. It is valid until Release.
	Model() *embedding.Model
	// Fingerprint is a SHA-256, in hex, that stands for the documents with
	// their metadata, the restrictions and the model. It does not depend on the
	// order in which they came, nor on the names of their files.
	Fingerprint() string
	// HasOptOuts is false only if no document can have the tier document.OptedOut.
	HasOptOuts() bool
	// Find yields the documents that a selector matches, or all of them if it
	// is empty, in storage order and without reading their text.
	Find(ctx context.Context, selector Selector) iter.Seq2[Entry, error]
	// Document returns one whole document.
	Document(ctx context.Context, ref corpus.Ref) (document.Document, error)
	// Release ends the use of the view. Call it once.
	Release()
}

// Entry is a document without its text. Restrictions are applied to its tier.
type Entry struct {
	document.Meta
	// Ref is valid only in the snapshot that gave it.
	Ref       corpus.Ref `json:"-"`
	Words     int        `json:"words"`
	TextBytes int        `json:"text_bytes"`
}

// Errors that callers tell apart with errors.Is. All come wrapped, with the
// name of what they are about.
var (
	ErrNoDatabase = errors.New("no database")
	ErrNotFound   = errors.New("no such document")
	// ErrInvalid marks a request that is wrong in itself.
	ErrInvalid = errors.New("invalid request")
	// ErrNeedsLocal is the answer of a back end that has no suffix array.
	ErrNeedsLocal = errors.New("this needs the suffix array of a local database")
	// ErrOtherModel means that the vectors come from another model than the one asked for.
	ErrOtherModel = errors.New("the database uses another embedding model")
)

// Exact returns a snapshot's suffix array, or ErrNeedsLocal.
func Exact(snapshot Snapshot) (corpus.ExactStore, error) {
	exact, ok := snapshot.(corpus.ExactStore)
	if !ok {
		return nil, ErrNeedsLocal
	}
	return exact, nil
}

// Documents yields the whole documents that a selector matches, or all if it is empty.
func Documents(ctx context.Context, snapshot Snapshot, selector Selector) iter.Seq2[document.Document, error] {
	return func(yield func(document.Document, error) bool) {
		for entry, err := range snapshot.Find(ctx, selector) {
			var doc document.Document
			if err == nil {
				doc, err = snapshot.Document(ctx, entry.Ref)
			}
			if !yield(doc, err) || err != nil {
				return
			}
		}
	}
}

// Get returns the first document that a selector matches, or ErrNotFound.
func Get(ctx context.Context, snapshot Snapshot, selector Selector) (document.Document, error) {
	if err := selector.Check(); err != nil {
		return document.Document{}, err
	}
	for doc, err := range Documents(ctx, snapshot, selector) {
		return doc, err
	}
	return document.Document{}, ErrNotFound
}

// Stream yields the given documents, for Ingest.
func Stream(docs ...document.Document) iter.Seq2[document.Document, error] {
	return func(yield func(document.Document, error) bool) {
		for _, doc := range docs {
			if !yield(doc, nil) {
				return
			}
		}
	}
}
