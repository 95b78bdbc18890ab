package attribution

import (
	"cmp"
	"slices"

	"provd/embedding"
)

const (
	// Within a claimed rewrite, a sentence is marked if its counterpart has
	// markedCover of it and markedBits in all, or is this similar in meaning.
	markedCover      = 0.25
	markedBits       = 10
	markedSimilarity = 0.45
	// besideCopy raises those bars where a copy is what convinced: the sentence
	// that introduces a quotation is on its topic, but is not taken from it.
	besideCopy = 1.7
	// minMarkedWords leaves out the ends of a sentence that a copy sits in.
	minMarkedWords = 5
)

// markSentences marks the sentences of a rewrite that have a counterpart, judged
// on the words that no copy has taken, and those that lie between matches.
func (w *window) markSentences(s *suspect, taken []bool, copies []match) (matches []match) {
	claimed, muted := spanOf(s.rewritten), w.muted
	w.muted = taken
	defer func() { w.muted = muted }()
	pairings := slices.DeleteFunc(w.pairSentences(s.reading), func(p pairing) bool { return p.from < claimed.from || p.to > claimed.to })
	if len(pairings) == 0 {
		return nil
	}
	bar := float32(1)
	if len(copies) > 0 {
		bar = besideCopy
	}
	best := slices.MaxFunc(pairings, func(a, b pairing) int { return cmp.Compare(a.shared, b.shared) })
	sources, marked := make([]stretch, len(pairings)), make([]bool, len(pairings))
	for k, p := range pairings {
		sources[k], marked[k] = w.counterpart(s, p), p.cover() >= bar*markedCover && p.shared >= bar*markedBits
		if !marked[k] && w.understood(p.stretch) {
			if nearest, similarity := s.nearest(w.liveMeaning(p.stretch)); similarity >= bar*markedSimilarity {
				sources[k], marked[k] = nearest, true
			}
		}
		// What a copy has already used is not the source of the sentence beside it as well.
		marked[k] = marked[k] && !usedByCopy(sources[k], copies) || len(copies) == 0 && p == best
	}
	for k, p := range pairings {
		after := slices.Contains(marked[max(0, k-2):k], true) || slices.ContainsFunc(copies, func(m match) bool { return abs(m.text.to-p.from) <= p.len() })
		before := slices.Contains(marked[k+1:min(len(marked), k+3)], true) || slices.ContainsFunc(copies, func(m match) bool { return abs(m.text.from-p.to) <= p.len() })
		if !marked[k] && (!after || !before || p.shared == 0 || len(copies) > 0 && p.cover() < markedCover) {
			continue
		}
		for _, free := range freeStretches(taken, p.stretch) {
			if free.len() >= minMarkedWords || len(copies) == 0 {
				matches = append(matches, match{Paraphrase, free, sources[k]})
			}
		}
	}
	return matches
}

func usedByCopy(source stretch, copies []match) bool {
	return slices.ContainsFunc(copies, func(m match) bool { return m.source.holds(source) })
}

func abs(n int) int { return max(n, -n) }

// liveMeaning embeds the words of a stretch that neither the prompt nor another match explains.
func (w *window) liveMeaning(s stretch) *embedding.Vector {
	var rows []embedding.Row
	for i := s.from; i < s.to; i++ {
		if !w.muted[i] && !w.hinted[i] {
			rows = append(rows, w.rowsOf(stretch{i, i + 1})...)
		}
	}
	v := new(embedding.Vector)
	w.trace.model.Embed(v, rows)
	return v
}

// counterpart returns the source of a paired sentence: of its two partners, those that it draws on.
func (w *window) counterpart(s *suspect, p pairing) stretch {
	const minorShare = 0.25
	first, second := s.partners(p)
	rarity := w.rarity(s.copies)
	var onlyFirst, onlySecond float32
	for i := p.from; i < p.to; i++ {
		term := w.terms.Terms[i]
		inFirst := slices.Contains(s.pair.Terms[first.from:first.to], term)
		if inSecond := slices.Contains(s.pair.Terms[second.from:second.to], term); inFirst && !inSecond {
			onlyFirst += rarity.presence(i, sentenceWords)
		} else if inSecond && !inFirst {
			onlySecond += rarity.presence(i, sentenceWords)
		}
	}
	switch {
	case onlySecond <= minorShare*onlyFirst:
		return first
	case onlyFirst <= minorShare*onlySecond:
		return second
	}
	return first.join(second)
}
