package segment

import (
	"bytes"
	"encoding/binary"
	"iter"
	"sort"
)

// suffixArray lists the position of every word, by first word and then by sortDepth bytes.
type suffixArray struct {
	packed []byte
	width  uint64
}

func (a *suffixArray) at(i uint32) uint32 {
	offset := uint64(i) * a.width
	return uint32(binary.LittleEndian.Uint64(a.packed[offset/8:]) >> (offset % 8) & (1<<(a.width&63) - 1))
}

// An interval is a range of the suffix array.
type interval struct{ low, high uint32 }

func (r interval) size() uint32 { return r.high - r.low }

func (s *Segment) bucket(id uint32) interval { return interval{s.buckets[id], s.buckets[id+1]} }

// sorted cuts the code of a phrase to the part that suffixes are sorted by.
func sorted(code []byte) []byte { return code[:min(len(code), int(idSizes[code[0]])+sortDepth)] }

// lowerBound returns the first suffix within an interval that is not less than a sorted code.
func (s *Segment) lowerBound(within interval, code []byte) uint32 {
	return within.low + uint32(sort.Search(int(within.size()), func(i int) bool {
		return bytes.Compare(s.ids[s.suffixes.at(within.low+uint32(i)):][:len(code)], code) >= 0
	}))
}

// narrow returns the suffixes within an interval that start with a sorted code.
func (s *Segment) narrow(within interval, code []byte) interval {
	low := s.lowerBound(within, code)
	differs := func(i uint32) bool { return !bytes.HasPrefix(s.ids[s.suffixes.at(i):], code) }
	// Most phrases are rare, so gallop to the end.
	from, step := low, uint32(1)
	for from+step <= within.high && !differs(from+step-1) {
		from, step = from+step, 2*step
	}
	rest := int(min(step-1, within.high-from))
	return interval{low, from + uint32(sort.Search(rest, func(i int) bool { return differs(from + uint32(i)) }))}
}

// occurrences yields the position of each occurrence of a phrase, deleted documents included.
func (s *Segment) occurrences(p *phrase) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		if len(p.ids) == 0 || p.knownUntil(0) < len(p.ids) {
			return
		}
		code := p.bytes(0, len(p.ids))
		found := s.narrow(s.bucket(p.ids[0]), sorted(code))
		tied := len(sorted(code)) < len(code)
		for i := found.low; i < found.high; i++ {
			position := s.suffixes.at(i)
			if (!tied || bytes.HasPrefix(s.ids[position:], code)) && !yield(position) {
				return
			}
		}
	}
}

// longest returns how many leading bytes of a sorted code the best suffix within an interval shares.
func (s *Segment) longest(within interval, code []byte) (shared int) {
	at := s.lowerBound(within, code)
	if at < within.high {
		shared = commonPrefix(s.ids[s.suffixes.at(at):], code)
	}
	if at > within.low {
		shared = max(shared, commonPrefix(s.ids[s.suffixes.at(at-1):], code))
	}
	return shared
}
