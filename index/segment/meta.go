package segment

import (
	"encoding/binary"
	"sort"

	"provd/document"
)

// metaBlockDocs trades compression against the work to read one document's metadata.
const metaBlockDocs = 64

// A metaBlock is the compressed metadata of the documents from Doc on. Each has
// the strings of metaFields with their lengths, then its line number.
type metaBlock struct{ Doc, Start uint32 }

func metaFields(m *document.Meta) [12]*string {
	return [...]*string{
		&m.ID, &m.URL, &m.Title, &m.Publisher, &m.Author, &m.Date, &m.License,
		&m.LicenseOriginal, (*string)(&m.Tier), &m.Collection, &m.Crawled, &m.File,
	}
}

func appendMeta(data []byte, meta *document.Meta) []byte {
	for _, field := range metaFields(meta) {
		data = appendString(data, *field)
	}
	return binary.AppendUvarint(data, uint64(meta.Line))
}

// metaPage is a decompressed metaBlock.
type metaPage struct {
	block metaBlock
	// records[i] starts at the record of document block.Doc+i.
	records [][]byte
}

// meta keeps the last block it read, since documents are mostly read in order.
func (s *Segment) meta(n int) (meta document.Meta, err error) {
	page := s.lastMetas.Load()
	if page == nil || n < int(page.block.Doc) || n >= int(page.block.Doc)+len(page.records) {
		if page, err = s.readMetaPage(n); err != nil {
			return meta, err
		}
		s.lastMetas.Store(page)
	}
	data := page.records[n-int(page.block.Doc)]
	record := string(data)
	for _, field := range metaFields(&meta) {
		var value []byte
		value, data = cutString(data)
		end := len(record) - len(data)
		*field = record[end-len(value) : end]
	}
	line, _ := binary.Uvarint(data)
	meta.Line, meta.Background = int(line), s.docs[n].Background != 0
	return meta, nil
}

func (s *Segment) readMetaPage(n int) (*metaPage, error) {
	b := sort.Search(len(s.metaBlocks), func(i int) bool { return int(s.metaBlocks[i].Doc) > n }) - 1
	data, err := decompress(s.metas[s.metaBlocks[b].Start:s.metaBlocks[b+1].Start], nil)
	if err != nil {
		return nil, err
	}
	page := &metaPage{block: s.metaBlocks[b], records: make([][]byte, 0, metaBlockDocs)}
	for len(data) > 0 {
		rest := data
		for range metaFields(new(document.Meta)) {
			_, rest = cutString(rest)
		}
		_, size := binary.Uvarint(rest)
		size += len(data) - len(rest)
		page.records, data = append(page.records, data[:size]), data[size:]
	}
	return page, nil
}
