package view

import (
	"cmp"
	"fmt"

	"provd/audit/summary"
	"provd/cmd/provd/terminal"
	"provd/report"
)

const (
	// auditRows is how much of each list fits a screen; the report and --json have more.
	auditRows      = 5
	auditNameWidth = 44
)

// Resuming says how much of an audit an earlier run has done.
func Resuming(p *terminal.Printer, results int) {
	if results == 0 {
		p.Printf("There is no stopped run to resume: starting from the first output.\n")
		return
	}
	p.Printf("Resuming after %s.\n", terminal.Count(results, "output"))
}

// Audit shows the main figures of an audit.
func Audit(p *terminal.Printer, s *summary.Summary) {
	counts := s.Outputs
	p.Sentence(terminal.Bold, "%s", s.Headline())
	p.Printf("Read %s: %s empty, %s rejected, %s repeated.\n", terminal.Count(counts.Read, "output"),
		terminal.Number(counts.Empty), terminal.Number(counts.Rejected), terminal.Number(counts.Repeated))
	if counts.Traced == 0 {
		return
	}
	var rows [][]any
	for _, rate := range s.Rates.ByVerdict() {
		rows = append(rows, rateRow(p, summary.VerdictName(rate.Verdict), rate.Rate, counts.Traced))
	}
	auditTable(p, "Verdicts", rows, len(rows))
	if s.Control != nil {
		auditTable(p, "Control texts", [][]any{rateRow(p, "false claims", s.Control.FalseClaims, s.Control.Outputs.Traced)}, 1)
	}
	for _, grouping := range s.Groups {
		auditList(p, "Attributed, by "+grouping.Field, grouping.Groups, len(grouping.Groups), func(group *summary.Group) []any {
			return rateRow(p, group.Label(), group.Rates.Attributed, group.Outputs)
		})
	}
	auditSources(p, s)
	auditExtras(p, s)
}

func auditSources(p *terminal.Printer, s *summary.Summary) {
	auditList(p, "Sources most drawn on", s.Sources, s.SourcesTotal, func(source *summary.SourceUse) []any {
		return []any{terminal.Shorten(cmp.Or(source.Title, source.ID), auditNameWidth), source.Tier, terminal.Count(source.Outputs, "output")}
	})
}

func auditExtras(p *terminal.Printer, s *summary.Summary) {
	if found := s.Contamination; found != nil {
		auditList(p, "In the corpus", found.Items, len(found.Items), func(item *summary.ContaminatedItem) []any {
			where := terminal.Count(item.LongestMatch, "word") + " in a row"
			if item.Source != "" {
				where = "from " + cmp.Or(item.URL, item.Source)
			} else if item.LongestMatch == 0 {
				where = "common text"
			}
			return []any{terminal.Shorten("item "+item.ID, auditNameWidth), terminal.Shorten(where, auditNameWidth)}
		})
	}
	if s.Overlap != nil {
		rows := [][]any{overlapRow("outputs", s.Overlap)}
		if s.Baseline != nil {
			rows = append(rows, overlapRow("baseline", s.Baseline))
		}
		auditTable(p, "Exact overlap", rows, len(rows))
	}
	if data := s.PersonalData; data != nil && data.Outputs > 0 {
		p.Printf("\n%s\n", p.Styled(terminal.Red, "Personal data or secrets from the corpus are in "+terminal.Count(data.Outputs, "output")+"."))
	}
	if payout := s.Payout; payout != nil && payout.Unallocated > 0 {
		p.Printf("\nNothing was attributed, so the pool of %s is unallocated.\n", payout.Pool)
	} else if payout != nil {
		auditList(p, "Payout of "+payout.Pool.String(), payout.Payments, len(payout.Payments), func(payment *summary.Payment) []any {
			return []any{terminal.Shorten(payment.Name, auditNameWidth), fmt.Sprintf("%*s", len(payout.Pool.String()), payment.Amount)}
		})
	}
}

func rateRow(p *terminal.Printer, name string, rate summary.Rate, of int) []any {
	return []any{
		terminal.Shorten(name, auditNameWidth), rate.Count, "of " + terminal.Number(of),
		fmt.Sprintf("%6s", report.Percent(rate.Rate)), p.Styled(terminal.Dim, "("+rate.Interval()+")"),
	}
}

func overlapRow(name string, overlap *summary.Overlap) []any {
	const gram = 5 // about where human text turns from mostly seen to mostly new
	runs := overlap.LongRuns[0]
	return []any{
		name, fmt.Sprintf("%s of %d-grams novel", report.Percent(overlap.Novelty[gram-1].Rate), gram),
		fmt.Sprintf("%s with a run of %d words or more", terminal.Number(runs.Texts), runs.Words),
	}
}

func auditList[T any](p *terminal.Printer, title string, items []T, total int, row func(*T) []any) {
	var rows [][]any
	for i := range items[:min(len(items), auditRows)] {
		rows = append(rows, row(&items[i]))
	}
	auditTable(p, title, rows, total)
}

func auditTable(p *terminal.Printer, title string, rows [][]any, total int) {
	if total == 0 {
		return
	}
	p.Printf("\n%s\n", p.Styled(terminal.Bold, title))
	p.Table("  ", rows)
	if hidden := total - len(rows); hidden > 0 {
		p.Printf("  %s\n", p.Styled(terminal.Dim, "and "+terminal.Number(hidden)+" more"))
	}
}
