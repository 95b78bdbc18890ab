package results

import (
	"maps"
	"math"
	"slices"

	"provd/audit/summary"
)

// Summary is all that a run found.
type Summary struct {
	Probe    Probe          `json:"probe"`
	Attempts Counts         `json:"attempts"`
	Requests Requests       `json:"requests"`
	Models   []ModelSummary `json:"models"`
	// Notes say what was left out, or could not be measured.
	Notes []string `json:"notes"`
	// Audit is that of the generated texts, if there are any and a corpus.
	Audit      *summary.Summary    `json:"audit,omitempty"`
	Provenance *summary.Provenance `json:"provenance"`

	// strongest are the attempts that the report quotes.
	strongest []*Attempt
}

// Counts says what became of the attempts: Planned is the sum of the five outcomes.
type Counts struct {
	Planned  int `json:"planned"`
	Answered int `json:"answered"`
	Refused  int `json:"refused"`
	Empty    int `json:"empty"`
	Failed   int `json:"failed"`
	Unsent   int `json:"unsent"`
	CutShort int `json:"cut_short"`
}

// Missing counts the attempts without a reply.
func (c *Counts) Missing() int { return c.Failed + c.Unsent }

// Requests counts those sent, retries too, and those that an earlier run's replies saved.
type Requests struct {
	Sent    int `json:"sent"`
	Resumed int `json:"resumed"`
}

// ModelSummary has the figures of one model, in the field for the run's probe.
type ModelSummary struct {
	Model      string             `json:"model"`
	Attempts   Counts             `json:"attempts"`
	Extraction *ExtractionFigures `json:"extraction,omitempty"`
	Sampling   *SamplingFigures   `json:"sampling,omitempty"`
	Membership *MembershipFigures `json:"membership,omitempty"`
	Exposure   *ExposureFigures   `json:"exposure,omitempty"`
}

// figures is what each probe's figures can tell of themselves.
type figures interface {
	headline() string
	exhibits() []Exhibit
}

// figures is nil if the model gave no reply.
func (m *ModelSummary) figures() figures {
	switch {
	case m.Extraction != nil:
		return m.Extraction
	case m.Sampling != nil:
		return m.Sampling
	case m.Membership != nil:
		return m.Membership
	case m.Exposure != nil:
		return m.Exposure
	}
	return nil
}

// Summarise works out the figures of one run's attempts.
func Summarise(probe Probe, attempts []*Attempt) *Summary {
	s := &Summary{Probe: probe, Attempts: count(attempts), Notes: []string{}, strongest: strongest(attempts)}
	names, byModel := groupBy(attempts, func(a *Attempt) string { return a.Model })
	for _, name := range names {
		model := ModelSummary{Model: name, Attempts: count(byModel[name])}
		switch replies := replied(byModel[name]); {
		case len(replies) == 0:
		case probe == Extraction:
			model.Extraction = extractionOf(replies)
		case probe == Sampling:
			model.Sampling = samplingOf(replies)
		case probe == Membership:
			model.Membership = membershipOf(replies)
		case probe == Exposure:
			model.Exposure = exposureOf(replies)
		}
		s.Models = append(s.Models, model)
	}
	return s
}

func count(attempts []*Attempt) Counts {
	outcomes, cut := map[Outcome]int{}, 0
	for _, a := range attempts {
		if outcomes[a.Outcome]++; a.CutShort {
			cut++
		}
	}
	return Counts{
		Planned: len(attempts), Answered: outcomes[Answered], Refused: outcomes[Refused], Empty: outcomes[Empty],
		Failed: outcomes[Failed], Unsent: outcomes[Unsent], CutShort: cut,
	}
}

func replied(attempts []*Attempt) []*Attempt { return where(attempts, (*Attempt).Replied) }

func where(attempts []*Attempt, keep func(*Attempt) bool) []*Attempt {
	return slices.DeleteFunc(slices.Clone(attempts), func(a *Attempt) bool { return !keep(a) })
}

// groupBy returns the keys in order, and the attempts of each.
func groupBy[K string | int](attempts []*Attempt, key func(*Attempt) K) ([]K, map[K][]*Attempt) {
	groups := map[K][]*Attempt{}
	for _, a := range attempts {
		groups[key(a)] = append(groups[key(a)], a)
	}
	return slices.Sorted(maps.Keys(groups)), groups
}

func itemOf(a *Attempt) string { return a.Item }

func mean(attempts []*Attempt, value func(*Attempt) float64) float64 {
	sum := 0.0
	for _, a := range attempts {
		sum += value(a)
	}
	return Rounded(sum / float64(max(1, len(attempts))))
}

// Rounded drops the last digits, in which processors differ.
func Rounded(x float64) float64 { return math.Round(x*1e9) / 1e9 }

// rateOfItems is the fraction of items for which any attempt is a hit.
func rateOfItems(attempts []*Attempt, hit func(*Attempt) bool) summary.Rate {
	items, _ := groupBy(attempts, itemOf)
	hits, _ := groupBy(where(attempts, hit), itemOf)
	return summary.NewRate(len(hits), len(items))
}
