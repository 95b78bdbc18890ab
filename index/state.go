package index

import (
	"context"

	"provd/index/state"
)

// State is a small durable key-value store, shared by every process that opens
// the database. Its deletes do not erase, so it must never be given a text,
// title or URL: name a document by its Key.
type State interface {
	// Get returns a key's value, or nil if it has none.
	Get(ctx context.Context, key string) ([]byte, error)
	// Scan returns the items whose keys start with prefix, in key order.
	Scan(ctx context.Context, prefix string) ([]Item, error)
	// Apply makes the changes, in order. In a Local database, a call with up
	// to MaxAtomicChanges of them, and a megabyte, is one transaction.
	Apply(ctx context.Context, changes ...Change) error
}

// MaxAtomicChanges is the most changes that a Local database makes in one transaction.
const MaxAtomicChanges = state.MaxAtomicChanges

// Item is a key of a State with its value.
type Item = state.Item

// Change sets a key, deletes it or adds to its counter.
type Change = state.Change
