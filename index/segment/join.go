package segment

import (
	"slices"

	"provd/embedding"
)

// A stripe is the part of the id stream that one core encodes and distributes.
type stripe struct {
	batches    []*batch
	start, end uint32
	// counts holds each word's occurrences in the stripe.
	counts []uint32
}

// join turns digested batches into a segment's tables.
func join(batches []*batch, workers []*worker) (*tables, []stripe) {
	t := &tables{shapes: joinShapes(batches)}
	var tokens uint32
	var codes []embedding.Code
	for _, b := range batches {
		for _, m := range b.metaBlocks {
			t.metaBlocks = append(t.metaBlocks, metaBlock{m.Doc + uint32(len(t.docs)), m.Start + uint32(len(t.metas))})
		}
		for _, doc := range b.docs {
			doc.Token += tokens
			t.docs = append(t.docs, doc)
		}
		for _, block := range b.blocks {
			block.Token += tokens
			block.Layout += uint32(len(t.layout))
			t.blocks = append(t.blocks, block)
		}
		t.layout, t.metas, codes = append(t.layout, b.layout...), append(t.metas, b.metas...), append(codes, b.codes...)
		tokens += uint32(len(b.tokens))
	}
	t.metaBlocks = append(t.metaBlocks, metaBlock{uint32(len(t.docs)), uint32(len(t.metas))})
	t.docs = append(t.docs, docEntry{Token: tokens})
	t.blocks = append(t.blocks, block{Token: tokens, Layout: uint32(len(t.layout))})

	clustered := make(chan []uint32)
	go func() { clustered <- t.cluster(codes) }()
	stripes := t.renumber(batches, workers)
	codePositions := t.encode(stripes)
	for _, code := range <-clustered {
		t.codePositions = append(t.codePositions, codePositions[code])
	}
	return t, stripes
}

// renumber builds the vocabulary, gives every token its final id, and lays out the stripes.
func (t *tables) renumber(batches []*batch, workers []*worker) []stripe {
	tallies := make([]*tally, len(workers))
	for i, w := range workers {
		tallies[i] = w.tally
	}
	var finalIDs [][]uint32
	t.vocabulary, finalIDs = rank(tallies)
	stripes := make([]stripe, min(len(workers), len(batches)))
	inParallel(len(stripes), func(i int) {
		s := &stripes[i]
		s.batches = batches[i*len(batches)/len(stripes) : (i+1)*len(batches)/len(stripes)]
		s.counts = make([]uint32, t.wordCount())
		for _, b := range s.batches {
			finalID := finalIDs[b.worker]
			for j, id := range b.tokens {
				b.tokens[j] = finalID[id]
				s.counts[finalID[id]]++
			}
		}
	})
	t.buckets = make([]uint32, t.wordCount()+1)
	var position uint32
	for i := range stripes {
		stripes[i].start = position
		for id, count := range stripes[i].counts {
			position += count * idSize(uint32(id))
			t.buckets[id+1] += count * bit(id != boundary)
		}
		stripes[i].end = position
	}
	for id := range t.wordCount() {
		t.buckets[id+1] += t.buckets[id]
	}
	t.ids = make([]byte, position+idPadding)
	return stripes
}

// encode writes the id stream, notes where documents and blocks fall in it, and
// returns the position of each code.
func (t *tables) encode(stripes []stripe) (codePositions []uint32) {
	type marks struct{ docs, blocks, codes []uint32 }
	found := make([]marks, len(stripes))
	inParallel(len(stripes), func(i int) {
		m, position := &found[i], stripes[i].start
		var code []byte
		var starts []uint32
		for _, b := range stripes[i].batches {
			code = slices.Grow(code[:0], 5*len(b.tokens)+8)[:5*len(b.tokens)+8]
			starts = slices.Grow(starts[:0], len(b.tokens))[:len(b.tokens)]
			var size uint32
			for j, id := range b.tokens {
				starts[j] = position + size
				size = putID(code, size, id)
			}
			position += uint32(copy(t.ids[position:], code[:size]))
			for _, doc := range b.docs {
				m.docs = append(m.docs, starts[doc.Token])
			}
			for _, block := range b.blocks {
				m.blocks = append(m.blocks, starts[block.Token])
			}
			for _, token := range b.codeTokens {
				m.codes = append(m.codes, starts[token])
			}
			*b = batch{}
		}
	})
	var blockPositions []uint32
	for _, m := range found {
		t.docPositions = append(t.docPositions, m.docs...)
		blockPositions = append(blockPositions, m.blocks...)
		codePositions = append(codePositions, m.codes...)
	}
	end := uint32(len(t.ids) - idPadding)
	t.docPositions = append(t.docPositions, end)
	for i, position := range append(blockPositions, end) {
		t.blocks[i].Position = position
	}
	return codePositions
}
