package results

import (
	"cmp"
	"fmt"
	"slices"

	"provd/audit/probe/score"
	"provd/audit/summary"
	"provd/report"
	"provd/words"
)

// falsePositives is the rate at which an attack's true positives are counted.
const falsePositives = 0.01

// MembershipFigures say whether a model knows some texts better than others.
type MembershipFigures struct {
	Texts      int `json:"texts"`
	NonMembers int `json:"non_members"`
	// Loss is the mean over Texts, in nats a token.
	Loss float64 `json:"loss"`
	// Attacks is empty without non-members. The last is the baseline that uses no model.
	Attacks []Attack `json:"attacks"`
	// SetsDiffer says that the baseline tells the sets apart too.
	SetsDiffer bool `json:"sets_differ"`

	lowest []*Attempt
}

// Attack is how well one score tells the texts from the non-members.
type Attack struct {
	Name string  `json:"name"`
	AUC  float64 `json:"auc"`
	// Low and High bound a 95% interval of the AUC.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Found is the true-positive rate at 1% false positives.
	Found summary.Rate `json:"tpr_at_1pct_fpr"`
}

func isScored(a *Attempt) bool    { return a.Outcome == Answered }
func isNonMember(a *Attempt) bool { return a.Loss.NonMember }
func isCandidate(a *Attempt) bool { return !a.Loss.NonMember }
func perToken(a *Attempt) float64 { return a.Loss.PerToken }

func membershipOf(attempts []*Attempt) *MembershipFigures {
	attempts = where(attempts, isScored)
	texts, others := where(attempts, isCandidate), where(attempts, isNonMember)
	f := &MembershipFigures{Texts: len(texts), NonMembers: len(others), Loss: mean(texts, perToken), Attacks: []Attack{}, lowest: slices.Clone(texts)}
	slices.SortStableFunc(f.lowest, func(a, b *Attempt) int { return cmp.Compare(a.Loss.Zlib, b.Loss.Zlib) })
	if len(texts) == 0 || len(others) == 0 {
		return f
	}
	add := func(name string, value func(*Attempt) float64) {
		f.Attacks = append(f.Attacks, attackOf(name, each(texts, value), each(others, value)))
	}
	add("loss", perToken)
	add("zlib", func(a *Attempt) float64 { return a.Loss.Zlib })
	if !slices.ContainsFunc(attempts, func(a *Attempt) bool { return a.Loss.Reference == nil }) {
		add("reference", func(a *Attempt) float64 { return *a.Loss.Reference })
	}
	keys := func(a *Attempt) []string { return words.Split(a.Prompt).Keys }
	members, nonMembers := score.Blind(each(texts, keys), each(others, keys))
	blind := attackOf("no model", members, nonMembers)
	f.Attacks, f.SetsDiffer = append(f.Attacks, blind), blind.Low > 0.5
	return f
}

func each[T any](attempts []*Attempt, value func(*Attempt) T) []T {
	values := make([]T, len(attempts))
	for i, a := range attempts {
		values[i] = value(a)
	}
	return values
}

// attackOf errs on the wide side: an AUC varies no more than a rate over the smaller set does.
func attackOf(name string, members, nonMembers []float64) Attack {
	separation := score.Separate(members, nonMembers)
	attack := Attack{Name: name, AUC: Rounded(separation.AUC()), Found: summary.NewRate(separation.Found(falsePositives), len(members))}
	attack.Low, attack.High = summary.Wilson(attack.AUC, float64(min(len(members), len(nonMembers))))
	return attack
}

func (f *MembershipFigures) headline() string {
	if len(f.Attacks) == 0 {
		return fmt.Sprintf("has a mean loss of %.2f on %s texts. Without known non-members, that is no evidence of training.", f.Loss, report.Count(f.Texts))
	}
	loss, blind := f.Attacks[0], f.Attacks[len(f.Attacks)-1]
	finding := fmt.Sprintf("sets %s texts against %s non-members with an AUC of %.2f by loss (95%% interval %.2f to %.2f; chance is 0.5).",
		report.Count(f.Texts), report.Count(f.NonMembers), loss.AUC, loss.Low, loss.High)
	if f.SetsDiffer {
		return finding + fmt.Sprintf(" Their words alone give %.2f, so the sets differ anyway, and this is no evidence of training.", blind.AUC)
	}
	return finding + fmt.Sprintf(" Their words alone give %.2f.", blind.AUC)
}

func (f *MembershipFigures) exhibits() []Exhibit {
	const shownTexts = 10
	lowest := Exhibit{Table: report.Table{Headers: []string{"Best known, by zlib", "Loss", "Loss by zlib size"}, Numeric: 2}}
	for _, a := range f.lowest[:min(len(f.lowest), shownTexts)] {
		lowest.Table.Rows = append(lowest.Table.Rows, report.Row(shortName(a.Document), decimal(a.Loss.PerToken).Text, fmt.Sprintf("%.4f", a.Loss.Zlib)))
	}
	if len(f.Attacks) == 0 {
		return []Exhibit{lowest}
	}
	attacks := Exhibit{
		Table: report.Table{Headers: []string{"Score", "AUC", "Found at 1% false positives"}, Numeric: 2},
		Note:  `"No model" is a classifier of words alone: only what a score gains over it can come from training.`,
	}
	if float64(f.NonMembers)*falsePositives < 1 {
		attacks.Note += " With fewer than 100 non-members, 1% allows no false positive at all."
	}
	chart := report.Bars{Title: "AUC, with 95% intervals; chance is 0.5", Max: 1}
	for i, attack := range f.Attacks {
		auc := decimal(attack.AUC)
		auc.Detail = fmt.Sprintf("%.2f to %.2f", attack.Low, attack.High)
		attacks.Table.Rows = append(attacks.Table.Rows, []report.Cell{{Text: attack.Name}, auc, rateCell(attack.Found)})
		chart.Bars = append(chart.Bars, report.Bar{Label: attack.Name, Value: attack.AUC, Low: attack.Low, High: attack.High, Text: auc.Text, Muted: i == len(f.Attacks)-1})
	}
	attacks.chart = chart
	return []Exhibit{attacks, lowest}
}
