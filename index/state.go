package index

import "context"

// State is a small durable key-value store, shared by every process that opens
// the database. Its deletes do not erase, so it must never be given a text,
// title or URL: name a document by its Key.
type State interface {
	// Get returns a key's value, or nil if it has none.
	Get(ctx context.Context, key string) ([]byte, error)
	// Scan returns the items whose keys start with prefix, in key order.
	Scan(ctx context.Context, prefix string) ([]Item, error)
	// Apply makes the changes, in order. In a Local database, a call with up
	// to MaxAtomicChanges of them is one transaction.
	Apply(ctx context.Context, changes ...Change) error
}

// MaxAtomicChanges is well within what one Badger transaction holds.
const MaxAtomicChanges = 4096

// Item is a key of a State with its value.
type Item struct {
	Key   string
	Value []byte
}

// Change deletes a key if Delete is set, sets it if Value is not empty, and
// otherwise adds Add to the counter at that key. No addition is lost to a
// concurrent one. A counter starts at 0, and its value reads as decimal digits.
type Change struct {
	Key    string
	Value  []byte
	Delete bool
	Add    int64
}
