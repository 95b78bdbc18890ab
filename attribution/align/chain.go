package align

import (
	"math"
	"slices"
)

// A Chain is links that ascend on both sides.
type Chain struct {
	Links []Link
	// Score is the gains of the links less the costs of the gaps between them.
	Score float32
}

// First returns the chain's first link.
func (c Chain) First() Link { return c.Links[0] }

// Last returns the chain's last link.
func (c Chain) Last() Link { return c.Links[len(c.Links)-1] }

// Density is the share of words that are linked, on the side with more between the ends.
func (c Chain) Density() float32 {
	return float32(len(c.Links)) / float32(1+max(c.Last().At-c.First().At, c.Last().Source-c.First().Source))
}

// MaxStep bounds the distance between neighbouring links.
const MaxStep = 32

// Costs says what a chain pays, in bits.
type Costs struct {
	// Start is paid once for each chain.
	Start float32
	// Reach is the longest step in the text, at most MaxStep.
	Reach int32
	steps [MaxStep + 1][MaxStep + 1]float32
}

// NewCosts tabulates the cost of a step, given the words that it skips on either side.
func NewCosts(start float32, reach int32, step func(skipped, sourceSkipped float64) float64) *Costs {
	c := &Costs{Start: start, Reach: reach}
	for i := range MaxStep {
		for j := range MaxStep {
			c.steps[i+1][j+1] = float32(step(float64(i), float64(j)))
		}
	}
	return c
}

// Step is the cost of going from one link to the next.
func (c *Costs) Step(from, to Link) float32 { return c.steps[to.At-from.At][to.Source-from.Source] }

// Gains says what linking each word of the text is worth, in bits.
type Gains struct {
	// Alone is the gain after a gap, and InRun right after the word before it.
	// A word whose Alone is 0 is never linked.
	Alone, InRun []float32
}

// A state is the best set of chains that ends with one anchor.
type state struct {
	total float32
	// previous is the anchor before it: in the same chain, unless opens.
	previous int32
	opens    bool
}

// Chains returns the set of chains, disjoint in the text, with the highest total score.
func (p *Pair) Chains(gains Gains, costs *Costs) []Chain {
	anchors := p.Anchors
	states := make([]state, len(anchors))
	var best float32
	bestAnchor, oldest, first := int32(-1), 0, 0
	settle := func(end int) {
		for ; first < end; first++ {
			if states[first].total > best {
				best, bestAnchor = states[first].total, int32(first)
			}
		}
	}
	for a, link := range anchors {
		if link.At != anchors[first].At {
			settle(a)
		}
		alone := gains.Alone[link.At]
		if alone == 0 {
			states[a].total = -math.MaxFloat32
			continue
		}
		for anchors[oldest].At < link.At-costs.Reach {
			oldest++
		}
		s := state{best - costs.Start + alone, bestAnchor, true}
		for b, before := range anchors[oldest:first] {
			if step := link.Source - before.Source; uint32(step-1) < MaxStep {
				gain := alone
				if step == 1 && link.At-before.At == 1 {
					gain = gains.InRun[link.At]
				}
				if total := states[oldest+b].total + gain - costs.steps[link.At-before.At][step]; total > s.total {
					s = state{total, int32(oldest + b), false}
				}
			}
		}
		states[a] = s
	}
	settle(len(anchors))
	return p.traceBack(states, bestAnchor, best, costs)
}

func (p *Pair) traceBack(states []state, last int32, total float32, costs *Costs) (chains []Chain) {
	var links []Link
	for a, end := last, total; a >= 0; a = states[a].previous {
		if links = append(links, p.Anchors[a]); states[a].opens {
			var before float32
			if states[a].previous >= 0 {
				before = states[states[a].previous].total
			}
			slices.Reverse(links)
			chains = append(chains, Chain{links, end - before + costs.Start})
			links, end = nil, before
		}
	}
	slices.Reverse(chains)
	return chains
}

// Runs splits links into the stretches that are word for word the same on both sides.
func (p *Pair) Runs(links []Link) (runs [][]Link) {
	start := 0
	for k, link := range links {
		if !p.Exact(link) {
			start = k + 1
		} else if k+1 == len(links) || links[k+1] != (Link{link.At + 1, link.Source + 1}) || !p.Exact(links[k+1]) {
			runs, start = append(runs, links[start:k+1]), k+1
		}
	}
	return runs
}
