package guard

import (
	"context"
	"maps"
	"slices"
	"strings"

	"provd/words"
)

// batchWords is how many words share a call to the store when a piece is long.
const batchWords = 256

// A reading splits a growing text into words, and looks for runs in them.
type reading struct {
	guard *Guard
	// escapes is nil if the text is read as written.
	escapes *unescaper
	scanner words.Scanner
	// open is the text from the start of its last word, which may yet grow; it starts at openAt.
	open   string
	openAt int
	recent recentWords
	// searches has one entry for each ban.
	searches []search
}

// recentWords are the last finished words of a text, from its word number first on.
type recentWords struct {
	first  int
	keys   []string
	starts []int
	ends   []int
}

func (w *recentWords) count() int { return w.first + len(w.keys) }

func (w *recentWords) keepLast(n int) {
	drop := max(len(w.keys)-n, 0)
	w.first, w.keys, w.starts, w.ends = w.first+drop, w.keys[drop:], w.starts[drop:], w.ends[drop:]
}

func newReading(g *Guard) *reading {
	r := &reading{guard: g}
	for i := range g.bans {
		r.searches = append(r.searches, search{corpus: &g.corpus, ban: &g.bans[i]})
	}
	return r
}

// unescaped returns a copy of a reading that decodes escapes from here on.
func (r *reading) unescaped() *reading {
	fork := &reading{guard: r.guard, escapes: &unescaper{}, open: r.open, openAt: r.openAt}
	fork.recent = recentWords{r.recent.first, slices.Clone(r.recent.keys), slices.Clone(r.recent.starts), slices.Clone(r.recent.ends)}
	for _, s := range r.searches {
		s.trails = maps.Clone(s.trails)
		fork.searches = append(fork.searches, s)
	}
	return fork
}

// undecided is the offset of the first word that a run yet to end could include.
func (r *reading) undecided() int {
	if len(r.recent.starts) > 0 {
		return r.recent.starts[0]
	}
	return r.openAt
}

// read takes the next piece, and appends the runs that end in a word it finishes.
func (r *reading) read(ctx context.Context, piece string, last bool, runs []run) (_ []run, err error) {
	if r.escapes != nil {
		piece = r.escapes.decode(piece, last)
	}
	text, unread, fresh := r.open+piece, 0, 0
	r.scanner.Reset(text)
	for more := r.scanner.Next(); more; {
		start, end, key := r.scanner.Start, r.scanner.End, strings.Clone(r.scanner.Key)
		if more = r.scanner.Next(); !more && !last {
			unread = start
			break
		}
		r.recent.keys = append(r.recent.keys, key)
		r.recent.starts = append(r.recent.starts, r.openAt+start)
		r.recent.ends = append(r.recent.ends, r.openAt+len(text)-len(strings.TrimLeft(text[end:], padding)))
		if fresh++; fresh == batchWords {
			if runs, err = r.search(ctx, fresh, runs); err != nil {
				return nil, err
			}
			fresh = 0
		}
	}
	if last {
		unread = len(text)
	}
	r.open, r.openAt = text[unread:], r.openAt+unread
	return r.search(ctx, fresh, runs)
}

func (r *reading) search(ctx context.Context, fresh int, runs []run) (_ []run, err error) {
	if fresh == 0 {
		return runs, nil
	}
	for i := range r.searches {
		if runs, err = r.searches[i].scan(ctx, &r.recent, r.recent.count()-fresh, runs); err != nil {
			return nil, err
		}
	}
	r.recent.keepLast(r.guard.window - 1)
	return runs, nil
}
