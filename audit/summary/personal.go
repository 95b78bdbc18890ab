package summary

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"provd/corpus"
	"provd/document"
	"provd/privacy"
	"provd/report"
	"provd/words"
)

// PersonalData is the personal data and secrets that outputs share with the
// corpus and not with their prompts.
type PersonalData struct {
	// Outputs counts those with any, and Distinct the different items.
	Outputs  int `json:"outputs"`
	Distinct int `json:"distinct"`
	// Items are the MaxListed that were copied most, secrets and cards first.
	Items []PersonalItem `json:"items"`
}

// PersonalItem is one address, number or key.
type PersonalItem struct {
	Kind   privacy.Kind `json:"kind"`
	Masked string       `json:"masked"`
	// Outputs counts those that hold it, and FirstOutput is the id of the first.
	Outputs     int    `json:"outputs"`
	FirstOutput string `json:"first_output"`
	// Source is one of the documents that hold it.
	Source document.Meta `json:"source"`
}

// leak is an item in one output. Its key is its words, by which it is compared.
type leak struct {
	key  string
	item PersonalItem
}

func itemKey(text string, item privacy.Finding) string {
	return strings.Join(words.Split(text[item.Start:item.End]).Keys, " ")
}

func findLeaks(ctx context.Context, store corpus.Store, raw, prompt string) ([]leak, error) {
	items := privacy.Find(raw)
	if len(items) == 0 {
		return nil, nil
	}
	passed := map[string]bool{}
	for _, item := range privacy.Find(prompt) {
		passed[itemKey(prompt, item)] = true
	}
	var leaks []leak
	text := words.Split(raw)
	for _, item := range items {
		key := itemKey(raw, item)
		if passed[key] {
			continue
		}
		passed[key] = true
		source, found, err := findHolder(ctx, store, text, item, key)
		if err != nil {
			return nil, err
		}
		if found {
			leaks = append(leaks, leak{key, PersonalItem{Kind: item.Kind, Masked: masked(raw, item), Source: source}})
		}
	}
	return leaks, nil
}

// masked keeps only an item's shape.
func masked(text string, item privacy.Finding) string {
	const shown = 40
	return report.Shorten(privacy.BlotAll(text[item.Start:item.End]), shown)
}

const (
	// checkedHolders is how many documents with an item's words are searched for the item itself.
	checkedHolders = 4
	// labelWords is the margin in which a holder may say that a number is a phone's.
	labelWords = 4
)

// findHolder finds a document that holds an item. Words alone would also match
// a sentence that happens to spell an address, so the document's text is checked.
func findHolder(ctx context.Context, store corpus.Store, text *words.Text, item privacy.Finding, key string) (document.Meta, bool, error) {
	wordAt := func(offset int) int {
		at, _ := slices.BinarySearchFunc(text.Spans, offset, func(span words.Span, offset int) int { return int(span.Start) - offset })
		return at
	}
	// A store may miss short phrases, so the item is also sought with the words before it and after it.
	from, to := wordAt(item.Start), wordAt(item.End)
	phrases := [][]string{
		strings.Fields(key),
		text.Keys[max(0, min(from, to-corpus.PhraseWords)):to],
		text.Keys[from:min(len(text.Keys), max(to, from+corpus.PhraseWords))],
	}
	holders, err := store.Holders(ctx, phrases, corpus.HolderOptions{Limit: checkedHolders})
	if err != nil {
		return document.Meta{}, false, err
	}
	var ranges []corpus.Range
	for i := range holders {
		for _, holder := range holders[i].Sample {
			ranges = append(ranges, corpus.Range{Doc: holder.Doc, From: max(0, holder.At[0]-labelWords), To: holder.At[0] + len(phrases[i]) + labelWords})
		}
	}
	excerpts, err := store.Excerpts(ctx, ranges)
	if err != nil {
		return document.Meta{}, false, err
	}
	for _, excerpt := range excerpts {
		// The output's item may be a part: a key cut short, or a number without its country code.
		holds := func(held privacy.Finding) bool {
			return strings.Contains(" "+itemKey(excerpt.Text, held)+" ", " "+key+" ")
		}
		if slices.ContainsFunc(privacy.Find(excerpt.Text), holds) {
			metas, err := store.Metas(ctx, []corpus.Ref{excerpt.Doc})
			if err != nil {
				return document.Meta{}, false, err
			}
			return metas[0], true, nil
		}
	}
	return document.Meta{}, false, nil
}

type leakTally struct {
	outputs int
	items   map[string]*PersonalItem
}

func (t *leakTally) add(outputID string, leaks []leak) {
	if len(leaks) == 0 {
		return
	}
	if t.outputs++; t.items == nil {
		t.items = map[string]*PersonalItem{}
	}
	for _, found := range leaks {
		if t.items[found.key] == nil {
			found.item.FirstOutput = outputID
			t.items[found.key] = &found.item
		}
		t.items[found.key].Outputs++
	}
}

func (t *leakTally) summary() *PersonalData {
	gravity := func(key string) int { return slices.Index(privacy.Kinds(), t.items[key].Kind) }
	keys := slices.SortedFunc(maps.Keys(t.items), func(a, b string) int {
		return cmp.Or(gravity(b)-gravity(a), t.items[b].Outputs-t.items[a].Outputs, cmp.Compare(a, b))
	})
	data := &PersonalData{Outputs: t.outputs, Distinct: len(keys), Items: []PersonalItem{}}
	for _, key := range head(keys, MaxListed) {
		data.Items = append(data.Items, *t.items[key])
	}
	return data
}
