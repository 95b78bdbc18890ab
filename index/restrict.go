package index

import (
	"context"
	"fmt"

	"provd/document"
	"provd/index/rules"
)

// Restrict implements Database.
func (db *Local) Restrict(ctx context.Context, request Request) (receipt Receipt, err error) {
	if err := request.Check(); err != nil {
		return receipt, err
	}
	err = db.write(ctx, func(w *writer) error {
		restrictions, err := readRules(db.folder, w.draft.Restrictions)
		if err != nil {
			return err
		}
		if receipt, err = EditRestrictions(ctx, w.view, request, restrictions); err != nil || request.DryRun {
			return err
		}
		if err := w.draft.SetList(db.folder, &w.draft.Restrictions, restrictions.Encode()); err != nil {
			return err
		}
		return w.commit(ctx)
	})
	return receipt, err
}

// EditRestrictions changes a copy of a snapshot's restrictions as a request
// asks, and returns its receipt.
func EditRestrictions(ctx context.Context, snapshot Snapshot, request Request, restrictions *rules.Rules) (Receipt, error) {
	before := restrictions.Len()
	if request.Lift {
		restrictions.Lift(request.Labels())
	} else {
		restrictions.AddStanding(request.Standing())
	}
	var standing rules.Rules
	standing.AddStanding(request.Standing())
	receipt, unmet := NewReceipt(request, nil), request.Labels()
	stillRestricted := 0
	for entry, err := range snapshot.Find(ctx, request.Selector) {
		switch {
		case err != nil:
			return Receipt{}, err
		case !request.Lift:
			// Every reader loads the rules, so a whole domain gets just one.
			if !standing.Covers(&entry.Meta) {
				restrictions.AddDocument(&entry.Meta)
			}
			entry.Tier = document.OptedOut
			strike(unmet, &entry.Meta)
		case restrictions.Covers(&entry.Meta):
			stillRestricted++
			continue
		case entry.Tier != document.OptedOut:
			continue
		}
		if receipt.Documents++; len(receipt.Sample) < MaxSample {
			receipt.Sample = append(receipt.Sample, entry.Meta)
		}
	}
	receipt.Unmatched = request.unmatched(unmet)
	receipt.Rules = max(restrictions.Len()-before, before-restrictions.Len())
	if stillRestricted > 0 {
		receipt.Notes = append(receipt.Notes, fmt.Sprintf("A restriction on their URL, domain or publisher still holds for %d of these documents: lift that too.", stillRestricted))
	}
	return receipt, nil
}
