package guard

import (
	"context"
	"strings"
)

// manyTrails is the number from which a word costs far more than remembering its answer.
const manyTrails = 8

// scan is extend, but passes over words whose last N+k were found clean before.
// A row of zeros would otherwise start a trail in every table of the corpus at each word.
func (s *search) scan(ctx context.Context, text *recentWords, from int, runs []run) ([]run, error) {
	fresh := from
	for len(s.clean) > 0 && fresh < text.count() && s.clean[s.windowAt(text, fresh)] {
		fresh++
	}
	if fresh == text.count() {
		s.trails, s.skipped = nil, true
		return runs, nil
	}
	if s.skipped { // a run may hold a seed that was passed over
		from, s.skipped = text.first+s.ban.seed()-1, false
	}
	before := len(runs)
	runs, err := s.extend(ctx, text, from, runs)
	if err == nil && len(runs) == before && len(s.trails) >= manyTrails {
		if s.clean == nil {
			s.clean = map[string]bool{}
		}
		for ; fresh < text.count(); fresh++ {
			s.clean[s.windowAt(text, fresh)] = true
		}
	}
	return runs, err
}

// windowAt returns the words on which it depends whether a run ends at a word.
func (s *search) windowAt(text *recentWords, word int) string {
	end := word + 1 - text.first
	return strings.Join(text.keys[max(end-s.ban.Words-s.ban.Edits, 0):end], " ")
}
