package summary

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"provd/attribution"
	"provd/audit"
	"provd/document"
)

// wholeShare is a share of 1 in parts. Shares are summed as whole numbers of
// parts, so that sums are exact.
const wholeShare = 1_000_000

func inParts(share float64) int64 { return int64(math.Round(share * wholeShare)) }

// useTally counts each output once, however many of its sources it stands for.
type useTally struct {
	outputs, lastOutput int
	parts               int64
}

func (u *useTally) add(output int, parts int64) {
	if u.parts += parts; output != u.lastOutput {
		u.outputs, u.lastOutput = u.outputs+1, output
	}
}

func (u *useTally) use(name string) Use {
	return Use{Name: name, Outputs: u.outputs, Share: fraction(u.parts, wholeShare)}
}

// compare puts the more drawn on first.
func (u *useTally) compare(other *useTally) int {
	return cmp.Or(cmp.Compare(other.parts, u.parts), cmp.Compare(other.outputs, u.outputs))
}

type namedUses map[string]*useTally

func (n namedUses) add(name string, output int, parts int64) {
	if n[name] == nil {
		n[name] = &useTally{}
	}
	n[name].add(output, parts)
}

func (n namedUses) ranked() []string {
	return slices.SortedFunc(maps.Keys(n), func(a, b string) int { return cmp.Or(n[a].compare(n[b]), cmp.Compare(a, b)) })
}

func (n namedUses) top() []Use {
	uses := []Use{}
	for _, name := range head(n.ranked(), MaxListed) {
		uses = append(uses, n[name].use(name))
	}
	return uses
}

func head[T any](list []T, most int) []T { return list[:min(len(list), most)] }

type sourceTally struct {
	useTally
	meta       document.Meta
	longestRun int
	// order is the source's place among those seen, which settles the last ties.
	order int
}

func compareSources(a, b *sourceTally) int {
	return cmp.Or(a.compare(&b.useTally), cmp.Compare(a.meta.ID, b.meta.ID), cmp.Compare(a.order, b.order))
}

// identity is what tells one document from another.
type identity struct{ collection, id, place string }

func identityOf(meta *document.Meta) identity {
	return identity{meta.Collection, meta.ID, cmp.Or(meta.URL, meta.File)}
}

type creditTally struct {
	outputs           int
	sources           map[identity]*sourceTally
	publishers, tiers namedUses
	examples          examplePool
}

func newCreditTally() creditTally {
	return creditTally{
		sources: map[identity]*sourceTally{}, publishers: namedUses{}, tiers: namedUses{},
		examples: examplePool{byKind: map[attribution.Kind]candidate{}},
	}
}

func (c *creditTally) add(finding *audit.Finding) {
	c.outputs++
	for i := range finding.Result.Sources {
		source := &finding.Result.Sources[i]
		tally := c.sources[identityOf(&source.Meta)]
		if tally == nil {
			tally = &sourceTally{meta: source.Meta, order: len(c.sources)}
			c.sources[identityOf(&source.Meta)] = tally
		}
		parts := inParts(source.Share)
		tally.add(c.outputs, parts)
		tally.longestRun = max(tally.longestRun, source.Evidence.LongestRun)
		c.publishers.add(payee(&source.Meta), c.outputs, parts)
		c.tiers.add(string(source.Tier), c.outputs, parts)
		c.examples.offer(tally, finding, source)
	}
}

// payee names who stands behind a document, as well as its metadata allows.
func payee(meta *document.Meta) string {
	if meta.Publisher != "" {
		return meta.Publisher
	}
	return cmp.Or(meta.Author, document.Host(meta.URL), meta.ID)
}

func (c *creditTally) fill(s *Summary) {
	s.Sources, s.SourcesTotal = []SourceUse{}, len(c.sources)
	for _, source := range head(slices.SortedFunc(maps.Values(c.sources), compareSources), MaxListed) {
		s.Sources = append(s.Sources, SourceUse{Meta: source.meta, Use: source.use(""), LongestRun: source.longestRun})
	}
	s.Publishers, s.PublishersTotal = c.publishers.top(), len(c.publishers)
	s.Tiers = c.tiers.top()
}
