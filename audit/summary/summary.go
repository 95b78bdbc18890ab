// Package summary turns the findings of an audit into figures, and the figures
// into a report. Nothing in either depends on the clock or the number of cores.
// It may import audit, report, privacy and what they import.
package summary

import (
	"provd/attribution"
	"provd/document"
)

// Summary is all that an audit found. A part that was not measured is nil.
type Summary struct {
	Outputs Counts `json:"outputs"`
	// Rates are fractions of the traced outputs.
	Rates Rates `json:"rates"`
	// Coverage is the mean of the traced outputs' coverage.
	Coverage float64    `json:"coverage"`
	Groups   []Grouping `json:"groups"`
	// Sources and Publishers are the MaxListed most drawn on, of SourcesTotal and PublishersTotal.
	Sources         []SourceUse `json:"sources"`
	SourcesTotal    int         `json:"sources_total"`
	Publishers      []Use       `json:"publishers"`
	PublishersTotal int         `json:"publishers_total"`
	Tiers           []Use       `json:"tiers"`

	Control       *Control       `json:"control,omitempty"`
	Overlap       *Overlap       `json:"overlap,omitempty"`
	Baseline      *Overlap       `json:"baseline,omitempty"`
	PersonalData  *PersonalData  `json:"personal_data,omitempty"`
	Contamination *Contamination `json:"contamination,omitempty"`
	Payout        *Payout        `json:"payout,omitempty"`
	Gates         []GateResult   `json:"gates,omitempty"`
	Provenance    *Provenance    `json:"provenance,omitempty"`
	// Examples quote outputs and the corpus, so only the report has them.
	Examples []Example `json:"-"`
}

// MaxListed caps the lists of a Summary that grow with the corpus.
const MaxListed = 100

// Counts says what became of the outputs: Read is Traced + Empty + Rejected.
type Counts struct {
	Read     int `json:"read"`
	Traced   int `json:"traced"`
	Empty    int `json:"empty"`
	Rejected int `json:"rejected"`
	// Repeated counts the traced outputs whose exact text had been seen before.
	Repeated      int `json:"repeated"`
	Conversations int `json:"conversations"`
}

// Rates has the rate of each verdict, and of the three that claim a source together.
type Rates struct {
	Attributed   Rate `json:"attributed"`
	Verbatim     Rate `json:"verbatim"`
	NearVerbatim Rate `json:"near_verbatim"`
	Paraphrase   Rate `json:"paraphrase"`
	Common       Rate `json:"common"`
	None         Rate `json:"none"`
}

// VerdictRate pairs a verdict with its rate.
type VerdictRate struct {
	Verdict attribution.Kind
	Rate
}

// ByVerdict lists the verdicts, strongest first.
func (r *Rates) ByVerdict() []VerdictRate {
	return []VerdictRate{
		{attribution.Verbatim, r.Verbatim}, {attribution.NearVerbatim, r.NearVerbatim}, {attribution.Paraphrase, r.Paraphrase},
		{attribution.Common, r.Common}, {attribution.None, r.None},
	}
}

// Grouping divides the traced outputs by one field, largest group first.
type Grouping struct {
	Field  string  `json:"field"`
	Groups []Group `json:"groups"`
}

// Group is the outputs that share a value. Those without one have the Name "".
type Group struct {
	Name     string   `json:"name"`
	Outputs  int      `json:"outputs"`
	Rates    Rates    `json:"rates"`
	Coverage float64  `json:"coverage"`
	Overlap  *Overlap `json:"overlap,omitempty"`
}

// Use is how much was drawn from a publisher, a tier or a source.
type Use struct {
	Name string `json:"name,omitempty"`
	// Outputs counts those that draw on it at all.
	Outputs int `json:"outputs"`
	// Share is the sum of its shares: 1 is one whole output.
	Share float64 `json:"share"`
}

// SourceUse is how much was drawn from one document.
type SourceUse struct {
	document.Meta
	Use
	// LongestRun is the most consecutive words that any output took from it.
	LongestRun int `json:"longest_run"`
}

// Control is the audit of texts known to have no source, where every claim is false.
type Control struct {
	Outputs     Counts `json:"outputs"`
	FalseClaims Rate   `json:"false_claims"`
}
