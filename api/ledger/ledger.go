// Package ledger counts the words attributed to each document, day by day, for
// paying creators. It stores counters under a hash of the document's identity:
// no prompt, output, title, URL or name. It may import attribution, index and
// the leaf packages.
package ledger

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"provd/attribution"
	"provd/document"
	"provd/index"
)

// The State holds two counters for each document and UTC day:
//
//	usage/KEY/YYYY-MM-DD/words
//	usage/KEY/YYYY-MM-DD/outputs
const (
	statePrefix    = "usage/"
	wordsCounter   = "words"
	outputsCounter = "outputs"
)

// Use is how much was attributed to something.
type Use struct {
	Words int64 `json:"words" doc:"Words of outputs that were attributed."`
	// Outputs counts an output once for each document it drew on.
	Outputs int64 `json:"outputs" doc:"Outputs, counted once for each document they drew on."`
}

func (u Use) plus(other Use) Use { return Use{u.Words + other.Words, u.Outputs + other.Outputs} }

type row struct{ key, day string }

// Ledger gathers usage in memory and adds it to a database's State on Flush.
// It is safe for concurrent use, and any number of processes may share a State.
type Ledger struct {
	db  index.Database
	now func() time.Time

	// storing orders Flush and Purge, so that no counter is written after its erasure.
	storing sync.Mutex

	mu      sync.Mutex
	pending map[row]Use
}

// New returns the ledger of a database, which tells the day by a clock.
func New(db index.Database, now func() time.Time) *Ledger {
	return &Ledger{db: db, now: now, pending: map[row]Use{}}
}

// Record counts the sources of one result. It does no I/O. The result must be
// as attribution made it, since a document's file can be part of its identity.
func (l *Ledger) Record(result *attribution.Result) {
	for i := range result.Sources {
		source := &result.Sources[i]
		use := Use{Outputs: 1}
		for _, match := range source.Matches {
			use.Words += int64(match.Words)
		}
		l.add(row{index.Key(&source.Meta), l.now().UTC().Format(time.DateOnly)}, use)
	}
}

func (l *Ledger) add(at row, use Use) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending[at] = l.pending[at].plus(use)
}

// Flush stores what was recorded. What it fails to store waits for the next Flush.
func (l *Ledger) Flush(ctx context.Context) error {
	l.storing.Lock()
	defer l.storing.Unlock()
	l.mu.Lock()
	taken := l.pending
	l.pending = map[row]Use{}
	l.mu.Unlock()

	// A write that is cut short may still have happened, and would count twice when repeated.
	ctx = context.WithoutCancel(ctx)
	for rows := range slices.Chunk(slices.Collect(maps.Keys(taken)), index.MaxAtomicChanges/2) {
		if err := l.store(ctx, rows, taken); err != nil {
			for at, use := range taken {
				l.add(at, use)
			}
			return err
		}
		for _, at := range rows {
			delete(taken, at)
		}
	}
	return nil
}

// store leaves out the documents that were forgotten since they were recorded.
func (l *Ledger) store(ctx context.Context, rows []row, uses map[row]Use) error {
	var recorded index.Selector
	for _, at := range rows {
		recorded.Keys = append(recorded.Keys, at.key)
	}
	live, err := l.find(ctx, recorded)
	if err != nil {
		return err
	}
	var changes []index.Change
	for _, at := range rows {
		if _, ok := live[at.key]; ok {
			prefix := statePrefix + at.key + "/" + at.day + "/"
			changes = append(changes,
				index.Change{Key: prefix + wordsCounter, Add: uses[at].Words},
				index.Change{Key: prefix + outputsCounter, Add: uses[at].Outputs})
		}
	}
	return l.db.State().Apply(ctx, changes...)
}

// find returns, by key, the documents that a selector matches.
func (l *Ledger) find(ctx context.Context, selector index.Selector) (map[string]document.Meta, error) {
	snapshot, err := l.db.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Release()
	found := map[string]document.Meta{}
	for entry, err := range snapshot.Find(ctx, selector) {
		if err != nil {
			return nil, err
		}
		found[index.Key(&entry.Meta)] = entry.Meta
	}
	return found, nil
}

// Purge deletes the usage of erased documents.
func (l *Ledger) Purge(ctx context.Context, erased []document.Meta) error {
	l.storing.Lock()
	defer l.storing.Unlock()
	keys := map[string]document.Meta{}
	for i := range erased {
		keys[index.Key(&erased[i])] = erased[i]
	}
	l.mu.Lock()
	maps.DeleteFunc(l.pending, func(at row, _ Use) bool { _, gone := keys[at.key]; return gone })
	l.mu.Unlock()

	var changes []index.Change
	for counter, err := range l.counters(ctx, keysOf(keys)) {
		if err != nil {
			return err
		}
		if _, gone := keys[counter.key]; gone {
			changes = append(changes, index.Change{Key: counter.stateKey, Delete: true})
		}
	}
	return l.db.State().Apply(ctx, changes...)
}

// keysOf never returns nil, which would stand for every document.
func keysOf(docs map[string]document.Meta) []string {
	return slices.AppendSeq([]string{}, maps.Keys(docs))
}
