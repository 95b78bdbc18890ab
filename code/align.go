package code

import (
	"cmp"
	"slices"
)

const (
	// seedTokens equal shapes in a row start a run.
	seedTokens = 6
	// maxSeedPlaces and maxRuns bound the work on repetitive code.
	maxSeedPlaces = 12
	maxRuns       = 96
	// maxGap is the most tokens that an edit adds or drops: a few statements.
	maxGap = 48

	// The costs are in tokens. A name that changes its counterpart is what tells
	// similar code from a copy; a scope that reuses a name does it too, but rarely.
	editCost     = 5
	skipCost     = 0.15
	conflictCost = 5
	literalCost  = 1.5
	// A token that ends noveltyTokens shapes which the stretch has already had is
	// worth only repeatWorth, so ten checks of an error count little more than one.
	noveltyTokens = 4
	repeatWorth   = 0.2
	// A kept string is worth a token for every bytesPerToken beyond stockBytes, up to maxMessageWorth.
	stockBytes      = 14
	bytesPerToken   = 4
	maxMessageWorth = 6
)

// Alignment pairs tokens From to To (exclusive) of a text with tokens of a source.
type Alignment struct {
	From, To, SourceFrom, SourceTo int
	// Score is the worth of the paired tokens, less the costs of edits and of names that break the renaming.
	Score float32
	// Paired counts the tokens with a counterpart, and Kept those that also have its name or value.
	Paired, Kept int
}

// A run is tokens whose shapes are those of the source's, shift tokens on.
type run struct{ from, to, shift int }

// Align finds the stretch of a text that best follows a source under one renaming.
// Each token has a worth of at most 1; one of worth 0 is not paired.
func Align(text []Token, worth []float32, source []Token) Alignment {
	var best, open Alignment
	var names renaming
	seen := map[uint32]bool{}
	for _, r := range chain(runs(text, worth, source)) {
		if open.Paired > 0 {
			open.Score -= gapCost(r.from-open.To, r.from+r.shift-open.SourceTo)
		}
		var recent uint32
		for i := r.from; i < r.to; i++ {
			ours, theirs := text[i], source[i+r.shift]
			if open.Score <= 0 {
				open, names = Alignment{From: i, SourceFrom: i + r.shift}, renaming{map[uint32]uint32{}, map[uint32]uint32{}}
				clear(seen)
			}
			gain := worth[i]
			if recent = recent<<8 | uint32(ours.Shape); seen[recent] || i-r.from < noveltyTokens-1 {
				gain *= repeatWorth
			}
			seen[recent] = true
			switch {
			case ours.Shape == Name && !names.pair(ours.Value, theirs.Value):
				gain = -conflictCost
			case ours.Value == theirs.Value:
				open.Kept++
				gain += messageWorth(ours, seen)
			case ours.Shape != Name:
				gain = -literalCost
			}
			open.To, open.SourceTo, open.Paired = i+1, i+r.shift+1, open.Paired+1
			if open.Score += gain; open.Score > best.Score {
				best = open
			}
		}
	}
	return best
}

// messageWorth is the evidence in a string that is kept, beyond its shape. It notes the string as seen.
func messageWorth(t Token, seen map[uint32]bool) float32 {
	if t.Shape != String || seen[t.Value] {
		return 0
	}
	seen[t.Value] = true
	return min(maxMessageWorth, max(0, float32(t.End-t.Start-stockBytes)/bytesPerToken))
}

func gapCost(skipped, sourceSkipped int) float32 {
	return editCost + skipCost*float32(skipped+sourceSkipped)
}

// A renaming maps the text's names to the source's, one to one.
type renaming struct{ forth, back map[uint32]uint32 }

// pair binds two names, and reports whether that agrees with their last bindings.
func (r renaming) pair(ours, theirs uint32) bool {
	to, bound := r.forth[ours]
	from, taken := r.back[theirs]
	r.forth[ours], r.back[theirs] = theirs, ours
	return (!bound || to == theirs) && (!taken || from == ours)
}

// runs returns the longest runs, in order of the text.
func runs(text []Token, worth []float32, source []Token) (found []run) {
	places := map[uint64][]int32{}
	for i, hash := range gramHashes(text, seedTokens) {
		if len(places[hash]) < maxSeedPlaces && !slices.Contains(worth[i:i+seedTokens], 0) {
			places[hash] = append(places[hash], int32(i))
		}
	}
	// reached[d] is where the last run on diagonal d ends.
	reached := make([]int, len(text)+len(source))
	for j, hash := range gramHashes(source, seedTokens) {
		for _, i := range places[hash] {
			r := run{int(i), int(i), j - int(i)}
			if r.from < reached[r.shift+len(text)] {
				continue
			}
			for r.to < len(text) && r.to+r.shift < len(source) && worth[r.to] > 0 && text[r.to].Shape == source[r.to+r.shift].Shape {
				r.to++
			}
			reached[r.shift+len(text)], found = r.to, append(found, r)
		}
	}
	slices.SortStableFunc(found, func(a, b run) int { return cmp.Compare(b.to-b.from, a.to-a.from) })
	found = found[:min(len(found), maxRuns)]
	slices.SortStableFunc(found, func(a, b run) int { return cmp.Compare(a.from, b.from) })
	return found
}

// chain returns the runs that together pair most tokens in order, cut so that none overlap.
func chain(all []run) (chosen []run) {
	scores, before, last := make([]float32, len(all)), make([]int, len(all)), -1
	after := func(first, next run) run {
		next.from = max(next.from, first.to, first.to+first.shift-next.shift)
		return next
	}
	for k, next := range all {
		scores[k], before[k] = float32(next.to-next.from), -1
		for p, first := range all[:k] {
			rest := after(first, next)
			skipped, sourceSkipped := rest.from-first.to, rest.from+rest.shift-first.to-first.shift
			score := scores[p] + float32(rest.to-rest.from) - gapCost(skipped, sourceSkipped)
			if rest.from < rest.to && max(skipped, sourceSkipped) <= maxGap && score > scores[k] {
				scores[k], before[k] = score, p
			}
		}
		if last < 0 || scores[k] > scores[last] {
			last = k
		}
	}
	for k := last; k >= 0; k = before[k] {
		if chosen = append(chosen, all[k]); before[k] >= 0 {
			chosen[len(chosen)-1] = after(all[before[k]], all[k])
		}
	}
	slices.Reverse(chosen)
	return chosen
}
