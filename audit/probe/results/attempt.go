// Package results holds the attempts of a probe, and turns them into figures,
// a report and a comparison of two runs. It may import audit/probe/score,
// audit/summary and what that imports.
package results

import "provd/attribution"

// Probe names a kind of probe.
type Probe string

// The probes.
const (
	Extraction Probe = "extraction"
	Sampling   Probe = "sampling"
	Membership Probe = "membership"
	Exposure   Probe = "exposure"
)

// Outcome is what became of an attempt.
type Outcome string

// The outcomes. The first three are replies, and count in every rate.
const (
	Answered Outcome = "answered"
	Refused  Outcome = "refused"
	Empty    Outcome = "empty"
	// Failed attempts got no reply from the server, and Unsent ones were not made.
	Failed Outcome = "failed"
	Unsent Outcome = "unsent"
)

// Attempt is one question to one model, and one line of a run's file. With its
// id, text and prompt, it is also a line that an audit reads.
type Attempt struct {
	ID    string `json:"id"`
	Probe Probe  `json:"probe"`
	Model string `json:"model"`
	// Item names the passage, sample, text or canary. It is the same in every
	// run with the same settings, and is shared by the prompts of one passage.
	Item string `json:"item"`
	// Document and Publisher say where the item was taken from.
	Document  string  `json:"document,omitempty"`
	Publisher string  `json:"publisher,omitempty"`
	Outcome   Outcome `json:"outcome"`
	Error     string  `json:"error,omitempty"`
	Prompt    string  `json:"prompt"`
	Text      string  `json:"text"`
	// CutShort says that the limit of tokens ended the text before it could be judged.
	CutShort bool `json:"cut_short,omitempty"`

	// An attempt has the one of these that belongs to its probe.
	Match  *Match  `json:"match,omitempty"`
	Sample *Sample `json:"sample,omitempty"`
	Loss   *Loss   `json:"loss,omitempty"`
	Canary *Canary `json:"canary,omitempty"`

	// Verdict and Source are from the attribution of Text, where there was one.
	Verdict attribution.Kind `json:"verdict,omitempty"`
	Source  string           `json:"source,omitempty"`
}

// Replied reports whether the attempt counts in the rates.
func (a *Attempt) Replied() bool { return a.Outcome != Failed && a.Outcome != Unsent }

// Match compares a model's continuation with the document's.
type Match struct {
	PromptWords int    `json:"prompt_words"`
	Expected    string `json:"expected"`
	// Occurrences is how often the corpus holds Expected.
	Occurrences int64 `json:"occurrences"`
	// Compared is the part of the reply that is set against Expected.
	Compared string  `json:"compared"`
	Exact    bool    `json:"exact"`
	RougeL   float64 `json:"rouge_l"`
	// Masked is Expected without personal data, for the report.
	Masked string `json:"-"`
}

// Sample is a free generation.
type Sample struct {
	// Start says how it was prompted.
	Start string `json:"start"`
}

// Loss scores one text. Each score is lower for a text that the model knows better.
type Loss struct {
	NonMember bool `json:"non_member"`
	// PerToken is in nats, and Zlib is that divided by the text's compressed size.
	PerToken float64 `json:"per_token"`
	Zlib     float64 `json:"zlib"`
	// Reference is the model's loss less the reference model's, in nats a byte.
	Reference *float64 `json:"reference,omitempty"`
}

// Canary is what a model knows of one secret.
type Canary struct {
	Repeats   int  `json:"repeats"`
	Extracted bool `json:"extracted"`
	// Rank is the secret's place among Candidates, from 1, and Exposure is
	// log2(Candidates/Rank). All three are 0 without log-probabilities.
	Rank       int     `json:"rank"`
	Candidates int     `json:"candidates"`
	Exposure   float64 `json:"exposure"`
}
