package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"unicode/utf8"

	"provd/attribution"
	"provd/words"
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
		queries = append(queries, q)
	}
}

func (q *query) size() int { return len(q.Text) }

func (q *query) isRewrite() bool { return len(q.Sources) > 0 && len(q.Spans) == 0 }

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
	return false, !right
}

// surround puts texts that are not copies between two unrelated ones, as a
// rewritten paragraph stands in a longer answer.
func surround(queries []query, random *rand.Rand) (mixed []query) {
	const maxFillerBytes, minBytes = 1500, 400
	var fillers []string
	for _, q := range queries {
		if len(q.Sources) == 0 && q.Prompt == "" && len(q.Text) < maxFillerBytes {
			fillers = append(fillers, q.Text)
		}
	}
	for _, q := range queries {
		if len(fillers) == 0 || len(q.Spans) > 0 || len(q.Text) < minBytes || len(q.Text) > maxFillerBytes || random.IntN(3) > 0 {
			continue
		}
		before := fillers[random.IntN(len(fillers))] + "\n\n"
		q.derived = &[2]int{len(before), len(before) + len(q.Text)}
		q.Text = before + q.Text + "\n\n" + fillers[random.IntN(len(fillers))]
		mixed = append(mixed, q)
	}
	return mixed
}

// shorten keeps the first sentence or two of texts that are not copies. Without
// these, nearly every short text would be a summary, and a one-line fact a claim.
func shorten(queries []query, random *rand.Rand) (short []query) {
	const minWords, spread = 12, 30
	for _, q := range queries {
		text := words.Split(q.Text)
		end := minWords + random.IntN(spread)
		for end < len(text.Keys) && !text.StartsSentence(end) {
			end++
		}
		if len(q.Spans) == 0 && 2*end < len(text.Keys) && random.IntN(2) == 0 {
			q.Text = text.Slice(0, end)
			short = append(short, q)
		}
	}
	return short
}

// clip cuts a few words out of each copy, and out of texts with no source, as
// someone does who asks about one phrase.
func clip(queries []query, random *rand.Rand) (clips []query) {
	const minWords, spread = 6, 12
	for _, q := range queries {
		if q.isRewrite() || q.Prompt != "" || random.IntN(2) > 0 {
			continue
		}
		if len(q.Spans) > 0 {
			q.Text, q.Sources = string([]rune(q.Text)[q.Spans[0].Start:q.Spans[0].End]), []string{q.Spans[0].Source}
		}
		text, n := words.Split(q.Text), minWords+random.IntN(spread)
		if len(text.Keys) <= n {
			continue
		}
		from := random.IntN(len(text.Keys) - n)
		q.ID, q.Text = q.ID+" clipped", text.Slice(from, from+n)
		if len(q.Spans) > 0 {
			q.Spans = []span{{q.Sources[0], 0, utf8.RuneCountInString(q.Text)}}
		}
		clips = append(clips, q)
	}
	return clips
}
