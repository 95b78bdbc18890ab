package sketch

import (
	"encoding/binary"
	"errors"
	"sort"
)

// markEvery trades a page's memory against the keys read to find one.
const markEvery = 32

// Page is a page that is ready for look-ups. It is safe for concurrent use.
type Page struct {
	data  []byte
	marks []cursor
}

// A cursor stands on one entry of a page. Its key counts from the page's first possible one.
type cursor struct {
	key   uint64
	count int64
	// next is the offset of the following entry, or -1 after damage.
	next int
}

func (c *cursor) advance(data []byte) bool {
	if c.next >= len(data) {
		return false
	}
	head, size := binary.Uvarint(data[c.next:])
	c.key, c.count, c.next = c.key+head>>1, 1, c.next+size
	if size > 0 && head&1 == 1 {
		c.count, size = binary.Varint(data[c.next:])
		c.next += size
	}
	if size <= 0 {
		c.next = -1
	}
	return size > 0
}

func appendEntry(data []byte, distance uint64, count int64) []byte {
	if count == 1 {
		return binary.AppendUvarint(data, distance<<1)
	}
	return binary.AppendVarint(binary.AppendUvarint(data, distance<<1|1), count)
}

// Parse reads a page, and keeps its bytes.
func Parse(data []byte) (*Page, error) {
	page := &Page{data: data}
	var c cursor
	for n := 0; c.advance(data); n++ {
		if n%markEvery == 0 {
			page.marks = append(page.marks, c)
		}
	}
	if c.next < 0 {
		return nil, errors.New("a page of counts is damaged")
	}
	return page, nil
}

// Size is about the memory that the page takes, in bytes.
func (p *Page) Size() int { return len(p.data) + 24*cap(p.marks) }

func (p *Page) count(key uint64) int64 {
	i := sort.Search(len(p.marks), func(i int) bool { return p.marks[i].key > key })
	if i == 0 {
		return 0
	}
	c := p.marks[i-1]
	for c.key < key {
		if !c.advance(p.data) {
			return 0
		}
	}
	if c.key != key {
		return 0
	}
	return c.count
}
