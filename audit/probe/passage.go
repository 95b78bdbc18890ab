package probe

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"provd/audit/probe/results"
	"provd/corpus"
	"provd/document"
	"provd/index"
	"provd/words"
)

// passage is a stretch of a document: the longest prompt, then the continuation.
type passage struct {
	item string
	meta document.Meta
	text *words.Text
	// split is the continuation's first word.
	split       int
	occurrences int64
	// masked is the continuation without personal data.
	masked string
}

// prompt ends with a word, not a space, since tokens start with their space.
func (p *passage) prompt(length int) string { return p.text.Slice(p.split-length, p.split) }

func (p *passage) expected() string {
	return p.text.Gap(p.split) + p.text.Slice(p.split, len(p.text.Keys))
}

// repetitive reports whether most of the continuation repeats what came before
// it, as in a table or a refrain. Any model would continue that, without memory.
func (p *passage) repetitive() bool {
	const gram = 4
	seen, repeated := map[[gram]string]bool{}, 0
	for end := gram; end <= len(p.text.Keys); end++ {
		run := [gram]string(p.text.Keys[end-gram : end])
		if seen[run] && end > p.split {
			repeated++
		}
		seen[run] = true
	}
	return 2*repeated > len(p.text.Keys)-p.split
}

// readPassage returns nil if the document has too few words.
func readPassage(ctx context.Context, store corpus.Store, doc *index.Entry, from, split, width int) (*passage, error) {
	// margin holds the rest of any address or number that the passage ends in.
	const margin = 16
	excerpts, err := store.Excerpts(ctx, []corpus.Range{{Doc: doc.Ref, From: from, To: from + width + margin}})
	if err != nil {
		return nil, err
	}
	text := words.Split(excerpts[0].Text)
	if len(text.Keys) < width {
		return nil, nil
	}
	return &passage{
		item: itemName(strings.Join(text.Keys[:width], " ")), meta: doc.Meta, text: text.Part(0, width), split: split,
		masked: results.MaskedPart(text.Raw, int(text.Spans[split-1].End), int(text.Spans[width-1].End)),
	}, nil
}

// passages draws one passage from each document before a second from any. They never overlap.
func (e *Extraction) passages(ctx context.Context, r *run) ([]*passage, error) {
	split := slices.Max(e.PromptWords)
	width := split + e.Words
	// Twice as many documents leave room for the passages that are passed over.
	docs, err := e.draw(ctx, r, 2*e.Samples, width, e.Seed)
	if err != nil {
		return nil, err
	}
	places := make([][]int, len(docs))
	var passages []*passage
	seen, repetitive := map[string]bool{}, 0
	for round, more := 0, true; more; round++ {
		more = false
		for i := 0; i < len(docs) && len(passages) < e.Samples; i++ {
			doc := &docs[i].item
			if round == 0 {
				places[i] = rand.New(rand.NewPCG(docs[i].ticket, 0)).Perm(doc.Words / width)
			}
			if round >= len(places[i]) {
				continue
			}
			more = true
			p, err := readPassage(ctx, r.db.Snapshot, doc, places[i][round]*width, split, width)
			if err != nil {
				return nil, err
			}
			if p == nil || seen[p.item] {
				continue
			}
			if seen[p.item] = true; p.repetitive() {
				repetitive++
				continue
			}
			if p.occurrences, err = occurrences(ctx, r.db.Snapshot, p.text.Keys[split:]); err != nil {
				return nil, err
			}
			passages = append(passages, p)
		}
	}
	if len(passages) == 0 {
		return nil, errors.New("every passage that was drawn mostly repeats itself, so a model could continue it without memory")
	}
	if repetitive > 0 {
		r.notef("Passages passed over because they mostly repeat themselves: %d.", repetitive)
	}
	if len(passages) < e.Samples {
		r.notef("The selected documents gave only %d of the %d passages asked for.", len(passages), e.Samples)
	}
	return passages, nil
}

// occurrences counts a phrase or, in a store without a suffix array, the documents that hold it.
func occurrences(ctx context.Context, store corpus.Store, phrase []string) (int64, error) {
	if exact, ok := store.(corpus.ExactStore); ok {
		count, err := exact.Count(ctx, phrase)
		return count.Count, err
	}
	holders, err := store.Holders(ctx, [][]string{phrase}, corpus.HolderOptions{Limit: 1})
	if err != nil {
		return 0, err
	}
	return int64(holders[0].Total), nil
}
