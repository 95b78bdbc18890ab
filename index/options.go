package index

import (
	"context"

	"provd/document"
	"provd/embedding"
)

// Options says how to open a database. The zero value opens an existing one.
type Options struct {
	// Create makes the database if there is none.
	Create bool
	// Serve marks the one long-running process. It keeps the State open, and
	// lets other processes use it through an owner-only socket.
	Serve bool
	// NoSync gives up safety against a power cut for speed, as tests may.
	NoSync bool
	// Model says where to find the embedding model. The database fills in ID,
	// and only ingest and reindex heed Download.
	Model embedding.Options
	// NoModel stores no vectors and uses none.
	NoModel bool
	// Notice, if set, is told in a sentence what a person should know but is no
	// failure, such as a missing model or a wait for another writer.
	Notice func(string)
	// Purge, if set, is called by Forget to remove what the State and the job
	// files hold of the erased documents. While a server runs, its Purge is
	// called instead, in its process. It may be called again for the same
	// documents, and may read the database but change only its State.
	Purge func(ctx context.Context, db Database, erased []document.Meta) error
}

func (o *Options) notice(message string) {
	if o.Notice != nil {
		o.Notice(message)
	}
}
