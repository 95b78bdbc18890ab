package segment

import (
	"context"
	"slices"

	"provd/corpus"
)

const (
	// Runs looks at no more than tieBudget occurrences for a whole text, shared among
	// its words, but at least minTies for each. Past that, as for a page of one
	// repeated word, it scales the count up from those it saw.
	tieBudget = 1 << 25
	minTies   = 64
)

// Runs implements corpus.ExactStore.
func (set *Set) Runs(ctx context.Context, keys []string) ([]corpus.Run, error) {
	w := takeWorkspace()
	defer w.release()
	runs := make([]corpus.Run, len(keys))
	err := set.each(ctx, func(_ int, part Part) error {
		w.phrase.encode(&part.Segment.vocabulary, keys)
		finder := runFinder{Part: part, phrase: &w.phrase, limit: uint32(max(minTies, tieBudget/max(1, len(keys))))}
		for i := range keys {
			if run := finder.runAt(i); run.Words > runs[i].Words {
				runs[i] = run
			} else if run.Words == runs[i].Words {
				runs[i].Count += run.Count
			}
		}
		return nil
	})
	return runs, err
}

// runFinder finds the longest run at each word of a phrase, in ascending order of words.
type runFinder struct {
	Part
	phrase *phrase
	limit  uint32
	known  int
	// reach remembers, by diagonal, where in the phrase's code a long match ends,
	// so that a long copy is compared once and not once for each of its words.
	reach map[int64]uint32
	last  tied
}

// tied is the outcome of looking through the ties at one word. While the next
// word has as many, and they all match until past its sorted bytes, they are the
// same occurrences a word on, and need no second look.
type tied struct {
	word        int
	size, until uint32
	best        corpus.Run
}

func (f *runFinder) runAt(i int) corpus.Run {
	p, s := f.phrase, f.Segment
	if f.known <= i {
		f.known = p.knownUntil(i)
	}
	if f.known == i {
		return corpus.Run{}
	}
	code, bucket := p.bytes(i, f.known), s.bucket(p.ids[i])
	shared := s.longest(bucket, sorted(code))
	if shared == len(sorted(code)) && shared < len(code) {
		if run := f.amongTies(i, code, s.narrow(bucket, sorted(code))); run.Words > p.wordsIn(i, shared) {
			return run
		}
	}
	for n := p.wordsIn(i, shared); n > 0; n-- {
		if count := f.countLive(s.narrow(bucket, p.bytes(i, i+n))); count > 0 {
			return corpus.Run{Words: n, Count: count}
		}
	}
	return corpus.Run{}
}

func (f *runFinder) amongTies(i int, code []byte, ties interval) (best corpus.Run) {
	if f.reach == nil {
		f.reach = map[int64]uint32{}
	}
	start, seen := f.phrase.starts[i], min(ties.size(), f.limit)
	if last := &f.last; last.word == i-1 && last.size == ties.size() && last.best.Words > 1 && last.until >= start+uint32(len(sorted(code))) {
		last.word++
		last.best.Words--
		return last.best
	}
	until := start + uint32(len(code))
	for j := ties.low; j < ties.low+seen; j++ {
		position := f.Segment.suffixes.at(j)
		diagonal := int64(position) - int64(start)
		end := f.reach[diagonal]
		if end <= start {
			end = start + uint32(commonPrefix(f.Segment.ids[position:], code))
			f.reach[diagonal] = end
		}
		if until = min(until, end); !f.liveAt(position) {
			continue
		}
		if words := f.phrase.wordsIn(i, int(end-start)); words > best.Words {
			best = corpus.Run{Words: words, Count: 1}
		} else if words == best.Words {
			best.Count++
		}
	}
	best.Count = best.Count * int64(ties.size()) / int64(seen)
	if seen < ties.size() { // an estimate stands for as long as its best run
		until = f.phrase.starts[i+best.Words]
	}
	f.last = tied{i, ties.size(), until, best}
	return best
}

func (f *runFinder) countLive(r interval) int64 {
	if f.Deleted == nil || r.size() == 0 {
		return int64(r.size())
	}
	var live, seen int64
	for j := r.low; j < r.high && (live == 0 || seen < int64(f.limit)); j++ {
		live, seen = live+int64(bit(f.liveAt(f.Segment.suffixes.at(j)))), seen+1
	}
	return live * int64(r.size()) / seen
}

// wordsIn counts the whole words in size bytes of code from word i on.
func (p *phrase) wordsIn(i, size int) int {
	n, _ := slices.BinarySearch(p.starts[i:min(len(p.starts), i+size+1)], p.starts[i]+uint32(size)+1)
	return n - 1
}
