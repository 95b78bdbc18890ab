package index

import "provd/index/digest"

// Outcome is what became of a record that changed something.
type Outcome uint8

// The outcomes.
const (
	Added Outcome = iota
	Updated
	Unchanged
)

// Outcomes makes the receipt of a batch. The zero value is ready to use.
type Outcomes struct {
	IngestReceipt
	// changed holds the identities that the batch has given another record.
	changed map[digest.Sum]Outcome
}

// Count enters an outcome in the receipt, in place of the identity's earlier one.
func (o *Outcomes) Count(identity digest.Sum, result Outcome) {
	counters := [...]*int{Added: &o.Added, Updated: &o.Updated, Unchanged: &o.Unchanged}
	if earlier, again := o.changed[identity]; again {
		*counters[earlier]--
		o.Superseded++
		if earlier == Added {
			result = Added
		}
	} else if o.changed == nil {
		o.changed = map[digest.Sum]Outcome{}
	}
	o.changed[identity] = result
	*counters[result]++
}
