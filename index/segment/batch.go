package segment

import (
	"slices"
	"unicode/utf8"

	"provd/document"
	"provd/embedding"
	"provd/words"
)

// A batch is a run of documents that one worker digests. Its tables count tokens,
// documents and bytes from its own start until the builder joins the batches.
type batch struct {
	input []document.Document
	// served holds the codes of each input, if they come from a server.
	served [][]embedding.Code
	worker int
	// tokens are ids in the worker's tally.
	tokens []uint32

	docs       []docEntry
	blocks     []block
	layout     []byte
	metaBlocks []metaBlock
	metas      []byte
	codes      []embedding.Code
	codeTokens []uint32
	shapes     []shape
}

// A worker turns documents into tokens, layout and vectors, so that their text can be dropped.
type worker struct {
	tally   *tally
	scanner words.Scanner
	layout  layoutWriter
	tokens  []uint32
	metas   []byte

	model *embedding.Model
	// The model's rows for word id are rows[rowStarts[id]:rowStarts[id+1]].
	rows      []embedding.Row
	rowStarts []uint32
	passage   []embedding.Row
}

func (w *worker) digest(b *batch) {
	w.tokens = w.tokens[:0]
	for i := range b.input {
		doc := &b.input[i]
		opening := len(w.tokens)
		b.docs = append(b.docs, docEntry{uint32(opening), uint32(len(doc.Text)), document.DateNumber(doc.Date), bit(doc.Background)})
		w.split(b, doc.Text)
		b.fingerprint(doc.Text, opening+1)
		if b.served != nil {
			b.placeServed(b.served[i], opening+1, len(w.tokens))
		} else if w.model != nil {
			w.embed(b, opening+1)
		}
		w.metas = appendMeta(w.metas, &doc.Meta)
		if i%metaBlockDocs == metaBlockDocs-1 || i == len(b.input)-1 {
			b.metaBlocks = append(b.metaBlocks, metaBlock{uint32(i - i%metaBlockDocs), uint32(len(b.metas))})
			b.metas, w.metas = compressor().EncodeAll(w.metas, b.metas), w.metas[:0]
		}
	}
	b.layout = w.layout.flush(b.layout)
	b.tokens, b.input, b.served = slices.Clone(w.tokens), nil, nil
}

// split appends a document's tokens and their layout.
func (w *worker) split(b *batch, text string) {
	s := &w.scanner
	s.Reset(text)
	var counted, codePoints int
	id, spelling := uint32(boundary), byte(asKey)
	for {
		start, end := s.Start, s.End
		if len(w.tokens)%blockTokens == 0 {
			b.layout = w.layout.flush(b.layout)
			codePoints, counted = codePoints+utf8.RuneCountInString(text[counted:start]), start
			b.blocks = append(b.blocks, block{Token: uint32(len(w.tokens)), Layout: uint32(len(b.layout)), Offset: uint32(codePoints)})
		}
		w.tokens = append(w.tokens, id)
		more := s.Next()
		w.layout.add(spelling, text[start:end], text[end:s.Start])
		if !more {
			return
		}
		id, spelling = w.tally.count(s.Key, 1), w.layout.spelling(s.Key, text[s.Start:s.End])
	}
}

// embed appends a code for each passage of the tokens from first on.
func (w *worker) embed(b *batch, first int) {
	for id := len(w.rowStarts) - 1; id < w.tally.wordCount(); id++ {
		w.rows = w.model.AppendRows(w.rows, w.tally.word(uint32(id)))
		w.rowStarts = append(w.rowStarts, uint32(len(w.rows)))
	}
	for from, to := range words.Passages(len(w.tokens) - first) {
		w.passage = w.passage[:0]
		for _, id := range w.tokens[first+from : first+to] {
			for row := w.rowStarts[id]; row < w.rowStarts[id+1]; row++ { // mostly one, for which a copy is slow
				w.passage = append(w.passage, w.rows[row])
			}
		}
		if len(w.passage) > 0 {
			b.codes = append(b.codes, w.model.Code(w.passage))
			b.codeTokens = append(b.codeTokens, uint32(first+(from+to)/2))
		}
	}
}
