// Package segment builds and reads the immutable files that hold a corpus, and
// answers queries over a set of them. It may import candidate and the leaf packages.
//
// A segment is little-endian, and laid out as
//
//	"provdseg" | sections, each 64-byte aligned | contents (JSON) | its length (4) | its XXH3 (8)
//
// The contents give the format version, each section's place, and the XXH3-128
// of all that precedes them. docs/format.md describes the sections.
package segment

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unsafe"

	"github.com/zeebo/xxh3"

	"provd/words"
)

// FormatVersion is the version of the files that this package writes.
const FormatVersion = 1

// Errors for a file that cannot be used.
var (
	ErrCorrupt = errors.New("damaged")
	ErrTooNew  = errors.New("written by a newer provd: upgrade to open it")
)

const (
	magic       = "provdseg"
	alignment   = 64
	trailerSize = 4 + 8
)

type contents struct {
	Version    int                 `json:"version"`
	Normaliser int                 `json:"normaliser"`
	Model      string              `json:"model"`
	Words      int64               `json:"words"`
	TextBytes  int64               `json:"text_bytes"`
	Sections   map[string][2]int64 `json:"sections"`
	Checksum   string              `json:"checksum"`
}

// tables are the sections of a segment, except the suffix array. A position is a
// byte offset into ids; a token is a word or the boundary that opens a document.
// Tables of starts end with a sentinel.
type tables struct {
	vocabulary
	// buckets[id] is where the suffixes that start with that word start.
	buckets []uint32
	ids     []byte

	docPositions []uint32
	docs         []docEntry
	blocks       []block
	layout       []byte
	metaBlocks   []metaBlock
	metas        []byte
	shapes       []shape

	vectors
}

type docEntry struct {
	Token      uint32
	TextBytes  uint32
	Date       uint32 // YYYYMMDD with 0 for a missing part
	Background uint32
}

// A section ties a name in the file to a field of tables.
type section struct {
	name  string
	bytes func() []byte
	load  func([]byte)
}

func sectionOf[T any](name string, field *[]T) section {
	size := int(unsafe.Sizeof(*new(T)))
	return section{
		name: name,
		bytes: func() []byte {
			return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*field))), len(*field)*size)
		},
		load: func(data []byte) { *field = cast[T](data) },
	}
}

func cast[T any](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(*new(T))))
}

const suffixSection = "suffixes"

func (t *tables) sections() []section {
	return []section{
		sectionOf("word-bytes", &t.wordBytes),
		sectionOf("word-starts", &t.wordStarts),
		sectionOf("word-slots", &t.wordSlots),
		sectionOf("buckets", &t.buckets),
		sectionOf("ids", &t.ids),
		sectionOf("doc-positions", &t.docPositions),
		sectionOf("docs", &t.docs),
		sectionOf("blocks", &t.blocks),
		sectionOf("layout", &t.layout),
		sectionOf("meta-blocks", &t.metaBlocks),
		sectionOf("metas", &t.metas),
		sectionOf("shapes", &t.shapes),
		sectionOf("centroids", &t.centroids),
		sectionOf("cluster-starts", &t.clusterStarts),
		sectionOf("codes", &t.codes),
		sectionOf("code-positions", &t.codePositions),
	}
}

// fileWriter writes sections one after another. Its first error sticks until finish.
type fileWriter struct {
	out      *bufio.Writer
	hash     *xxh3.Hasher
	size     int64
	contents contents
}

func newFileWriter(w io.Writer, model string, wordCount, textBytes int64) *fileWriter {
	f := &fileWriter{out: bufio.NewWriterSize(w, 1<<16), hash: xxh3.New(), contents: contents{
		Version: FormatVersion, Normaliser: words.Version, Model: model, Words: wordCount, TextBytes: textBytes,
		Sections: map[string][2]int64{},
	}}
	f.write([]byte(magic))
	return f
}

func (f *fileWriter) write(data []byte) {
	_, _ = f.hash.Write(data)
	_, _ = f.out.Write(data)
	f.size += int64(len(data))
}

// section records as a section whatever fill writes.
func (f *fileWriter) section(name string, fill func()) {
	f.write(make([]byte, -f.size&(alignment-1)))
	start := f.size
	fill()
	f.contents.Sections[name] = [2]int64{start, f.size}
}

func (f *fileWriter) finish() (int64, error) {
	f.contents.Checksum = checksum(f.hash.Sum128())
	encoded, err := json.Marshal(f.contents)
	if err != nil {
		return f.size, err
	}
	f.write(encoded)
	f.write(binary.LittleEndian.AppendUint32(nil, uint32(len(encoded))))
	f.write(binary.LittleEndian.AppendUint64(nil, xxh3.Hash(encoded)))
	return f.size, f.out.Flush()
}

func checksum(sum xxh3.Uint128) string {
	raw := sum.Bytes()
	return hex.EncodeToString(raw[:])
}

// readContents splits a file into its contents and the body that they describe.
func readContents(file []byte) (c contents, body []byte, err error) {
	end := len(file) - trailerSize
	if end < len(magic) || string(file[:len(magic)]) != magic {
		return c, nil, fmt.Errorf("%w: it does not start as a segment", ErrCorrupt)
	}
	start := end - int(binary.LittleEndian.Uint32(file[end:]))
	if start < 0 || xxh3.Hash(file[start:end]) != binary.LittleEndian.Uint64(file[end+4:]) {
		return c, nil, fmt.Errorf("%w: its end is cut off or altered", ErrCorrupt)
	}
	err = json.Unmarshal(file[start:end], &c)
	if c.Version > FormatVersion || c.Normaliser > words.Version {
		return c, nil, ErrTooNew
	}
	if err != nil {
		return c, nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	}
	return c, file[:start], nil
}
