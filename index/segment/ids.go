package segment

import (
	"encoding/binary"
	"math/bits"
)

// Words are numbered by falling frequency and stored in a prefix code of one to
// five bytes that keeps their order, so phrases compare as plain bytes. The first
// byte gives the length. Id 0 opens a document and is in no phrase, so no match
// crosses from one document into the next.
const (
	boundary = 0

	firstTwoByte   = 176
	firstThreeByte = 244
	fiveByte       = 255

	oneByteIDs   = firstTwoByte
	twoByteIDs   = oneByteIDs + (firstThreeByte-firstTwoByte)<<8
	threeByteIDs = twoByteIDs + (fiveByte-firstThreeByte)<<16

	// idPadding boundaries end the stream, so that reads near its end need no check.
	idPadding = 64
)

var (
	idSizes = func() (sizes [256]uint8) {
		for first := range sizes {
			switch {
			case first < firstTwoByte:
				sizes[first] = 1
			case first < firstThreeByte:
				sizes[first] = 2
			case first < fiveByte:
				sizes[first] = 3
			default:
				sizes[first] = 5
			}
		}
		return sizes
	}()
	// idBases[size] is a code, read as a big-endian number, less its id.
	idBases = [8]uint64{2: firstTwoByte<<8 - oneByteIDs, 3: firstThreeByte<<16 - twoByteIDs, 5: fiveByte << 32}
)

func idSize(id uint32) uint32 {
	return 1 + bit(id >= oneByteIDs) + bit(id >= twoByteIDs) + 2*bit(id >= threeByteIDs)
}

// putID writes an id at a position and returns the next position. It may
// overwrite the eight bytes from there.
func putID(ids []byte, position, id uint32) uint32 {
	size := idSize(id)
	binary.BigEndian.PutUint64(ids[position:], (uint64(id)+idBases[size&7])<<((64-8*size)&63))
	return position + size
}

// readID returns the id at a position, and the next position.
func readID(ids []byte, position uint32) (id, next uint32) {
	raw := binary.BigEndian.Uint64(ids[position:])
	size := uint32(idSizes[raw>>56])
	return uint32(raw>>((64-8*size)&63) - idBases[size&7]), position + size
}

// positionWidth is the number of bits that any position fits in.
func positionWidth(ids []byte) uint64 { return uint64(bits.Len(uint(len(ids)))) }

// bit compiles to a flag read, which keeps unpredictable tests out of the branch predictor.
func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// A phrase is a sequence of words in one segment's code. A word that the segment
// lacks is written as a boundary.
type phrase struct {
	ids []uint32
	// code is padded; word i is code[starts[i]:starts[i+1]].
	code   []byte
	starts []uint32
}

func (p *phrase) encode(v *vocabulary, keys []string) {
	p.ids, p.starts = p.ids[:0], append(p.starts[:0], 0)
	p.code = append(p.code[:0], make([]byte, 5*len(keys)+8)...)
	for _, key := range keys {
		p.ids = append(p.ids, v.id(key))
	}
	for i, id := range p.ids {
		p.starts = append(p.starts, putID(p.code, p.starts[i], id))
	}
}

// bytes returns the code of words from to to.
func (p *phrase) bytes(from, to int) []byte { return p.code[p.starts[from]:p.starts[to]] }

// knownUntil returns the first word from i on that the segment lacks, or the end.
func (p *phrase) knownUntil(i int) int {
	for i < len(p.ids) && p.ids[i] != boundary {
		i++
	}
	return i
}

// commonPrefix counts the leading bytes that a and b share.
func commonPrefix(a, b []byte) int {
	n, i := min(len(a), len(b)), 0
	for ; i+8 <= n; i += 8 {
		if diff := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); diff != 0 {
			return i + bits.TrailingZeros64(diff)/8
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}
