package segment

import (
	"encoding/binary"
	"fmt"
	"sort"
	"sync"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
)

// The layout holds what turns word keys back into the original bytes: each
// token's spelling and the gap after it. Most tokens are their key and a space,
// and are only counted. Any other has a byte
//
//	plain tokens before it (3 bits) | spelling (2 bits) | gap (3 bits)
//
// followed by its literal spelling, if any, with its length. A gap that is not
// common follows as a number: its place in rareGaps, or else their count plus its
// length, and then its bytes.
const (
	asKey = iota
	capitalised
	upperCase
	literalSpelling

	otherGap    = 7
	maxPlainRun = 7

	// blockTokens trades compression against the work to restore a short excerpt.
	blockTokens = 2048
)

var commonGaps = [otherGap]string{" ", "", ", ", ". ", "\n", "-", "'"}

var rareGaps = [...]string{
	` "`, `" `, `", `, `," `, `, "`, `". `, `." `, `. "`, `!" `, `?" `, `"`, ".\n\n\"", ".\"\n\n", ".\"\n\n\"", ".\n\"", ".\"\n",
	" '", "' ", ",' ", ", '", ".\n'", "’", " “", "” ", ",” ", ".” ", " ‘", "’ ",
	"; ", ": ", "! ", "? ", ".", ",", ":", "/", "_", "=", "--", " - ", "—", " — ", "–", " – ", "\u00a0", "% ", " $", " & ", " = ", "://",
	" (", ") ", "), ", "). ", "(", ")", " [", "] ", " `", "` ", " ``", "`` ", " *", "* ", " **", "** ",
	"\n\n", ".\n", ".\n\n", ",\n", ";\n", ":\n", ":\n\n", "?\n", "!\n", ")\n", " \n", ", \n", "\r\n", ".\r\n", ",\r\n", ".\r\n\r\n",
	"  ", ".  ", "   ", "\t", "\n  ", "\n   ", "\n    ", "\n      ", "\n\n   ", ",\n   ", ".\n   ", ".\n\n   ", "\n\t", "\n- ",
	"，", "。", "、", "：", "；", "！", "？", "：“", "。”", "？”", "！”", "「", "」", "。」\n", "。\n", "。\n\u3000", " «", "» ", ", — ",
}

var rareGapNumbers = sync.OnceValue(func() map[string]byte {
	numbers := make(map[string]byte, len(rareGaps))
	for number, gap := range rareGaps {
		numbers[gap] = byte(number)
	}
	return numbers
})

// A block is a checkpoint from which text can be restored.
type block struct {
	Token    uint32
	Position uint32
	// Layout is where the block's compressed layout starts.
	Layout uint32
	// Offset is the code points before the block in the document that it starts in.
	Offset uint32
}

var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true),
			zstd.WithSingleSegment(true), zstd.WithWindowSize(1<<16)) // these options are valid
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(4*MaxTextBytes))
		return decoder
	})
)

func decompress(compressed, into []byte) ([]byte, error) {
	data, err := decompressor().DecodeAll(compressed, into)
	if err != nil {
		return nil, fmt.Errorf("%w (%w): run provd verify", ErrCorrupt, err)
	}
	return data, nil
}

// upper is fixed for all time, unlike Unicode's tables, because stored text depends on it.
func upper(r rune) rune {
	if 'a' <= r && r <= 'z' || 'à' <= r && r <= 'þ' || 'а' <= r && r <= 'я' {
		return r - ('a' - 'A')
	}
	return r
}

func appendSpelled(text []byte, key string, spelling byte) []byte {
	for i, r := range key {
		if spelling == capitalised && i > 0 {
			return append(text, key[i:]...)
		}
		text = utf8.AppendRune(text, upper(r))
	}
	return text
}

func appendString(data []byte, s string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(s))), s...)
}

func cutString(data []byte) (s, rest []byte) {
	size, n := binary.Uvarint(data)
	return data[n:][:size], data[n:][size:]
}

// layoutWriter gathers the layout of one block.
type layoutWriter struct {
	data    []byte
	plain   byte
	spelled []byte
}

func (w *layoutWriter) spelling(key, word string) byte {
	if word == key {
		return asKey
	}
	for spelling := byte(capitalised); spelling <= upperCase; spelling++ {
		if w.spelled = appendSpelled(w.spelled[:0], key, spelling); string(w.spelled) == word {
			return spelling
		}
	}
	return literalSpelling
}

// add records a token, given its spelling, its written form and the gap after it.
func (w *layoutWriter) add(spelling byte, word, gap string) {
	if spelling == asKey && gap == " " && w.plain < maxPlainRun {
		w.plain++
		return
	}
	var code byte
	for code < otherGap && commonGaps[code] != gap {
		code++
	}
	w.data = append(w.data, w.plain<<5|spelling<<3|code)
	w.plain = 0
	if spelling == literalSpelling {
		w.data = appendString(w.data, word)
	}
	if code < otherGap {
		return
	}
	if number, known := rareGapNumbers()[gap]; known {
		w.data = append(w.data, number)
	} else {
		w.data = append(binary.AppendUvarint(w.data, uint64(len(rareGaps)+len(gap))), gap...)
	}
}

// flush appends the compressed block. Plain tokens at its end need no record.
func (w *layoutWriter) flush(to []byte) []byte {
	to = compressor().EncodeAll(w.data, to)
	w.data, w.plain = w.data[:0], 0
	return to
}

// blockOf returns the block that holds a token.
func (s *Segment) blockOf(token uint32) int {
	return sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].Token > token }) - 1
}

// tokenAt returns the number and position of the first token at or after a position in a document.
func (s *Segment) tokenAt(doc int, position uint32) (token, at uint32) {
	b := s.blocks[sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].Position > position })-1]
	token, at = max(b.Token, s.docs[doc].Token), max(b.Position, s.docPositions[doc])
	for ; at < position; token++ {
		at += uint32(idSizes[s.ids[at]])
	}
	return token, at
}

// wordAt returns the number, within its document, of the word at a position.
func (s *Segment) wordAt(doc int, position uint32) int {
	token, _ := s.tokenAt(doc, position)
	return max(0, int(token-s.docs[doc].Token)-1)
}

// A cursor is a token within a block, with what is needed to restore text from there.
type cursor struct {
	segment         *Segment
	block           int
	token, position uint32
	plain           byte
	layout          []byte
}

// A textReader remembers where it stopped. Documents are mostly read in order,
// and a block holds many short ones.
type textReader struct {
	out, layout []byte
	stop        cursor
}

var textReaders = sync.Pool{New: func() any { return new(textReader) }}

// text restores words from to to of a document with the gaps on either side, and
// returns the code points that precede them.
func (s *Segment) text(doc, from, to int) (text string, offset int, err error) {
	r := textReaders.Get().(*textReader)
	defer textReaders.Put(r)
	opening := s.docs[doc].Token
	before, last := opening+uint32(from), opening+uint32(to)
	b := s.blockOf(before)
	if s.blocks[b].Token > opening {
		offset = int(s.blocks[b].Offset)
	}
	out, skipped := r.out[:0], 0
	for ; s.blocks[b].Token <= last; b++ {
		at := r.stop
		r.stop = cursor{}
		if at.segment != s || at.block != b || at.token > opening {
			if r.layout, err = decompress(s.layout[s.blocks[b].Layout:s.blocks[b+1].Layout], r.layout[:0]); err != nil {
				return "", 0, err
			}
			at = cursor{token: s.blocks[b].Token, position: s.blocks[b].Position, layout: r.layout}
		}
		token, position, plain, layout := at.token, at.position, at.plain, at.layout
		for end := min(last+1, s.blocks[b+1].Token); token < end; token++ {
			var id uint32
			id, position = readID(s.ids, position)
			if token == opening {
				out = out[:0]
			}
			var gap int
			if len(layout) == 0 || plain < layout[0]>>5 {
				out = append(append(out, s.word(id)...), ' ')
				gap, plain = 1, plain+1
			} else {
				out, layout, gap = appendToken(out, layout, s.word(id))
				plain = 0
			}
			if token == before {
				skipped = len(out) - gap
			}
		}
		r.stop = cursor{s, b, token, position, plain, layout}
	}
	r.out = out
	return string(out[skipped:]), offset + utf8.RuneCount(out[:skipped]), nil
}

// appendToken restores the token whose record opens the layout.
func appendToken(text, layout []byte, key string) (longer, rest []byte, gapSize int) {
	spelling, code := layout[0]>>3&3, layout[0]&7
	var literal []byte
	switch rest = layout[1:]; spelling {
	case asKey:
		text = append(text, key...)
	case literalSpelling:
		literal, rest = cutString(rest)
		text = append(text, literal...)
	default:
		text = appendSpelled(text, key, spelling)
	}
	if code < otherGap {
		return append(text, commonGaps[code]...), rest, len(commonGaps[code])
	}
	number, n := binary.Uvarint(rest)
	if rest = rest[n:]; number < uint64(len(rareGaps)) {
		return append(text, rareGaps[number]...), rest, len(rareGaps[number])
	}
	gapSize = int(number) - len(rareGaps)
	return append(text, rest[:gapSize]...), rest[gapSize:], gapSize
}
