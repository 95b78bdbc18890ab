package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"provd/corpus"
	"provd/document"
	"provd/ingest"
	"provd/words"
)

// opening is the first words of a document.
type opening struct{ item, document, publisher, text string }

// openingOf returns false for a text that is too short. Line ends are made
// alike, since the way a file was saved must not tell one set from the other.
func openingOf(meta *document.Meta, text string, length int) (opening, bool) {
	var scanner words.Scanner
	var keys []string
	start := 0
	for scanner.Reset(text); scanner.Next(); {
		if len(keys) == 0 {
			start = scanner.Start
		}
		if keys = append(keys, strings.Clone(scanner.Key)); len(keys) == length {
			cut := strings.Clone(strings.ReplaceAll(text[start:scanner.End], "\r\n", "\n"))
			return opening{itemName(strings.Join(keys, " ")), strings.Clone(meta.ID), strings.Clone(meta.Publisher), cut}, true
		}
	}
	return opening{}, false
}

// sets returns the texts to score and the non-members, with no text twice.
func (m *Membership) sets(ctx context.Context, r *run) (texts, others []opening, err error) {
	if m.NeedsCorpus() {
		texts, err = m.fromCorpus(ctx, r)
	} else {
		texts, err = m.fromFiles(ctx, r, m.Texts)
	}
	if err != nil || len(m.NonMembers) == 0 {
		return texts, nil, err
	}
	if others, err = m.fromFiles(ctx, r, m.NonMembers); err != nil {
		return nil, nil, err
	}
	members, drawn := map[string]bool{}, len(others)
	for _, text := range texts {
		members[text.item] = true
	}
	for i := 0; i < len(others) && m.NeedsCorpus(); i++ {
		count, err := occurrences(ctx, r.db.Snapshot, words.Split(others[i].text).Keys)
		if err != nil {
			return nil, nil, err
		}
		if count > 0 {
			members[others[i].item] = true
		}
	}
	if others = slices.DeleteFunc(others, func(other opening) bool { return members[other.item] }); len(others) == 0 {
		return nil, nil, errors.New("every non-member is in the corpus or among the texts to score: to test a part of the corpus against another, give both as files")
	}
	if len(others) < drawn {
		r.notef("Non-members left out because they are in the corpus or among the texts to score: %d.", drawn-len(others))
	}
	return texts, others, nil
}

func (m *Membership) fromCorpus(ctx context.Context, r *run) ([]opening, error) {
	docs, err := m.draw(ctx, r, m.Samples, m.Words, m.Seed)
	if err != nil {
		return nil, err
	}
	var texts []opening
	seen := map[string]bool{}
	for _, doc := range docs {
		excerpts, err := r.db.Snapshot.Excerpts(ctx, []corpus.Range{{Doc: doc.item.Ref, To: m.Words}})
		if err != nil {
			return nil, err
		}
		if text, ok := openingOf(&doc.item.Meta, excerpts[0].Text, m.Words); ok && !seen[text.item] {
			texts, seen[text.item] = append(texts, text), true
		}
	}
	return texts, nil
}

func (m *Membership) fromFiles(ctx context.Context, r *run, paths []string) ([]opening, error) {
	drawn, short := lottery[opening]{size: m.Samples, seed: m.Seed}, 0
	for doc, err := range ingest.Read(ctx, paths, r.reading()) {
		if _, rejected := errors.AsType[*ingest.RecordError](err); rejected {
			r.reject(err)
		} else if err != nil {
			return nil, err
		} else if text, ok := openingOf(&doc.Meta, doc.Text, m.Words); ok {
			drawn.enter(text.item, text)
		} else {
			short++
		}
	}
	var texts []opening
	for _, winner := range drawn.winners() {
		texts = append(texts, winner.item)
	}
	if len(texts) == 0 {
		return nil, fmt.Errorf("no text in %s has %d words: lower --words", strings.Join(paths, ", "), m.Words)
	}
	if short > 0 {
		r.notef("Texts in files left out for having fewer than %d words: %d.", m.Words, short)
	}
	return texts, nil
}
