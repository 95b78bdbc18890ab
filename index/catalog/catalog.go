// Package catalog is the writer's map from hashes to stored documents, in
// Badger. It follows the manifest and can be rebuilt from the segments, so an
// entry may be stale: the caller checks each Place against the manifest.
//
//	i<identity>  the record that the identity now has
//	r<record>    where the record is stored
//	h<record>    how many identities hold it besides the first
//	s<number>    the checksum of a segment whose documents are all entered
//
// Of provd it may import kv, disk and digest.
package catalog

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/dgraph-io/badger/v4"

	"provd/index/digest"
	"provd/index/disk"
	"provd/index/kv"
)

// memTableBytes holds the entries of about 30,000 documents. More is slower to open.
const memTableBytes = 8 << 20

// Place is a document's number within the segment of a number.
type Place struct{ Segment, Document uint32 }

// An entry has a fixed size, so that millions of them cost the collector nothing.
type (
	key   [1 + len(digest.Sum{})]byte
	value = digest.Sum
)

func keyOf(kind byte, sum digest.Sum) (k key) {
	k[0] = kind
	copy(k[1:], sum[:])
	return k
}

func pack(a, b uint32) (v value) {
	binary.BigEndian.PutUint32(v[:], a)
	binary.BigEndian.PutUint32(v[4:], b)
	return v
}

func unpack(v value) (a, b uint32) {
	return binary.BigEndian.Uint32(v[:]), binary.BigEndian.Uint32(v[4:])
}

// Catalog is for one goroutine. Changes are seen at once, and stored by Flush.
// A failed look-up finds nothing, and is reported by Err.
type Catalog struct {
	folder  disk.Folder
	store   *kv.Store // nil in a catalog that is never stored
	reading *badger.Txn
	// stored says which keys the store may have. It is nil unless the store began empty.
	stored  *filter
	pending map[key]value
	err     error
}

// InMemory returns a catalog that stores nothing.
func InMemory() *Catalog { return &Catalog{stored: &filter{}, pending: map[key]value{}} }

// Open opens or creates a catalog. The caller holds the writer's lock.
func Open(folder disk.Folder) (*Catalog, error) {
	var stored *filter
	if !folder.Exists("") {
		stored = &filter{}
	}
	store, err := kv.Open(folder, memTableBytes)
	if err != nil {
		return nil, err
	}
	return &Catalog{folder: folder, store: store, reading: store.NewTransaction(false), stored: stored, pending: map[key]value{}}, nil
}

func (c *Catalog) get(k key) (v value, ok bool) {
	if v, ok = c.pending[k]; ok || !c.stored.mayHave(k) {
		return v, ok
	}
	stored, err := kv.Value(c.reading, bytes.Clone(k[:]))
	if err != nil && c.err == nil {
		c.err = fmt.Errorf("%s: %w: run provd reindex", c.folder.Path, err)
	}
	copy(v[:], stored)
	return v, stored != nil
}

// Err returns the first error of a look-up.
func (c *Catalog) Err() error { return c.err }

// Record returns the record that an identity has.
func (c *Catalog) Record(identity digest.Sum) (digest.Sum, bool) { return c.get(keyOf('i', identity)) }

// SetRecord gives an identity a record.
func (c *Catalog) SetRecord(identity, record digest.Sum) { c.pending[keyOf('i', identity)] = record }

// Place returns where a record was last stored.
func (c *Catalog) Place(record digest.Sum) (Place, bool) {
	v, ok := c.get(keyOf('r', record))
	segment, document := unpack(v)
	return Place{segment, document}, ok
}

// SetPlace says where a record is stored.
func (c *Catalog) SetPlace(record digest.Sum, place Place) {
	c.pending[keyOf('r', record)] = pack(place.Segment, place.Document)
}

// Sharers returns how many identities hold a record besides the first, as when
// two files bring the same record without a URL.
func (c *Catalog) Sharers(record digest.Sum) uint32 {
	v, _ := c.get(keyOf('h', record))
	n, _ := unpack(v)
	return n
}

// SetSharers sets what Sharers returns.
func (c *Catalog) SetSharers(record digest.Sum, n uint32) { c.pending[keyOf('h', record)] = pack(n, 0) }

// Knows reports whether the documents of a segment are all entered.
func (c *Catalog) Knows(segment uint32, checksum string) bool {
	v, ok := c.get(keyOf('s', pack(segment, 0)))
	return ok && v == digest.Of(checksum)
}

// SetKnown makes Knows true.
func (c *Catalog) SetKnown(segment uint32, checksum string) {
	c.pending[keyOf('s', pack(segment, 0))] = digest.Of(checksum)
}

// Close drops the changes that were not flushed.
func (c *Catalog) Close() error {
	if c.store == nil {
		return nil
	}
	c.reading.Discard()
	return c.store.Close()
}
