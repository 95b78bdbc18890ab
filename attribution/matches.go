package attribution

import (
	"cmp"
	"slices"
)

const (
	// nearVerbatimDensity is the share of words that an edited copy keeps in place.
	nearVerbatimDensity = 0.58
	// nearbyWords is how far apart in the source two rewritten sentences may be and still make one match.
	nearbyWords = 60
)

// A match pairs words of the window with words of a reading.
type match struct {
	kind         Kind
	text, source stretch
}

// sourceSpan returns the stretch of the reading from the first of some matches to the last.
func sourceSpan(matches []match) stretch {
	span := matches[0].source
	for _, m := range matches {
		span = span.join(m.source)
	}
	return span
}

// mark returns what a suspect explains, in order of the text. All stretches are live.
func (w *window) mark(s *suspect) (matches []match) {
	taken := slices.Clone(w.muted)
	rewritten := len(s.rewritten) > 0 && w.convincing(s.rewriteOdds)
	for k, c := range s.copyChains {
		if !w.convincing(c.logOdds) && !w.continuesCopy(s.copyChains, k) {
			continue
		}
		m := match{Paraphrase, textStretch(c.Chain), sourceStretch(c.Chain)}
		if len(longest(s.pair.Runs(c.Links))) == len(c.Links) {
			m.kind = Verbatim
		} else if c.Density() >= nearVerbatimDensity || !rewritten {
			m.kind = NearVerbatim
		}
		for _, piece := range cutMatch(m, w.muted) {
			matches = append(matches, piece)
			for i := piece.text.from; i < piece.text.to; i++ {
				taken[i] = true
			}
		}
	}
	if rewritten {
		matches = append(matches, w.markSentences(s, taken, matches)...)
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Compare(a.text.from, b.text.from) })
	return w.joinMatches(matches)
}

// cutMatch returns the pieces of a match that are not taken, with the source cut in proportion.
func cutMatch(m match, taken []bool) (pieces []match) {
	for _, free := range freeStretches(taken, m.text) {
		scale := func(i int) int { return m.source.from + (i-m.text.from)*m.source.len()/m.text.len() }
		from := scale(free.from)
		pieces = append(pieces, match{m.kind, free, stretch{from, max(from+1, scale(free.to))}})
	}
	return pieces
}

// continuesCopy reports whether a chain too short to convince lies in line with a neighbour that does.
func (w *window) continuesCopy(chains []copyChain, k int) bool {
	return k > 0 && w.convincing(chains[k-1].logOdds) && inLine(chains[k-1], chains[k]) ||
		k+1 < len(chains) && w.convincing(chains[k+1].logOdds) && inLine(chains[k], chains[k+1])
}

func inLine(a, b copyChain) bool {
	step, sourceStep := int(b.First().At-a.Last().At), int(b.First().Source-a.Last().Source)
	return sourceStep > 0 && max(step, sourceStep) <= nearbyWords
}

func freeStretches(taken []bool, within stretch) (free []stretch) {
	for i := within.from; i < within.to; i++ {
		if taken[i] {
			continue
		}
		if last := len(free) - 1; last >= 0 && free[last].to == i {
			free[last].to++
		} else {
			free = append(free, stretch{i, i + 1})
		}
	}
	return free
}

// joinMatches makes one match of neighbours that are close on both sides and of one kind, or pieces of one edited copy.
func (w *window) joinMatches(matches []match) (joined []match) {
	const editWords = 16
	for _, m := range matches {
		if n := len(joined); n > 0 {
			last := &joined[n-1]
			gap, sourceGap := stretch{last.text.to, m.text.from}, m.source.from-last.source.to
			rewrite := m.kind == Paraphrase && last.kind == Paraphrase && gap.len() == 0 &&
				sourceGap <= nearbyWords && m.source.to >= last.source.from-nearbyWords
			edit := m.kind == NearVerbatim && last.kind == NearVerbatim && sourceGap >= 0 &&
				max(gap.len(), sourceGap) <= editWords && w.live(gap) == gap.len()
			if rewrite || edit {
				last.text, last.source = last.text.join(m.text), last.source.join(m.source)
				continue
			}
		}
		joined = append(joined, m)
	}
	return joined
}
