package attribution

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"provd/attribution/confidence"
	"provd/embedding"
	"provd/words"
)

// rareWordsShown is how many of the shared words Evidence names.
const rareWordsShown = 5

// A claim is one document's part of one window.
type claim struct {
	lineage
	confidence float64
	evidence   Evidence
	// source is the excerpt that the matches point into, which starts at offset code points.
	source *words.Text
	offset int
	// matches count the words of the whole text.
	matches []match
}

func (c *claim) words() (n int) {
	for _, m := range c.matches {
		n += m.text.len()
	}
	return n
}

// claim credits what a suspect explains to its origin, and mutes those words.
func (w *window) claim(ctx context.Context, s *suspect) (c claim, err error) {
	c.confidence, s.spent = confidence.Probability(s.logOdds()), true
	matches := w.mark(s)
	if c.lineage, err = w.findOrigin(ctx, s.reading, matches); err != nil {
		return c, err
	}
	if c.origin != s.Doc {
		moved, err := w.moveTo(ctx, s, c.lineage, matches)
		if err != nil {
			return c, err
		}
		if again := w.mark(moved); len(again) > 0 {
			s, matches = moved, again
		} else {
			c.lineage = lineage{origin: s.Doc, uncertain: true}
		}
	}
	for _, r := range w.readings {
		r.spent = r.spent || slices.Contains(c.copies, r.Doc) && len(c.copies) >= manyHolders
	}
	c.evidence, c.source, c.offset = w.evidence(s, matches), s.source(), s.Offset
	for _, m := range matches {
		w.mute(m.text)
		m.text = m.text.shift(w.offset)
		c.matches = append(c.matches, m)
	}
	return c, nil
}

// moveTo aligns the window with the same passage in its origin, keeping the suspect's verdicts.
func (w *window) moveTo(ctx context.Context, s *suspect, l lineage, matches []match) (*suspect, error) {
	readings, err := w.read(ctx, l.around(s.reading, sourceSpan(matches), quoteReach))
	if err != nil {
		return nil, err
	}
	moved := &suspect{reading: readings[0], rewritten: s.rewritten, rewriteOdds: s.rewriteOdds}
	moved.copies = s.copies
	moved.copyChains = w.copyChains(moved.reading)
	for k, c := range moved.copyChains {
		moved.copyChains[k].logOdds = w.copyOdds(c.Chain, w.copyFigures(moved, c.Chain))
	}
	return moved, nil
}

// evidence gives the figures for the matched stretches.
func (w *window) evidence(s *suspect, matches []match) Evidence {
	var e Evidence
	var shared []int
	var ours, theirs []embedding.Row
	bits := w.rarity(s.copies).bits
	for _, m := range matches {
		for i := m.text.from; i < m.text.to; i++ {
			run, found := 0, false
			for _, j := range s.pair.Places(w.terms.Terms[i]) {
				if j := int(j); j >= m.source.from && j < m.source.to && w.Keys[i] == s.Keys[j] {
					found = true
					if i == m.text.from || j == m.source.from || w.Keys[i-1] != s.Keys[j-1] {
						run = max(run, commonWords(w.Keys[i:m.text.to], s.Keys[j:m.source.to]))
					}
				}
			}
			if e.LongestRun = max(e.LongestRun, run); found {
				shared = append(shared, i)
				e.Rarity += float64(bits[i][0])
			}
		}
		if w.understood(m.text) {
			ours, theirs = append(ours, w.rowsOf(m.text)...), append(theirs, s.rowsOf(m.source)...)
		}
	}
	e.SharedWords, e.Rarity, e.RareWords = len(shared), e.Rarity/float64(max(1, len(shared))), []string{}
	slices.SortStableFunc(shared, func(a, b int) int { return cmp.Compare(bits[b][0], bits[a][0]) })
	for _, i := range shared {
		if len(e.RareWords) < rareWordsShown && !slices.ContainsFunc(e.RareWords, func(word string) bool { return strings.EqualFold(word, w.Word(i)) }) {
			e.RareWords = append(e.RareWords, w.Word(i))
		}
	}
	if len(ours) > 0 {
		var a, b embedding.Vector
		w.trace.model.Embed(&a, ours)
		w.trace.model.Embed(&b, theirs)
		e.Similarity = float64(embedding.Cosine(&a, &b))
	}
	return e
}

func commonWords(a, b []string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
