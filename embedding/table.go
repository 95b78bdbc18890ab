package embedding

import (
	"crypto/sha256"
	"errors"
	"math/bits"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// A table file is used where it lies, so its parts are these Go types in the
// little-endian order of every supported CPU:
//
//	header  256 bytes
//	slots   16 bytes each: an open-addressed hash table of the vocabulary
//	rows    Dim int8 values a token, its weight included
type header struct {
	checksum   uint64 // XXH3 of all that follows it
	magic      [8]byte
	id         [sha256.Size]byte // of the slots and rows
	slots      uint32            // a power of two
	rows       uint32
	nameLength uint8
	name       [199]byte
}

// slot is a token of the vocabulary. Its text is not kept: a word would have to
// share all 64 bits of its key to be taken for it.
type slot struct {
	key  uint64 // 0 in a free slot
	row  Row
	rank uint32
}

const (
	// tableMagic changes with the layout or the derivation, so that no stale
	// table is read from the cache.
	tableMagic = "provdem1"
	headerSize = int(unsafe.Sizeof(header{}))
	slotSize   = int(unsafe.Sizeof(slot{}))

	// noRow marks a token that takes part in splitting a word but weighs nothing.
	noRow = ^Row(0)
)

var errDamaged = errors.New("the table is damaged")

// encodeTable lays out a table file.
func encodeTable(name string, tokens vocabulary, rows [][Dim]int8) []byte {
	slotCount := 2 << bits.Len(uint(len(tokens))) // at most half full
	data := make([]byte, headerSize+slotCount*slotSize+len(rows)*Dim)
	h := &view[header](data, 1)[0]
	h.slots, h.rows = uint32(slotCount), uint32(len(rows))
	copy(h.magic[:], tableMagic)
	h.nameLength = uint8(copy(h.name[:], name))

	m := layOut(data)
	copy(m.table, rows)
	for i, rank := range tokens.ranks() {
		if isSpecial(tokens[i]) {
			continue
		}
		text, continues := strings.CutPrefix(tokens[i], continuationPrefix)
		token := slot{key: tokenKey(text, continues), row: Row(i), rank: uint32(rank)}
		if rows[i] == [Dim]int8{} {
			token.row = noRow
		}
		*m.find(token.key) = token
	}
	h.id = sha256.Sum256(data[headerSize:])
	h.checksum = xxh3.Hash(data[8:])
	return data
}

// decodeTable checks a table file and returns the model that reads from it.
func decodeTable(data []byte) (*Model, error) {
	if len(data) < headerSize {
		return nil, errDamaged
	}
	h := &view[header](data, 1)[0]
	if string(h.magic[:]) != tableMagic || h.checksum != xxh3.Hash(data[8:]) ||
		len(data) != headerSize+int(h.slots)*slotSize+int(h.rows)*Dim {
		return nil, errDamaged
	}
	return layOut(data), nil
}

func layOut(data []byte) *Model {
	h := &view[header](data, 1)[0]
	return &Model{
		header: h,
		slots:  view[slot](data[headerSize:], int(h.slots)),
		table:  view[[Dim]int8](data[headerSize+int(h.slots)*slotSize:], int(h.rows)),
	}
}

// find returns the slot that holds key, or else the free one where it belongs.
func (m *Model) find(key uint64) *slot {
	mask := uint64(len(m.slots) - 1)
	for i := key >> 1; ; i++ {
		if s := &m.slots[i&mask]; s.key == key || s.key == 0 {
			return s
		}
	}
}

// tokenKey hashes a piece that starts a word, or continues one. It is never 0.
func tokenKey(text string, continues bool) uint64 {
	key := xxh3.HashString(text)
	if continues {
		key = ^key
	}
	return key | 1
}

func view[T any](data []byte, n int) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), n)
}

func rowWords(row *[Dim]int8) *[Dim / 8]uint64 { return (*[Dim / 8]uint64)(unsafe.Pointer(row)) }
