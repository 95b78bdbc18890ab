package segment

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// wordList is words stored end to end; word 0 is the empty word of a boundary.
type wordList struct {
	wordBytes  []byte
	wordStarts []uint32
}

func newWordList() wordList { return wordList{wordStarts: []uint32{0, 0}} }

func (l *wordList) wordCount() int { return len(l.wordStarts) - 1 }

// word returns a view of the list's memory: copy it to keep it.
func (l *wordList) word(id uint32) string {
	word := l.wordBytes[l.wordStarts[id]:l.wordStarts[id+1]]
	return unsafe.String(unsafe.SliceData(word), len(word))
}

func (l *wordList) add(word string) uint32 {
	l.wordBytes = append(l.wordBytes, word...)
	l.wordStarts = append(l.wordStarts, uint32(len(l.wordBytes)))
	return uint32(l.wordCount() - 1)
}

// vocabulary is the stored word list with its linear-probing hash table of ids.
type vocabulary struct {
	wordList
	wordSlots []uint32
}

// slot returns where a word's id is, or the empty slot where it would go.
func (v *vocabulary) slot(word string) int {
	at, _ := bits.Mul64(xxh3.HashString(word), uint64(len(v.wordSlots)))
	for range v.wordSlots {
		if id := v.wordSlots[at]; id == boundary || v.word(id) == word {
			break
		}
		if at++; at == uint64(len(v.wordSlots)) {
			at = 0
		}
	}
	return int(at)
}

// id returns a word's id, or boundary if the segment lacks it.
func (v *vocabulary) id(word string) uint32 { return v.wordSlots[v.slot(word)] }

// tally numbers and counts words as one worker meets them.
type tally struct {
	wordList
	entries []tallyEntry
}

type tallyEntry struct {
	// tag is the word itself if it fits, which settles most look-ups in one cache line.
	tag       uint64
	id, count uint32
}

func newTally() *tally { return &tally{wordList: newWordList(), entries: make([]tallyEntry, 1<<8)} }

func tagOf(word string) uint64 {
	four := func(s string) uint64 { return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 }
	switch n := len(word); {
	case n < 4:
		return uint64(word[0]) | uint64(word[n/2])<<(8*(n/2)) | uint64(word[n-1])<<(8*(n-1))
	case n <= 8:
		return four(word) | four(word[n-4:])<<(8*(n-4))
	}
	return xxh3.HashString(word) << 8 // no word starts with a zero byte
}

func (t *tally) home(tag uint64) int {
	high, low := bits.Mul64(tag^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return int(high^low) & (len(t.entries) - 1)
}

// count adds n occurrences of a word and returns its id.
func (t *tally) count(word string, n uint32) uint32 {
	tag := tagOf(word)
	for at := t.home(tag); ; at = (at + 1) & (len(t.entries) - 1) {
		entry := &t.entries[at]
		if entry.id == boundary {
			id := t.add(word)
			*entry = tallyEntry{tag, id, n}
			if 2*int(id) > len(t.entries) {
				t.grow()
			}
			return id
		}
		if entry.tag == tag && (len(word) <= 8 || t.word(entry.id) == word) {
			entry.count += n
			return entry.id
		}
	}
}

func (t *tally) grow() {
	old := t.entries
	t.entries = make([]tallyEntry, 2*len(old))
	for _, entry := range old {
		if entry.id == boundary {
			continue
		}
		at := t.home(entry.tag)
		for t.entries[at].id != boundary {
			at = (at + 1) & (len(t.entries) - 1)
		}
		t.entries[at] = entry
	}
}

// rank merges the tallies into the first and numbers all words by falling count.
// It returns, for each tally, the final id of each of its own ids.
func rank(tallies []*tally) (vocabulary, [][]uint32) {
	all := tallies[0]
	renumber := make([][]uint32, len(tallies))
	for i, t := range tallies[1:] {
		renumber[i+1] = make([]uint32, t.wordCount())
		for _, entry := range t.entries {
			if entry.id != boundary {
				renumber[i+1][entry.id] = all.count(t.word(entry.id), entry.count)
			}
		}
	}
	entries := slices.DeleteFunc(all.entries, func(entry tallyEntry) bool { return entry.id == boundary })
	slices.SortFunc(entries, func(a, b tallyEntry) int {
		if a.count != b.count {
			return cmp.Compare(b.count, a.count)
		}
		if a.tag != b.tag {
			return cmp.Compare(a.tag, b.tag)
		}
		return strings.Compare(all.word(a.id), all.word(b.id))
	})
	v := vocabulary{wordList: newWordList(), wordSlots: make([]uint32, len(entries)*3/2+1)}
	renumber[0] = make([]uint32, all.wordCount())
	for _, entry := range entries {
		word := all.word(entry.id)
		renumber[0][entry.id] = v.add(word)
		v.wordSlots[v.slot(word)] = renumber[0][entry.id]
	}
	for _, ids := range renumber[1:] {
		for i, id := range ids {
			ids[i] = renumber[0][id]
		}
	}
	return v, renumber
}
