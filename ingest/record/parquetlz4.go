package record

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// maxLZ4Ratio is the most that LZ4 can compress by.
const maxLZ4Ratio = 255

// parquetFile hands LZ4 columns to parquet-go as uncompressed ones. The library
// lacks Hadoop's LZ4, and on a damaged LZ4_RAW page it allocates until the
// process dies.
type parquetFile struct {
	*parquet.File
	content io.ReaderAt
	lz4     map[[2]int]*io.SectionReader // by row group and column
}

func openParquet(content *io.SectionReader) (*parquetFile, error) {
	options := []parquet.FileOption{parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(pageBuffer)}
	file, err := parquet.OpenFile(content, content.Size(), options...)
	if err != nil {
		return nil, err
	}
	f := &parquetFile{file, content, map[[2]int]*io.SectionReader{}}
	for i, group := range file.Metadata().RowGroups {
		for j := range group.Columns {
			if chunk := &group.Columns[j].MetaData; chunk.Codec == format.Lz4 || chunk.Codec == format.Lz4Raw {
				start := chunk.DataPageOffset
				if chunk.DictionaryPageOffset > 0 {
					start = chunk.DictionaryPageOffset
				}
				f.lz4[[2]int{i, j}] = io.NewSectionReader(content, start, chunk.TotalCompressedSize)
				chunk.Codec, chunk.TotalCompressedSize = format.Uncompressed, math.MaxInt64/2
			}
		}
	}
	if len(f.lz4) == 0 {
		return f, nil
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), file.Metadata())
	if err != nil {
		return nil, err
	}
	shell := append(binary.LittleEndian.AppendUint32(append([]byte("PAR1"), footer...), uint32(len(footer))), "PAR1"...)
	f.File, err = parquet.OpenFile(bytes.NewReader(shell), int64(len(shell)), options...)
	return f, err
}

func (f *parquetFile) pages(group, column int) parquet.Pages {
	source := f.content
	if chunk := f.lz4[[2]int{group, column}]; chunk != nil {
		source = &lz4Pages{r: bufio.NewReader(chunk), size: chunk.Size()}
	}
	return f.RowGroups()[group].ColumnChunks()[column].(*parquet.FileColumnChunk).PagesFrom(source)
}

// lz4Pages is a column chunk with its pages decompressed. It can only be read
// from start to end, whatever the offsets.
type lz4Pages struct {
	r     *bufio.Reader
	size  int64
	ready bytes.Buffer
}

func (p *lz4Pages) ReadAt(b []byte, _ int64) (int, error) {
	for p.ready.Len() < len(b) {
		if _, err := p.r.Peek(1); err != nil {
			n, _ := p.ready.Read(b)
			return n, err
		}
		if err := p.decompressPage(); err != nil {
			return 0, err
		}
	}
	return p.ready.Read(b)
}

func (p *lz4Pages) decompressPage() error {
	var protocol thrift.CompactProtocol
	var h format.PageHeader
	if err := thrift.NewDecoder(protocol.NewReader(p.r)).Decode(&h); err != nil {
		return err
	}
	stored, size := int64(h.CompressedPageSize), int64(h.UncompressedPageSize)
	v2 := h.DataPageHeaderV2.V
	levels := int64(v2.RepetitionLevelsByteLength) + int64(v2.DefinitionLevelsByteLength) // never compressed
	if levels < 0 || levels > min(stored, size) || stored > p.size || size > stored*maxLZ4Ratio {
		return errors.New("a page has an impossible size")
	}
	page := make([]byte, stored)
	if _, err := io.ReadFull(p.r, page); err != nil {
		return err
	}
	if !v2.IsCompressed.Valid || v2.IsCompressed.V {
		plain := make([]byte, size)
		copy(plain, page[:levels])
		if !hadoopLZ4(plain[levels:], page[levels:]) && !rawLZ4(plain[levels:], page[levels:]) {
			return errors.New("a page is not valid LZ4")
		}
		page = plain
	}
	h.CompressedPageSize, h.CRC = int32(len(page)), 0
	header, err := thrift.Marshal(&protocol, &h)
	p.ready.Write(header)
	p.ready.Write(page)
	return err
}

func rawLZ4(dst, src []byte) bool {
	n, err := lz4.UncompressBlock(src, dst)
	return len(dst) == 0 || err == nil && n == len(dst)
}

// hadoopLZ4 decodes blocks that each follow their plain and stored sizes.
func hadoopLZ4(dst, src []byte) bool {
	for len(src) >= 8 {
		size, stored := int(binary.BigEndian.Uint32(src)), int(binary.BigEndian.Uint32(src[4:]))
		if src = src[8:]; size > len(dst) || stored > len(src) || !rawLZ4(dst[:size], src[:stored]) {
			return false
		}
		dst, src = dst[size:], src[stored:]
	}
	return len(dst) == 0 && len(src) == 0
}
