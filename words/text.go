package words

import (
	"iter"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// Span is a range of bytes, end exclusive.
type Span struct{ Start, End int32 }

// Text is a text of under 2 GiB with its words.
type Text struct {
	Raw   string
	Keys  []string
	Spans []Span
}

// Split finds the words of a text.
func Split(raw string) *Text {
	guess := len(raw)/5 + 1
	t := &Text{Raw: raw, Keys: make([]string, 0, guess), Spans: make([]Span, 0, guess)}
	var arena strings.Builder // holds the keys that are not substrings of raw
	var s Scanner
	for s.Reset(raw); s.Next(); {
		key := raw[s.Start:s.End]
		if unsafe.StringData(key) != unsafe.StringData(s.Key) && key != s.Key {
			arena.WriteString(s.Key)
			key = arena.String()[arena.Len()-len(s.Key):]
		}
		t.Keys = append(t.Keys, key)
		t.Spans = append(t.Spans, Span{int32(s.Start), int32(s.End)})
	}
	return t
}

// Word returns word i as it is written.
func (t *Text) Word(i int) string { return t.Raw[t.Spans[i].Start:t.Spans[i].End] }

// Slice returns the text from the start of word from to the end of word to-1.
func (t *Text) Slice(from, to int) string { return t.Raw[t.Spans[from].Start:t.Spans[to-1].End] }

// Gap returns what stands between word i and the word before it. Gap(len(Keys)) ends the text.
func (t *Text) Gap(i int) string {
	start, end := int32(0), int32(len(t.Raw))
	if i > 0 {
		start = t.Spans[i-1].End
	}
	if i < len(t.Spans) {
		end = t.Spans[i].Start
	}
	return t.Raw[start:end]
}

// CodePoints returns each word's span counted in code points instead of bytes.
func (t *Text) CodePoints() []Span {
	spans := make([]Span, len(t.Spans))
	var at int32
	for i := range spans {
		start := at + int32(utf8.RuneCountInString(t.Gap(i)))
		at = start + int32(utf8.RuneCountInString(t.Word(i)))
		spans[i] = Span{start, at}
	}
	return spans
}

// StartsSentence reports whether word i opens a sentence or a paragraph. A lone
// line break does not count, since many texts are wrapped.
func (t *Text) StartsSentence(i int) bool {
	if i == 0 {
		return true
	}
	gap := t.Gap(i)
	if len(gap) < 2 {
		return false
	}
	afterInitial := gap[0] == '.' && len(t.Keys[i-1]) == 1
	return !afterInitial && strings.ContainsAny(gap, ".!?。！？।؟") || strings.Count(gap, "\n") > 1
}

// PassageWords is the most words that one vector stands for: about a paragraph.
const PassageWords = 128

// Passages cuts n words into the fewest equal passages, as (from, to) pairs.
func Passages(n int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		count := (n + PassageWords - 1) / PassageWords
		for i := range count {
			if !yield(i*n/count, (i+1)*n/count) {
				return
			}
		}
	}
}

// Part returns words from to to as a text of their own, with the gaps on either side.
func (t *Text) Part(from, to int) *Text {
	if from == 0 && to == len(t.Keys) {
		return t
	}
	start := t.Spans[from].Start - int32(len(t.Gap(from)))
	part := &Text{Raw: t.Raw[start : int(t.Spans[to-1].End)+len(t.Gap(to))], Keys: t.Keys[from:to], Spans: make([]Span, to-from)}
	for i, span := range t.Spans[from:to] {
		part.Spans[i] = Span{span.Start - start, span.End - start}
	}
	return part
}
