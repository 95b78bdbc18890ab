package catalog

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
)

type entry struct {
	key   key
	value value
}

// Flush stores the changes. Call it only once the manifest that they describe is committed.
func (c *Catalog) Flush() error {
	if c.err != nil || c.store == nil || len(c.pending) == 0 {
		return c.err
	}
	entries := make([]entry, 0, len(c.pending))
	for k, v := range c.pending {
		entries = append(entries, entry{k, v})
		c.stored.add(k)
	}
	// Nearly sorted keys are quicker to insert, and those that start with 's'
	// come last: a segment is never known before its documents are.
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Compare(binary.BigEndian.Uint64(a.key[:]), binary.BigEndian.Uint64(b.key[:]))
	})
	c.reading.Discard()
	c.err = c.write(entries)
	c.reading = c.store.NewTransaction(false)
	clear(c.pending)
	return c.err
}

func (c *Catalog) write(entries []entry) error {
	if err := c.store.NeedRoom(int64(len(entries) * (len(key{}) + len(value{})))); err != nil {
		return err
	}
	batch := c.store.NewWriteBatch()
	defer batch.Cancel()
	for i := range entries {
		e := &entries[i]
		// Reading pads a value with zeros again.
		if err := batch.Set(e.key[:], e.value[:max(1, len(bytes.TrimRight(e.value[:], "\x00")))]); err != nil {
			return err
		}
	}
	return batch.Flush()
}

// filter spares a first ingest nearly all its look-ups in Badger, which cost as
// much as indexing a short document. It has one bit for each start of a hash.
// A nil filter may have any key.
type filter struct{ bits []uint64 }

// filterBits makes 16 MiB, in which the keys of two million documents set one bit in thirty.
const filterBits = 1 << 27

func filterBit(k key) (word uint32, mask uint64) {
	bit := binary.LittleEndian.Uint32(k[1:]) % filterBits
	return bit / 64, 1 << (bit % 64)
}

func (f *filter) add(k key) {
	if f == nil {
		return
	}
	if f.bits == nil {
		f.bits = make([]uint64, filterBits/64)
	}
	word, mask := filterBit(k)
	f.bits[word] |= mask
}

func (f *filter) mayHave(k key) bool {
	word, mask := filterBit(k)
	return f == nil || f.bits != nil && f.bits[word]&mask != 0
}
