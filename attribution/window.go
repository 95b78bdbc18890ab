package attribution

import (
	"context"

	"provd/attribution/align"
	"provd/corpus"
	"provd/words"
)

const (
	// A text of more than windowWords is judged in windows of about that size,
	// which overlap so that a short copy is whole in one of them.
	windowWords   = 640
	windowOverlap = 32
)

// A stretch is the words from one up to, but not including, another.
type stretch struct{ from, to int }

func (s stretch) len() int { return s.to - s.from }

func (s stretch) shift(by int) stretch { return stretch{s.from + by, s.to + by} }

func (s stretch) join(other stretch) stretch {
	return stretch{min(s.from, other.from), max(s.to, other.to)}
}

// holds reports whether nearly all of another stretch lies within this one.
func (s stretch) holds(other stretch) bool {
	const nearlyAll = 0.8
	return float64(min(s.to, other.to)-max(s.from, other.from)) >= nearlyAll*float64(other.len())
}

func cutWindows(text *words.Text) []stretch {
	n := len(text.Keys)
	cuts := make([]stretch, (n+windowWords-1)/windowWords)
	for i := range cuts {
		cuts[i] = stretch{max(0, i*n/len(cuts)-windowOverlap), min(n, (i+1)*n/len(cuts)+windowOverlap)}
	}
	return cuts
}

// A window is a stretch of the text with all that the corpus says about it.
// Its word numbers count from its own start.
type window struct {
	*trace
	offset int
	*passage
	terms       *align.Text
	frequencies []corpus.Frequency
	// priors[i] is how often word i occurs in language at large.
	priors []float32
	// muted words count for nothing: they are the prompt's, stock, or already explained.
	muted []bool
	// hinted words are elsewhere in the prompt, or number a list, so sharing them shows little.
	hinted []bool
	// unprompted says that the window is being weighed as if it had no prompt.
	unprompted bool
	readings   []*reading
	// ownWords counts the words that are not the prompt's.
	ownWords int
	rarities map[int]*rarity
	// boilerplate holds the answers of knownBoilerplate.
	boilerplate map[uint64][]stretch
	// codeCase is nil unless the window has code.
	codeCase *codeCase
}

func (t *trace) openWindow(ctx context.Context, cut stretch) (*window, error) {
	text := t.text.Part(cut.from, cut.to)
	found, err := t.store.Search(ctx, corpus.Query{Words: text.Keys, Text: text.Slice(0, cut.len()), Signals: t.method.Signals})
	if err != nil {
		return nil, err
	}
	w := &window{
		trace: t, offset: cut.from, passage: &passage{Text: text, model: t.model}, terms: align.NewText(text.Keys),
		frequencies: found.Frequencies, priors: make([]float32, cut.len()),
		muted: make([]bool, cut.len()), hinted: make([]bool, cut.len()), rarities: map[int]*rarity{},
		boilerplate: map[uint64][]stretch{},
	}
	for i, key := range text.Keys {
		w.priors[i], w.hinted[i] = prior(t.model, key), w.numbersItem(i)
	}
	ranges := make([]corpus.Range, len(found.Candidates))
	for i, candidate := range found.Candidates {
		ranges[i] = candidate.Range
	}
	w.readings, err = w.read(ctx, ranges)
	return w, err
}

func (w *window) whole() stretch { return stretch{0, len(w.Keys)} }

// live counts the words of a stretch that are not muted.
func (w *window) live(s stretch) (n int) {
	for _, muted := range w.muted[s.from:s.to] {
		if !muted {
			n++
		}
	}
	return n
}

func (w *window) mute(s stretch) {
	for i := s.from; i < s.to; i++ {
		w.muted[i] = true
	}
}

// A reading is a candidate's text beside the window's.
type reading struct {
	corpus.Excerpt
	*passage
	pair *align.Pair
	// copies is how many documents hold the part that the window resembles, once that has been asked.
	copies int
	// spent says that it has been claimed, or set aside for a copy of it.
	spent bool
}

func (w *window) read(ctx context.Context, ranges []corpus.Range) ([]*reading, error) {
	excerpts, err := w.store.Excerpts(ctx, ranges)
	if err != nil {
		return nil, err
	}
	readings := make([]*reading, 0, len(excerpts))
	for _, excerpt := range excerpts {
		if text := words.Split(excerpt.Text); len(text.Keys) > 0 {
			readings = append(readings, &reading{
				Excerpt: excerpt, passage: &passage{Text: text, model: w.trace.model}, pair: w.terms.With(text.Keys),
			})
		}
	}
	return readings, nil
}

// source is the reading's words; the bare name Text would be ambiguous.
func (r *reading) source() *words.Text { return r.passage.Text }
