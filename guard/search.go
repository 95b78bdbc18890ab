package guard

import (
	"context"
	"fmt"

	"provd/corpus"
	"provd/words"
)

// maxHolders bounds the work for one word. A seed in more banned documents fails
// the text, since looking at only some of them could let a run through.
const maxHolders = 50_000

// readAhead is how many words of a document are fetched before they are needed.
const readAhead = 64

// A search finds the runs that one ban forbids. Every run holds a seed, so it
// looks up the seed that ends at each word, and aligns the text with a document
// only for N+k words after a hit.
type search struct {
	corpus *Corpus
	ban    *ban
	trails map[diagonal]trail
	// repetitive is the last document with more places of a seed than the store lists.
	repetitive *repetitive
	// clean has costly windows that end no run, and skipped is set if the last words were among them.
	clean   map[string]bool
	skipped bool
}

// A diagonal pairs word i of the text with word i+shift of a document.
type diagonal struct {
	doc   corpus.Ref
	shift int
}

// A trail says that a run near a diagonal may end at the text's words from to until.
type trail struct {
	from, until int
	// source holds the document's words from number sourceFrom on, as asked for up to sourceTo.
	source               *words.Text
	sourceFrom, sourceTo int
	joins                []join
}

// extend appends the runs that end at the word numbered from, or later.
func (s *search) extend(ctx context.Context, text *recentWords, from int, runs []run) ([]run, error) {
	if err := s.followSeeds(ctx, text, from); err != nil || len(s.trails) == 0 {
		return runs, err
	}
	if err := s.fetchSources(ctx, text.count()); err != nil {
		return nil, err
	}
	stock := map[string]bool{} // copies of a document ask the same questions
	for d, t := range s.trails {
		for ; t.from < min(t.until, text.count()); t.from++ {
			last := t.from - text.first
			length, err := s.runAt(ctx, text.keys[:last+1], &t, t.from+d.shift-t.sourceFrom, stock)
			if err != nil {
				return nil, err
			}
			if length > 0 {
				runs = append(runs, run{text.starts[last+1-length], text.ends[last], s.ban.Action})
			}
		}
		if s.trails[d] = t; t.from == t.until {
			delete(s.trails, d)
		}
	}
	return runs, nil
}

// runAt returns the length of the longest run that ends the text and ends near
// one word of a trail's source, or 0.
func (s *search) runAt(ctx context.Context, text []string, t *trail, near int, stock map[string]bool) (int, error) {
	n, k := s.ban.Words, s.ban.Edits
	text = text[max(len(text)-n-k, 0):]
	longest, err := s.runIn(ctx, text, t.source, max(near-k, 0), near+k+1, stock)
	if err != nil {
		return 0, err
	}
	before, after := s.reach()
	closed := closeUp(t.source, t.joins, max(near-before, 0), min(near+after+1, len(t.source.Keys)), text)
	if closed == nil {
		return longest, nil
	}
	length, err := s.runIn(ctx, text, closed, 0, len(closed.Keys), stock)
	return max(longest, length), err
}

// reach is how far a run that ends on a diagonal may extend along the document.
// Joins take it off the diagonal, for which another N words are allowed each way.
func (s *search) reach() (before, after int) {
	return 2*s.ban.Words + s.ban.Edits, s.ban.Words + s.ban.Edits
}

// runIn returns the length of the longest run that ends the text and ends at one
// of the source's words from to to, or 0.
func (s *search) runIn(ctx context.Context, text []string, source *words.Text, from, to int, stock map[string]bool) (longest int, err error) {
	for end := from; end < min(to, len(source.Keys)); end++ {
		length, sourceLength := longestRun(text, source.Keys[:end+1], s.ban.Words, s.ban.Edits)
		if length <= longest {
			continue
		}
		copied := source.Slice(end+1-sourceLength, end+1)
		if _, known := stock[copied]; !known {
			if stock[copied], err = s.corpus.Boilerplate(ctx, copied); err != nil {
				return 0, err
			}
		}
		if !stock[copied] {
			longest = length
		}
	}
	return longest, nil
}

// followSeeds starts or prolongs a trail wherever a banned document holds a new seed.
func (s *search) followSeeds(ctx context.Context, text *recentWords, from int) error {
	length := s.ban.seed()
	from = max(from, length-1)
	var seeds [][]string
	for end := from + 1 - text.first; end <= len(text.keys); end++ {
		seeds = append(seeds, text.keys[end-length:end])
	}
	if len(seeds) == 0 {
		return nil
	}
	found, err := s.corpus.Store.Holders(ctx, seeds, corpus.HolderOptions{Limit: maxHolders, Keep: s.ban.covers})
	if err != nil {
		return err
	}
	for i, holders := range found {
		if holders.Total > len(holders.Sample) {
			return fmt.Errorf("%d banned documents hold one phrase, and only %d can be checked", holders.Total, len(holders.Sample))
		}
		for _, holder := range holders.Sample {
			places, err := s.places(ctx, holder, seeds[i])
			if err != nil {
				return err
			}
			for _, at := range places {
				s.follow(diagonal{holder.Doc, at + length - 1 - (from + i)}, from+i)
			}
		}
	}
	return nil
}

func (s *search) follow(d diagonal, seedEnd int) {
	if s.trails == nil {
		s.trails = map[diagonal]trail{}
	}
	t, followed := s.trails[d]
	if !followed {
		t.from = seedEnd
	}
	t.until = seedEnd + 1 + s.ban.Words + s.ban.Edits - s.ban.seed()
	s.trails[d] = t
}

// fetchSources gives each trail the words it needs for a text of so many words.
func (s *search) fetchSources(ctx context.Context, count int) error {
	var ranges []corpus.Range
	var short []diagonal
	before, after := s.reach()
	for d, t := range s.trails {
		if to := min(t.until, count) + d.shift + after; to > t.sourceTo {
			from := max(t.from+d.shift-before, 0)
			ranges, short = append(ranges, corpus.Range{Doc: d.doc, From: from, To: to + readAhead}), append(short, d)
		}
	}
	if len(ranges) == 0 {
		return nil
	}
	excerpts, err := s.corpus.Store.Excerpts(ctx, ranges)
	for i, excerpt := range excerpts {
		t := s.trails[short[i]]
		t.source, t.sourceFrom, t.sourceTo = words.Split(excerpt.Text), excerpt.From, ranges[i].To
		t.joins = joinsOf(t.source)
		s.trails[short[i]] = t
	}
	return err
}
