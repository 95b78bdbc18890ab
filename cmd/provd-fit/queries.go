package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"unicode/utf8"

	"provd/attribution"
	"provd/attribution/confidence"
)

// query is a labelled text.
type query struct {
	ID     string `json:"id"`
	Text   string `json:"text"`
	Prompt string `json:"prompt"`
	// Set is the data set that it comes from.
	Set string `json:"set"`
	// Sources are the ids of the true sources.
	Sources []string `json:"sources"`
	// Spans, in code points, are the copied stretches of a text that holds copies.
	Spans []span `json:"spans"`

	// fold is one of a few parts of the queries. Those with one source share a fold.
	fold string
	// derived is the bytes that derive from the sources, if not the whole text does.
	derived *[2]int
}

type span struct {
	Source     string
	Start, End int
}

func readQueries(path string) (queries []query, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); ; {
		var q query
		if err := decoder.Decode(&q); errors.Is(err, io.EOF) {
			return queries, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(queries)+1, err)
		}
		const folds = 5
		q.fold = fmt.Sprint("fold ", crc32.ChecksumIEEE([]byte(append(slices.Clip(q.Sources), q.ID)[0]))%folds)
		queries = append(queries, q)
	}
}

func (q *query) size() int { return len(q.Text) }

func (q *query) isRewrite() bool { return len(q.Sources) > 0 && len(q.Spans) == 0 }

// undeniableWords in a row are a copy whatever the label says: texts labelled as
// having no source do sometimes quote a document.
const undeniableWords = 25

// label says whether a hypothesis about a document is right, or that it teaches
// nothing: the copy model learns from copies and the rewrite models from rewrites,
// and another holder of a copied stretch is neither right nor wrong.
func (q *query) label(h attribution.Hypothesis, isSource bool) (right, useful bool) {
	right = isSource
	if q.isRewrite() {
		inside := q.derived == nil || h.Start < q.derived[1] && q.derived[0] < h.End
		return right, !h.Copy && (inside || !right)
	}
	start, end := utf8.RuneCountInString(q.Text[:h.Start]), utf8.RuneCountInString(q.Text[:h.End])
	for _, span := range q.Spans {
		if shared := min(end, span.End) - max(start, span.Start); shared > 0 {
			return right, right && h.Copy && 2*shared > span.End-span.Start
		}
	}
	return false, !right && h.Figures[confidence.LongestRun] < undeniableWords
}
