package segment

import (
	"encoding/binary"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"
)

const (
	// sortDepth is how many bytes after its first word a suffix is sorted by, about
	// twenty words; ties stay in order of position. The limit keeps sorting linear
	// on repetitive text, at the price of scanning ties for longer phrases.
	sortDepth = 32
	// sortTask is about how many suffixes a core takes at a time.
	sortTask = 1 << 17
	// smallSort is the length up to which counting beats the radix sort.
	smallSort = 40
)

// A suffix being sorted holds four bytes of its text above its position.
func suffixEntry(ids []byte, position, keyAt uint32) uint64 {
	return uint64(binary.BigEndian.Uint32(ids[keyAt:]))<<32 | uint64(position)
}

// writeSuffixes sorts all suffixes and writes them, packed, as they become ready.
func writeSuffixes(t *tables, stripes []stripe, write func([]byte)) error {
	// Outside the heap, so that the collector does not double it.
	memory, err := mmap.MapRegion(nil, 8*int(t.buckets[t.wordCount()]+1), mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return fmt.Errorf("no memory to sort a segment: %w", err)
	}
	adviseHugePages(memory)
	entries := cast[uint64](memory)
	distribute(t, stripes, entries)

	type task struct {
		firstID, endID int
		done           chan struct{}
	}
	var tasks []task
	for first, id := 0, 1; id <= t.wordCount(); id++ {
		if id == t.wordCount() || t.buckets[id]-t.buckets[first] >= sortTask {
			tasks, first = append(tasks, task{first, id, make(chan struct{})}), id
		}
	}
	var next atomic.Int64
	var sorting sync.WaitGroup
	for range max(1, len(stripes)) {
		sorting.Go(func() {
			s := sorter{ids: t.ids}
			for i := next.Add(1) - 1; int(i) < len(tasks); i = next.Add(1) - 1 {
				for id := tasks[i].firstID; id < tasks[i].endID; id++ {
					s.sort(entries[t.buckets[id]:t.buckets[id+1]], idSize(uint32(id)), sortDepth)
				}
				close(tasks[i].done)
			}
		})
	}
	p := packer{width: positionWidth(t.ids)}
	for _, task := range tasks {
		<-task.done
		write(p.pack(entries[t.buckets[task.firstID]:t.buckets[task.endID]]))
	}
	write(binary.LittleEndian.AppendUint64(nil, p.pending))
	write(make([]byte, 8))
	sorting.Wait()
	return memory.Unmap()
}

// distribute puts each suffix in its first word's bucket, in order of position.
func distribute(t *tables, stripes []stripe, entries []uint64) {
	for id := range t.wordCount() {
		at := t.buckets[id]
		for _, s := range stripes {
			s.counts[id], at = at, at+s.counts[id]
		}
	}
	inParallel(len(stripes), func(i int) {
		ids, free := t.ids, stripes[i].counts
		for position, end := stripes[i].start, stripes[i].end; position < end; {
			id, next := readID(ids, position)
			if id != boundary {
				entries[free[id]] = suffixEntry(ids, position, next)
				free[id]++
			}
			position = next
		}
	})
}

type sorter struct {
	ids   []byte
	spare []uint64
	ties  [][]uint64
}

// sort orders entries whose keys were read at offset, by depth bytes from there.
func (s *sorter) sort(entries []uint64, offset, depth uint32) {
	if len(entries) < 2 {
		return
	}
	s.sortByKey(entries)
	if offset, depth = offset+4, depth-4; depth == 0 {
		return
	}
	// Read every tie's next key before sorting any, so that the cache misses overlap.
	mine := len(s.ties)
	for start, end := 0, 1; start < len(entries); start, end = end, end+1 {
		for end < len(entries) && entries[end]>>32 == entries[start]>>32 {
			end++
		}
		if tie := entries[start:end]; len(tie) > 1 {
			for i, entry := range tie {
				tie[i] = suffixEntry(s.ids, uint32(entry), uint32(entry)+offset)
			}
			s.ties = append(s.ties, tie)
		}
	}
	for i, end := mine, len(s.ties); i < end; i++ {
		s.sort(s.ties[i], offset, depth)
	}
	s.ties = s.ties[:mine]
}

// sortByKey is stable, which keeps ties in order of position.
func (s *sorter) sortByKey(entries []uint64) {
	if len(entries) == 2 {
		entries[0], entries[1] = min(entries[0], entries[1]), max(entries[0], entries[1])
		return
	}
	if len(s.spare) < len(entries) {
		s.spare = make([]uint64, len(entries))
	}
	spare := s.spare[:len(entries)]
	if len(entries) <= smallSort {
		copy(spare, entries)
		for _, entry := range spare {
			var below uint32
			for _, other := range spare {
				below += bit(other < entry)
			}
			entries[below] = entry
		}
		return
	}
	var starts [4][256]uint32
	for _, entry := range entries {
		starts[0][byte(entry>>32)]++
		starts[1][byte(entry>>40)]++
		starts[2][byte(entry>>48)]++
		starts[3][byte(entry>>56)]++
	}
	for pass := range starts {
		start, shift := &starts[pass], uint(32+8*pass)&63
		var sum uint32
		for digit, count := range start {
			start[digit], sum = sum, sum+count
		}
		for _, entry := range entries {
			digit := byte(entry >> shift)
			spare[start[digit]] = entry
			start[digit]++
		}
		entries, spare = spare, entries
	}
}

// packer writes positions in width bits each.
type packer struct {
	width, bits, pending uint64
	out                  []byte
}

// pack returns the whole bytes that are ready, valid until the next call.
func (p *packer) pack(entries []uint64) []byte {
	if size := 4*len(entries) + 16; len(p.out) < size {
		p.out = make([]byte, size)
	}
	out, at, bits, pending := p.out, uint64(0), p.bits, p.pending
	for _, entry := range entries {
		pending |= uint64(uint32(entry)) << (bits & 63)
		bits += p.width
		binary.LittleEndian.PutUint64(out[at:], pending)
		at, pending, bits = at+bits/8, pending>>(bits&56), bits%8
	}
	p.bits, p.pending = bits, pending
	return out[:at]
}
