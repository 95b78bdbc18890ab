package summary

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"provd/document"
	"provd/report"
)

// The subjects of a gate besides verdicts and tiers.
const (
	SubjectAttributed   = "attributed"
	SubjectPersonalData = "personal-data"
	SubjectContaminated = "contaminated"
)

// Gate is a release condition: it fails if more than the fraction Limit of the
// traced outputs have its Subject.
type Gate struct {
	Subject string  `json:"subject"`
	Limit   float64 `json:"limit"`
}

// GateResult is a gate with what was found.
type GateResult struct {
	Gate
	Outputs int     `json:"outputs"`
	Rate    float64 `json:"rate"`
	Failed  bool    `json:"failed"`
}

func subjects() []string {
	names := []string{SubjectAttributed, "verbatim", "near_verbatim", "paraphrase", SubjectPersonalData, SubjectContaminated}
	for _, tier := range document.Tiers() {
		names = append(names, string(tier))
	}
	return names
}

// ParseGate reads "reserved" (any output at all), "5%" (of attributed outputs) or "verbatim:1%".
func ParseGate(text string) (Gate, error) {
	subject, limit := strings.ToLower(text), "0"
	if at := strings.IndexAny(subject, ":>"); at >= 0 {
		subject, limit = subject[:at], subject[at+1:]
	} else if strings.IndexAny(subject, "0123456789.") == 0 {
		subject, limit = SubjectAttributed, subject
	}
	spelling := strings.NewReplacer("-", "", "_", "", " ", "")
	at := slices.IndexFunc(subjects(), func(name string) bool { return spelling.Replace(name) == spelling.Replace(subject) })
	if at < 0 {
		return Gate{}, fmt.Errorf("%q is not a rate, nor one of %s", text, strings.Join(subjects(), ", "))
	}
	number, isPercent := strings.CutSuffix(strings.TrimSpace(limit), "%")
	if number = strings.TrimSpace(number); isPercent {
		number += "e-2" // exact, where a division would round twice
	}
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || !(value >= 0 && value < 1) {
		return Gate{}, fmt.Errorf("%q has no rate under 100%%: write it as 5%% or 0.05", text)
	}
	return Gate{Subject: subjects()[at], Limit: value}, nil
}

// Check judges the summary by a gate. What the gate asks about must have been measured.
func (s *Summary) Check(gate Gate) GateResult {
	counts := map[string]int{SubjectAttributed: s.Rates.Attributed.Count}
	for _, rate := range s.Rates.ByVerdict() {
		counts[string(rate.Verdict)] = rate.Count
	}
	for _, tier := range s.Tiers {
		counts[tier.Name] = tier.Outputs
	}
	if s.PersonalData != nil {
		counts[SubjectPersonalData] = s.PersonalData.Outputs
	}
	if s.Contamination != nil {
		counts[SubjectContaminated] = s.Contamination.InCorpus.Count
	}
	count := counts[gate.Subject]
	failed := float64(count)/float64(max(1, s.Outputs.Traced)) > gate.Limit
	return GateResult{Gate: gate, Outputs: count, Rate: fraction(count, s.Outputs.Traced), Failed: failed}
}

// Failures describes the gates that failed.
func (s *Summary) Failures() []string {
	var failures []string
	for _, gate := range s.Gates {
		if gate.Failed {
			failures = append(failures, fmt.Sprintf("%s: %s of %s outputs (%s), over the limit of %s",
				gate.Subject, report.Count(gate.Outputs), report.Count(s.Outputs.Traced), report.Percent(gate.Rate), report.Percent(gate.Limit)))
		}
	}
	return failures
}
