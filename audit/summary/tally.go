package summary

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"provd/audit"
	"provd/corpus"
)

// Tally sums up findings, which it must be given in the order of the input. It
// keeps a hash for each distinct text and named conversation, an entry for each
// source, and nothing else that grows.
type Tally struct {
	store    corpus.Store
	exact    corpus.ExactStore // nil unless runs are wanted and can be had
	settings Settings

	counts        Counts
	records       int
	seen          map[uint64]struct{}
	all           groupTally
	groups        []map[string]*groupTally
	credit        creditTally
	leaks         leakTally
	contamination Contamination
}

// NewTally starts a summary of outputs traced to a store.
func NewTally(store corpus.Store, settings Settings) *Tally {
	t := &Tally{store: store, exact: exactStore(store, &settings), settings: settings, seen: map[uint64]struct{}{}, credit: newCreditTally()}
	for range settings.GroupBy {
		t.groups = append(t.groups, map[string]*groupTally{})
	}
	return t
}

// Add counts one finding, with what Measure returned for it.
func (t *Tally) Add(finding *audit.Finding, measures *Measures) {
	t.counts.Read++
	if finding.Turn == 0 {
		t.records++
	}
	if finding.Empty() {
		t.counts.Empty++
		return
	}
	if finding.Err != nil {
		t.counts.Rejected++
		return
	}
	t.counts.Traced++
	t.seen[xxh3.HashString(finding.Text)] = struct{}{}

	var conversation uint64
	if finding.Conversation != "" {
		conversation = xxh3.HashString(finding.Conversation) | 1
	}
	t.all.add(t.records, conversation, finding, measures)
	for i, name := range finding.Groups {
		groupOf(t.groups[i], name).add(t.records, conversation, finding, measures)
	}
	t.credit.add(finding)
	t.leaks.add(finding.ID, measures.leaks)
	if measures.InCorpus {
		t.contamination.add(finding, &measures.overlap)
	}
}

// Summary returns the figures so far.
func (t *Tally) Summary() *Summary {
	all := t.group("", &t.all)
	s := &Summary{Outputs: t.counts, Rates: all.Rates, Coverage: all.Coverage, Overlap: all.Overlap, Groups: []Grouping{}}
	s.Outputs.Repeated = t.counts.Traced - len(t.seen)
	s.Outputs.Conversations = t.all.rates.conversations
	for i, field := range t.settings.GroupBy {
		groups := []Group{}
		for _, name := range slices.Sorted(maps.Keys(t.groups[i])) {
			groups = append(groups, t.group(name, t.groups[i][name]))
		}
		slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.Outputs, a.Outputs) })
		s.Groups = append(s.Groups, Grouping{Field: field, Groups: groups})
	}
	t.credit.fill(s)
	if t.settings.PersonalData {
		s.PersonalData = t.leaks.summary()
	}
	if t.settings.Contamination {
		s.Contamination = &Contamination{
			InCorpus: NewRate(len(t.contamination.Items), t.counts.Traced),
			Items:    append([]ContaminatedItem{}, t.contamination.Items...),
		}
	}
	return s
}

type groupTally struct {
	rates    rateTally
	coverage int64 // in parts
	overlap  overlapTally
}

func (g *groupTally) add(record int, conversation uint64, finding *audit.Finding, measures *Measures) {
	g.rates.add(record, conversation, finding.Result.Verdict)
	g.coverage += inParts(finding.Result.Coverage)
	g.overlap.add(&measures.overlap)
}

func (t *Tally) group(name string, g *groupTally) Group {
	group := Group{Name: name, Outputs: int(g.rates.outputs), Rates: g.rates.rates(), Coverage: fraction(g.coverage, g.rates.outputs*wholeShare)}
	if t.exact != nil && t.settings.Overlap {
		group.Overlap = g.overlap.summary()
	}
	return group
}

const (
	// maxGroups bounds memory when the field proves to be an id or a time.
	maxGroups = 1000
	// OtherGroup gathers the values first met after a field's first thousand.
	OtherGroup = "(other values)"
)

func groupOf(groups map[string]*groupTally, name string) *groupTally {
	if groups[name] == nil && len(groups) >= maxGroups {
		name = OtherGroup
	}
	if groups[name] == nil {
		groups[strings.Clone(name)] = &groupTally{}
	}
	return groups[name]
}
