package evidence

import (
	"cmp"
	"context"
	"slices"

	"provd/attribution"
	"provd/corpus"
	"provd/document"
	"provd/words"
)

const (
	// MaxHolders is more documents than a person looks through.
	MaxHolders = 50
	// step is the words from one phrase that is looked up to the next.
	step = corpus.PhraseWords / 2
	// maxPhrases cover a text of 50,000 words; a longer one is sampled evenly.
	maxPhrases = 10_000
	// minPhrases is 30 words in a row: less is a quotation, not a copy.
	minPhrases = 5
	// maxWeighed bounds the documents tested for boilerplate, which takes a search each.
	maxWeighed = 4 * MaxHolders
)

// Holder is a document that has some of a text word for word, whoever wrote it first.
type Holder struct {
	document.Meta
	Share float64 `json:"share" doc:"About how much of the text it has."`
}

// Holders finds the documents that have a text or a part of it, largest share
// first. A trace does not, since it credits each passage once and so passes over
// a document that reprints one paragraph of the source.
func Holders(ctx context.Context, store corpus.Store, text string) ([]Holder, error) {
	split := words.Split(text)
	stride := max(step, len(split.Keys)/maxPhrases+1)
	var phrases [][]string
	for at := 0; at+corpus.PhraseWords <= len(split.Keys); at += stride {
		phrases = append(phrases, split.Keys[at:at+corpus.PhraseWords])
	}
	held, err := phrasesHeld(ctx, store, phrases)
	if err != nil {
		return nil, err
	}
	holders, attributor := []Holder{}, attribution.New(store, nil)
	for _, candidate := range held[:min(len(held), maxWeighed)] {
		first, last := longestRun(candidate.phrases)
		passage := text[split.Spans[first*stride].Start:split.Spans[last*stride+corpus.PhraseWords-1].End]
		boilerplate, err := attributor.Boilerplate(ctx, passage)
		if err != nil {
			return nil, err
		}
		if !boilerplate {
			holders = append(holders, Holder{candidate.meta, float64(len(candidate.phrases)) / float64(len(phrases))})
		}
		if len(holders) == MaxHolders {
			break
		}
	}
	return holders, nil
}

// holding is a document and the numbers of the phrases that it has, ascending.
type holding struct {
	meta    document.Meta
	phrases []int
}

// phrasesHeld returns the documents that have enough of the phrases, most first.
func phrasesHeld(ctx context.Context, store corpus.Store, phrases [][]string) ([]holding, error) {
	found, err := store.Holders(ctx, phrases, corpus.HolderOptions{Limit: MaxHolders})
	if err != nil {
		return nil, err
	}
	numbers := map[corpus.Ref][]int{}
	var refs []corpus.Ref
	for i, holders := range found {
		for _, holder := range holders.Sample {
			if numbers[holder.Doc] = append(numbers[holder.Doc], i); len(numbers[holder.Doc]) == min(minPhrases, len(phrases)) {
				refs = append(refs, holder.Doc)
			}
		}
	}
	metas, err := store.Metas(ctx, refs)
	if err != nil {
		return nil, err
	}
	held := make([]holding, len(refs))
	for i, ref := range refs {
		held[i] = holding{metas[i], numbers[ref]}
	}
	slices.SortStableFunc(held, func(a, b holding) int {
		return cmp.Or(len(b.phrases)-len(a.phrases), cmp.Compare(a.meta.ID, b.meta.ID), cmp.Compare(a.meta.URL, b.meta.URL))
	})
	return held, nil
}

// longestRun returns the ends of the longest stretch of consecutive numbers.
func longestRun(numbers []int) (first, last int) {
	first, last = numbers[0], numbers[0]
	start := first
	for i, n := range numbers[1:] {
		if n != numbers[i]+1 {
			start = n
		}
		if n-start > last-first {
			first, last = start, n
		}
	}
	return first, last
}
