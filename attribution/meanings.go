package attribution

import (
	"context"
	"slices"

	"provd/embedding"
)

const (
	// unitBytes is the longest piece of a sentence that is compared on its own. It
	// is in bytes because some scripts count each letter as a word.
	unitBytes = 480
	// A rival as similar as twinSimilarity to a sentence's counterpart is a copy of it.
	twinSimilarity = 0.9
	// floorSimilarity is the least that a rival counts for: what the best of a few
	// sentences on one topic reach. It stands in for rivals that a small corpus lacks.
	floorSimilarity = 0.3
)

// A unit is a sentence or two with its served vector.
type unit struct {
	stretch
	vector []float32
	// in is nil for a unit of the window.
	in *reading
}

// units returns a passage's sentences, whole as far as unitBytes allows.
func (p *passage) units() (units []unit, texts []string) {
	for _, s := range p.sentences() {
		if last := len(units) - 1; last >= 0 && !p.breaksAt(s.from) && len(p.Slice(units[last].from, s.to)) <= unitBytes {
			units[last].to = s.to
		} else {
			units = append(units, unit{stretch: s})
		}
	}
	for _, u := range units {
		texts = append(texts, p.Slice(u.from, u.to)+p.Gap(u.to))
	}
	return units, texts
}

// comparison is the sentences of a window and of some readings, as a served model sees them.
type comparison struct {
	*window
	readings     []*reading
	ours, theirs []unit
}

// compareMeanings embeds the sentences of the window and of some readings.
func (w *window) compareMeanings(ctx context.Context, readings []*reading) (*comparison, error) {
	units, texts := w.units()
	n := len(units)
	for _, r := range readings {
		more, moreTexts := r.units()
		for i := range more {
			more[i].in = r
		}
		units, texts = append(units, more...), append(texts, moreTexts...)
	}
	vectors, err := w.trace.model.Server().Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	for i := range units {
		units[i].vector = vectors[i]
	}
	c := &comparison{window: w, readings: readings, ours: units[:n], theirs: slices.Clone(units[n:])}
	// A translator may join two sentences.
	for i := n + 1; i < len(units); i++ {
		if a, b := units[i-1], units[i]; a.in == b.in {
			c.theirs = append(c.theirs, unit{a.join(b.stretch), embedding.Blend(a.vector, b.vector), a.in})
		}
	}
	return c, nil
}

// A counterpart is the place in a reading that is most like a sentence of the window.
type counterpart struct {
	match
	similarity float64
	// lead is how much of the way from the best rival to a perfect match it goes. Being
	// a share of what the same model gives other sentences, it differs little between models.
	lead float64
}

// counterpart takes as rivals all other sentences, of the reading too: they show what sharing the topic is worth.
func (c *comparison) counterpart(sentence unit, r *reading) counterpart {
	similarities, best := make([]float64, len(c.theirs)), -1
	for i, u := range c.theirs {
		if similarities[i] = embedding.Dot(sentence.vector, u.vector); u.in == r && (best < 0 || similarities[i] > similarities[best]) {
			best = i
		}
	}
	chosen, rival := c.theirs[best], floorSimilarity
	for i, u := range c.theirs {
		apart := u.in != r || u.to <= chosen.from || chosen.to <= u.from
		if similarities[i] > rival && apart && !c.isTwin(u, chosen) {
			rival = similarities[i]
		}
	}
	lead := max(-1, (similarities[best]-rival)/max(1-rival, 1-twinSimilarity))
	return counterpart{match{kind: Paraphrase, text: sentence.stretch, source: chosen.stretch}, similarities[best], lead}
}

// isTwin reports whether two units are alike throughout, or share a sentence.
func (c *comparison) isTwin(a, b unit) bool {
	ours, theirs := a.in.Keys[a.from:a.to], b.in.Keys[b.from:b.to]
	return embedding.Dot(a.vector, b.vector) >= twinSimilarity || max(shareIn(ours, theirs), shareIn(theirs, ours)) >= twinSimilarity
}
