package main

import (
	"math/rand/v2"
	"slices"
	"unicode/utf8"

	"provd/words"
)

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

// trim shortens the copy in each text that holds one, so that the models see many near the limit of what shows.
func trim(queries []query, random *rand.Rand) (trimmed []query) {
	const minWords, spread = 12, 12
	for _, q := range queries {
		if len(q.Spans) != 1 || q.Prompt != "" {
			continue
		}
		runes, s := []rune(q.Text), q.Spans[0]
		if text, n := words.Split(string(runes[s.Start:s.End])), minWords+random.IntN(spread); len(text.Keys) > n {
			kept := text.Slice(0, n)
			q.Text = string(runes[:s.Start]) + kept + string(runes[s.End:])
			q.Spans = []span{{s.Source, s.Start, s.Start + utf8.RuneCountInString(kept)}}
			trimmed = append(trimmed, q)
		}
	}
	return trimmed
}

func sample(queries []query, random *rand.Rand) []query {
	return slices.DeleteFunc(slices.Clone(queries), func(query) bool { return random.IntN(2) > 0 })
}
