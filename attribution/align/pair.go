// Package align finds which words of a text follow which words of a source. It
// imports nothing else of provd.
package align

import "math/bits"

// Text is the side of an alignment that is compared with many sources.
type Text struct {
	Keys []string
	// Terms numbers each word's stem, in order of first appearance.
	Terms []int32
	// TermCount is the number of distinct stems.
	TermCount int
	slots     []slot
}

type slot struct {
	stem uint32
	term int32
}

// NewText indexes word keys by stem.
func NewText(keys []string) *Text {
	t := &Text{Keys: keys, Terms: make([]int32, len(keys)), slots: make([]slot, 4<<bits.Len(uint(len(keys))))}
	for i, key := range keys {
		stem := Stem(key)
		s := t.find(stem)
		if s.stem == 0 {
			*s = slot{stem, int32(t.TermCount)}
			t.TermCount++
		}
		t.Terms[i] = s.term
	}
	return t
}

func (t *Text) find(stem uint32) *slot {
	for at := stem >> 1; ; at++ {
		if s := &t.slots[int(at)&(len(t.slots)-1)]; s.stem == stem || s.stem == 0 {
			return s
		}
	}
}

// Absent is the term of a source word whose stem the text lacks.
const Absent = -1

// Term returns the term of any word key, or Absent.
func (t *Text) Term(key string) int32 {
	if s := t.find(Stem(key)); s.stem != 0 {
		return s.term
	}
	return Absent
}

// Pair is a text beside one source.
type Pair struct {
	Text *Text
	// Keys and Terms are the source's words, and the text's term for each.
	Keys  []string
	Terms []int32
	// Anchors are the pairs of words that an alignment may use, in order of the text.
	Anchors []Link

	starts, places []int32
}

// Link says that word At of the text is word Source of the source.
type Link struct{ At, Source int32 }

const (
	// A stem that the source has more than loneOccurrences times anchors only
	// beside another shared word; maxAnchors and maxTried bound repetitive text.
	loneOccurrences = 4
	maxAnchors      = 8
	maxTried        = 256
)

// With pairs the text with a source.
func (t *Text) With(keys []string) *Pair {
	p := &Pair{Text: t, Keys: keys, Terms: make([]int32, len(keys)), starts: make([]int32, t.TermCount+2)}
	for j, key := range keys {
		p.Terms[j] = t.Term(key)
		p.starts[p.Terms[j]+2]++
	}
	p.starts[1] = 0 // the absent
	for term := range t.TermCount {
		p.starts[term+2] += p.starts[term+1]
	}
	p.places = make([]int32, p.starts[t.TermCount+1])
	for j, term := range p.Terms {
		if term != Absent {
			p.places[p.starts[term+1]] = int32(j)
			p.starts[term+1]++
		}
	}
	p.anchor()
	return p
}

// Places returns where the source has a term, ascending.
func (p *Pair) Places(term int32) []int32 { return p.places[p.starts[term]:p.starts[term+1]] }

// Same reports whether word i of the text and word j of the source exist and share their stem.
func (p *Pair) Same(i, j int32) bool {
	return uint(i) < uint(len(p.Text.Terms)) && uint(j) < uint(len(p.Terms)) && p.Text.Terms[i] == p.Terms[j]
}

// Exact reports whether a link joins equal words, and not only equal stems.
func (p *Pair) Exact(link Link) bool { return p.Text.Keys[link.At] == p.Keys[link.Source] }

func (p *Pair) anchor() {
	p.Anchors = make([]Link, 0, len(p.Text.Terms))
	previous := 0
	for at, term := range p.Text.Terms {
		i, first := int32(at), len(p.Anchors)
		// Runs under way go first, so that the cap never breaks one.
		for _, link := range p.Anchors[previous:first] {
			if p.Same(i, link.Source+1) {
				p.Anchors = append(p.Anchors, Link{i, link.Source + 1})
			}
		}
		continued, places := len(p.Anchors), p.Places(term)
		for _, j := range places[:min(len(places), maxTried)] {
			if len(places) > loneOccurrences && !p.Same(i+1, j+1) && !p.Same(i-1, j-1) && !p.Same(i+2, j+2) && !p.Same(i-2, j-2) {
				continue
			}
			room := maxAnchors
			if p.Same(i+1, j+1) && p.Same(i+2, j+2) {
				room *= 2
			}
			if len(p.Anchors)-first < room && !holds(p.Anchors[first:continued], j) {
				p.Anchors = append(p.Anchors, Link{i, j})
			}
		}
		previous = first
	}
}

func holds(links []Link, source int32) bool {
	for _, link := range links {
		if link.Source == source {
			return true
		}
	}
	return false
}
