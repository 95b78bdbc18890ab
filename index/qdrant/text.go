package qdrant

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"provd/corpus"
	"provd/index/qdrant/cluster"
	"provd/index/qdrant/sketch"
	"provd/words"
)

// block is blockWords words of a document, or its last ones.
type block struct {
	text   string
	offset int
	ids    []uint32
}

func parseBlock(_ cluster.ID, payload cluster.Payload) (*block, int, error) {
	b := &block{text: payload[textField].GetStringValue(), offset: int(payload[offsetField].GetIntegerValue())}
	b.ids = make([]uint32, 0, min(blockWords, len(b.text)/4))
	var s words.Scanner
	for s.Reset(b.text); s.Next(); {
		b.ids = append(b.ids, sketch.WordID(s.Key))
	}
	return b, len(b.text) + 4*cap(b.ids), nil
}

// word returns the bytes of word n, or the end of the text if there are fewer.
func (b *block) word(n int) (start, end int) {
	var s words.Scanner
	for s.Reset(b.text); s.Next() && n > 0; {
		n--
	}
	return s.Start, s.End
}

// stretch is consecutive blocks of a document, the first of which starts at word from.
type stretch struct {
	from   int
	blocks []*block
}

// ids appends the ids of the words from to to, as far as the stretch has them.
func (s stretch) ids(ids []uint32, from, to int) []uint32 {
	for i, b := range s.blocks {
		first := s.from + i*blockWords
		ids = append(ids, b.ids[min(max(from-first, 0), len(b.ids)):min(max(to-first, 0), len(b.ids))]...)
	}
	return ids
}

// stretches returns the blocks that hold each range, which must lie within its document.
func (db *Database) stretches(ctx context.Context, ranges []corpus.Range, parse parser[block]) ([]stretch, error) {
	var ids []cluster.ID
	ends := make([]int, len(ranges))
	for i, r := range ranges {
		for n := r.From / blockWords; n <= max(r.From, r.To-1)/blockWords; n++ {
			ids = append(ids, passageID(r.Doc, n*blockPassages))
		}
		ends[i] = len(ids)
	}
	blocks, err := fetch(ctx, db, db.passages, ids, parse, textField, offsetField)
	if err != nil {
		return nil, err
	} else if slices.Contains(blocks, nil) {
		return nil, db.gone()
	}
	stretches, start := make([]stretch, len(ranges)), 0
	for i, r := range ranges {
		stretches[i], start = stretch{r.From - r.From%blockWords, blocks[start:ends[i]]}, ends[i]
	}
	return stretches, nil
}

func (s stretch) text() string {
	var text strings.Builder
	for _, b := range s.blocks {
		text.WriteString(b.text)
	}
	return text.String()
}

// texts returns whole documents, and keeps none of them in the cache.
func (db *Database) texts(ctx context.Context, records []*record) ([]string, error) {
	ranges := make([]corpus.Range, len(records))
	for i, r := range records {
		ranges[i] = corpus.Range{Doc: r.Ref, To: r.Words}
	}
	stretches, err := db.stretches(ctx, ranges, func(_ cluster.ID, payload cluster.Payload) (*block, int, error) {
		return &block{text: payload[textField].GetStringValue()}, 0, nil
	})
	texts := make([]string, len(stretches))
	for i, s := range stretches {
		texts[i] = s.text()
	}
	return texts, err
}

// eachText visits whole documents, reading a few megabytes at a time.
func (db *Database) eachText(ctx context.Context, records []*record, visit func(r *record, text string)) error {
	for chunk := range chunks(records, func(r *record) int { return r.TextBytes }) {
		texts, err := db.texts(ctx, chunk)
		if err != nil {
			return err
		}
		for i, r := range chunk {
			visit(r, texts[i])
		}
	}
	return nil
}

func (v *view) Excerpts(ctx context.Context, ranges []corpus.Range) ([]corpus.Excerpt, error) {
	refs := make([]corpus.Ref, len(ranges))
	for i, r := range ranges {
		refs[i] = r.Doc
	}
	records, err := v.allRecords(ctx, refs)
	if err != nil {
		return nil, err
	}
	excerpts, needed := make([]corpus.Excerpt, len(ranges)), make([]corpus.Range, len(ranges))
	for i, r := range ranges {
		e := &excerpts[i]
		e.Doc, e.DocWords = r.Doc, records[i].Words
		e.From = min(max(r.From, 0), e.DocWords)
		e.To = min(max(r.To, e.From), e.DocWords)
		needed[i] = corpus.Range{Doc: r.Doc, From: max(0, e.From-1), To: e.To}
	}
	stretches, err := v.db.stretches(ctx, needed, parseBlock)
	for i, s := range stretches {
		e, first, last := &excerpts[i], s.blocks[0], s.blocks[len(s.blocks)-1]
		start := 0
		if e.From > 0 {
			_, start = first.word(e.From - 1 - s.from)
		}
		end, _ := last.word(e.To - s.from - (len(s.blocks)-1)*blockWords)
		text := s.text()
		e.Text, e.Offset = text[start:len(text)-len(last.text)+end], first.offset+utf8.RuneCountInString(first.text[:start])
	}
	return excerpts, err
}
