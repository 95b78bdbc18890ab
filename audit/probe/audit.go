package probe

import (
	"context"
	"slices"
	"strings"

	"provd/attribution"
	"provd/audit"
	"provd/audit/logs"
	"provd/audit/probe/results"
	"provd/audit/summary"
	"provd/parallel"
)

// audit traces what the models wrote, as an audit of their logs would, and gives
// each attempt its verdict. It returns nil if there is nothing to trace.
func (r *run) audit(ctx context.Context, attempts []*results.Attempt) (*summary.Summary, error) {
	written := slices.DeleteFunc(slices.Clone(attempts), func(a *results.Attempt) bool { return strings.TrimSpace(a.Text) == "" })
	if len(written) == 0 || r.db.Tracer == nil {
		return nil, nil
	}
	settings := summary.Settings{Overlap: true, PersonalData: true}
	if len(r.Models) > 1 {
		settings.GroupBy = []string{"model"}
	}
	tally := summary.NewTally(r.db.Snapshot, settings)
	type traced struct {
		audit.Finding
		measures summary.Measures
	}
	trace := func(ctx context.Context, next **results.Attempt) (t traced, err error) {
		a := *next
		// The prompts of one passage are no independent trials.
		output := logs.Output{ID: a.ID, Text: a.Text, Prompt: a.Prompt, Conversation: a.Item, Groups: []string{a.Model}[:len(settings.GroupBy)]}
		if t.Finding, err = audit.TraceOne(ctx, r.db.Tracer, &output, attribution.Options{}); err != nil {
			return t, err
		}
		if a.Verdict = t.Result.Verdict; len(t.Result.Sources) > 0 {
			a.Source = t.Result.Sources[0].ID
		}
		t.measures, err = tally.Measure(ctx, &t.Finding)
		return t, err
	}
	for t, err := range parallel.InOrder(ctx, parallel.Each(written), func(a **results.Attempt) int { return len((*a).Text) }, trace) {
		if err != nil {
			return nil, err
		}
		tally.Add(&t.Finding, &t.measures)
	}
	s := tally.Summary()
	var err error
	// Extraction has examples of its own.
	if r.Report != "" && r.Plan.kind() == results.Sampling {
		s.Examples, err = tally.Examples(ctx, r.db.Tracer, attribution.Options{})
	}
	return s, err
}
