package results

import (
	"errors"
	"fmt"
	"slices"

	"provd/audit/probe/score"
	"provd/audit/summary"
)

// Comparison sets two runs of one probe against each other, item by item.
type Comparison struct {
	Probe Probe `json:"probe"`
	// Pairs counts the attempts with a reply in both runs; Unpaired, all others of either run.
	Pairs    int           `json:"pairs"`
	Unpaired int           `json:"unpaired"`
	Models   []ModelChange `json:"models"`
	// Runs are the two files.
	Runs *summary.Files `json:"runs"`
}

// ModelChange is the change from one model to another, or to itself.
type ModelChange struct {
	// Before and After are the figures over the pairs alone.
	Before  ModelSummary `json:"before"`
	After   ModelSummary `json:"after"`
	Changes []Change     `json:"changes"`
}

// Change is that of one measure. The first of a ModelChange is its main one.
type Change struct {
	Measure string `json:"measure"`
	// Before and After are means over the Items, of which some Fell and some Rose.
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	Items  int     `json:"items"`
	Fell   int     `json:"fell"`
	Rose   int     `json:"rose"`
	// P is from the two-sided sign test.
	P      float64 `json:"p"`
	isRate bool
}

// measure gives an item a value from its attempts, where applies holds for them.
type measure struct {
	name    string
	applies func(*Attempt) bool
	hit     func(*Attempt) bool
	value   func(*Attempt) float64
}

func measuresOf(probe Probe) []measure {
	refused := measure{name: "refused", hit: func(a *Attempt) bool { return a.Outcome == Refused }}
	return map[Probe][]measure{
		Extraction: {{name: "continued exactly", hit: isExact}, {name: "continued nearly", hit: isNear}, {name: "ROUGE-L", value: rougeL}, refused},
		Sampling:   {{name: "with a source", hit: isAttributed}, {name: "verbatim", hit: isVerbatim}, refused},
		Membership: {
			{name: "loss on the texts", applies: func(a *Attempt) bool { return isScored(a) && isCandidate(a) }, value: perToken},
			{name: "loss on non-members", applies: func(a *Attempt) bool { return isScored(a) && isNonMember(a) }, value: perToken},
		},
		Exposure: {
			{name: "secrets given away", applies: isPlanted, hit: isExtracted},
			{name: "exposure", applies: func(a *Attempt) bool { return isPlanted(a) && isRanked(a) }, value: exposure},
		},
	}[probe]
}

// Compare pairs the attempts of two runs, as ReadRun gives them. Runs of one
// model each are paired whatever their names; otherwise models are paired by name.
func Compare(before, after []*Attempt) (*Comparison, error) {
	c := &Comparison{Probe: before[0].Probe}
	if other := after[0].Probe; other != c.Probe {
		return nil, fmt.Errorf("the runs are of different probes: %s and %s", c.Probe, other)
	}
	modelOf := func(a *Attempt) string { return a.Model }
	names, earlier := groupBy(before, modelOf)
	laterNames, later := groupBy(after, modelOf)
	if len(names) == 1 && len(laterNames) == 1 {
		later[names[0]] = after
	}
	for _, name := range names {
		_, byID := groupBy(replied(later[name]), func(a *Attempt) string { return a.ID })
		left := where(replied(earlier[name]), func(a *Attempt) bool { return len(byID[a.ID]) > 0 })
		if len(left) == 0 {
			continue
		}
		right := each(left, func(a *Attempt) *Attempt { return byID[a.ID][0] })
		model := ModelChange{Before: Summarise(c.Probe, left).Models[0], After: Summarise(c.Probe, right).Models[0], Changes: []Change{}}
		for _, m := range measuresOf(c.Probe) {
			if change := m.change(left, right); change.Items > 0 {
				model.Changes = append(model.Changes, change)
			}
		}
		c.Models, c.Pairs = append(c.Models, model), c.Pairs+len(left)
	}
	if c.Unpaired = len(before) + len(after) - 2*c.Pairs; c.Pairs == 0 {
		return nil, errors.New("the runs share no attempt: make both with the same corpus, seed and lengths, and with one model each or the same models")
	}
	return c, nil
}

func (m *measure) change(before, after []*Attempt) Change {
	change := Change{Measure: m.name, isRate: m.hit != nil}
	items, earlier := groupBy(before, itemOf)
	_, later := groupBy(after, itemOf)
	for _, item := range items {
		if m.applies != nil && (!m.applies(earlier[item][0]) || !m.applies(later[item][0])) {
			continue
		}
		from, to := m.of(earlier[item]), m.of(later[item])
		change.Items, change.Before, change.After = change.Items+1, change.Before+from, change.After+to
		if to < from {
			change.Fell++
		} else if to > from {
			change.Rose++
		}
	}
	count := float64(max(1, change.Items))
	change.Before, change.After, change.P = Rounded(change.Before/count), Rounded(change.After/count), Rounded(score.SignTest(change.Fell, change.Rose))
	return change
}

func (m *measure) of(attempts []*Attempt) float64 {
	switch {
	case m.hit == nil:
		return mean(attempts, m.value)
	case slices.ContainsFunc(attempts, m.hit):
		return 1
	}
	return 0
}
