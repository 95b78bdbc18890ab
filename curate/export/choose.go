package export

import (
	"context"
	"slices"

	"provd/attribution"
	"provd/corpus"
	"provd/curate/dedup"
	"provd/document"
	"provd/index"
)

type job struct {
	Options
	snapshot index.Snapshot
	manifest *Manifest
	// chosen holds the documents that the rules so far have left, in storage order.
	chosen []index.Entry
	cuts   map[corpus.Ref][]corpus.Range
}

// choose applies the rules that remove whole documents, and then finds what to
// cut. In this order, what is dropped or cut as a repeat is still in the export.
func (j *job) choose(ctx context.Context) error {
	for entry, err := range j.snapshot.Find(ctx, index.Selector{}) {
		if err != nil {
			return err
		}
		j.chosen = append(j.chosen, entry)
		j.manifest.Corpus.add(&entry)
	}
	j.remove(OptedOut, func(entry *index.Entry) bool { return entry.Tier == document.OptedOut })
	j.filter()
	if j.Benchmark != nil {
		if err := j.removeOverlapping(ctx); err != nil {
			return err
		}
	}
	if j.DropDuplicates == "" && !j.CutRepeats {
		return nil
	}
	options := dedup.Options{Loosest: j.DropDuplicates, Progress: j.Progress}
	if j.DropDuplicates == "" {
		options.Loosest = dedup.Exact // no clusters are needed, so no embeddings
	}
	survey, err := dedup.NewSurvey(ctx, j.snapshot, options)
	if err != nil {
		return err
	}
	if j.DropDuplicates != "" {
		clusters, err := survey.Clusters(ctx)
		if err != nil {
			return err
		}
		j.removeCopies(clusters)
	}
	if j.CutRepeats {
		chosen := j.chosenRefs()
		j.cuts, err = survey.Repeats(ctx, func(entry *index.Entry) bool { return chosen[entry.Ref] })
		j.manifest.Removed = append(j.manifest.Removed, Removal{Rule: RepeatedPassages})
	}
	return err
}

func (j *job) remove(rule Rule, removes func(*index.Entry) bool) {
	removal, kept := Removal{Rule: rule}, j.chosen[:0]
	for i := range j.chosen {
		if entry := &j.chosen[i]; removes(entry) {
			removal.add(entry)
		} else {
			kept = append(kept, *entry)
		}
	}
	j.chosen, j.manifest.Removed = kept, append(j.manifest.Removed, removal)
}

// filter applies the parts of the filter one by one, so that each has its own count.
func (j *job) filter() {
	apply := func(rule Rule, given bool, part attribution.Filter) {
		if given {
			j.remove(rule, func(entry *index.Entry) bool { return !part.Keeps(&entry.Meta) })
		}
	}
	f := &j.Filter
	apply(ByTier, len(f.Tiers) > 0, attribution.Filter{Tiers: f.Tiers})
	apply(ByPublisher, len(f.Publishers) > 0, attribution.Filter{Publishers: f.Publishers})
	apply(ByDomain, len(f.Domains) > 0, attribution.Filter{Domains: f.Domains})
	apply(ByDate, f.Since+f.Until != "", attribution.Filter{Since: f.Since, Until: f.Until})
}

func (j *job) removeOverlapping(ctx context.Context) error {
	overlapping, n := map[corpus.Ref]bool{}, 0
	for overlaps, err := range readAll(ctx, j, func(_ *index.Entry, doc document.Document) (bool, error) {
		return j.Benchmark.Overlaps(doc.Text), nil
	}) {
		if err != nil {
			return err
		}
		if overlaps {
			overlapping[j.chosen[n].Ref] = true
		}
		n++
	}
	j.remove(BenchmarkOverlap, func(entry *index.Entry) bool { return overlapping[entry.Ref] })
	return nil
}

// removeCopies keeps the first document of each cluster that is still chosen. It
// keeps none if a copy would let in a work that may not be exported.
func (j *job) removeCopies(clusters []dedup.Cluster) {
	chosen, rules := j.chosenRefs(), map[corpus.Ref]Rule{}
	for _, cluster := range clusters {
		members := []*index.Entry{&cluster.Origin}
		for i := range cluster.Copies {
			members = append(members, &cluster.Copies[i].Entry)
		}
		origins := members[:1]
		if cluster.OriginUncertain {
			origins = members
		}
		var barred []document.Tier
		for _, origin := range origins {
			if j.bars(origin.Tier) && !slices.Contains(barred, origin.Tier) {
				barred = append(barred, origin.Tier)
			}
		}
		kept := false
		for _, member := range members {
			switch {
			case !chosen[member.Ref]:
			case slices.ContainsFunc(barred, func(tier document.Tier) bool {
				return tier == document.OptedOut || dedup.Freer(member.Tier, tier)
			}):
				rules[member.Ref] = BarredOrigin
			case kept:
				rules[member.Ref] = Duplicates
			default:
				kept = true
			}
		}
	}
	for _, rule := range []Rule{BarredOrigin, Duplicates} {
		j.remove(rule, func(entry *index.Entry) bool { return rules[entry.Ref] == rule })
	}
}

func (j *job) bars(tier document.Tier) bool {
	return tier == document.OptedOut || len(j.Filter.Tiers) > 0 && !slices.Contains(j.Filter.Tiers, tier)
}

func (j *job) chosenRefs() map[corpus.Ref]bool {
	refs := make(map[corpus.Ref]bool, len(j.chosen))
	for i := range j.chosen {
		refs[j.chosen[i].Ref] = true
	}
	return refs
}
