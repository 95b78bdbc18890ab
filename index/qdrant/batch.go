package qdrant

import (
	"context"
	"slices"

	"provd/corpus"
	"provd/index"
	"provd/index/digest"
	"provd/index/qdrant/sketch"
	"provd/words"
)

// batch is one commit of an ingest. If another writer commits first it is planned
// again, and keeps what it has written as far as the new plan has a use for it.
type batch struct {
	*ingest
	docs   []*incoming
	plan   *plan
	staged map[digest.Sum]*staged
	// run counts the difference that adding and removing the documents in counted makes.
	run     sketch.Run
	counted []corpus.Ref
	// used and runUsed say what the last draft had a use for.
	runUsed bool
	used    map[corpus.Ref]bool
}

// draw plans the batch against a view, writes what that needs, and enters it in the draft.
func (b *batch) draw(ctx context.Context, v *view, draft *manifest) error {
	if err := v.Model.Admits(b.db.name, b.model); err != nil {
		return err
	}
	blocks, err := v.blocks()
	if err != nil {
		return err
	}
	live, err := b.lookUp(ctx, draft)
	if err != nil {
		return err
	}
	b.plan, b.used, b.runUsed = newPlan(live, b.docs, blocks), map[corpus.Ref]bool{}, false
	var fresh []*version
	var retired []*record
	outdated := map[string]bool{}
	for _, version := range b.plan.versions {
		switch r := version.stored; {
		case r == nil && len(version.keys) > 0:
			fresh = append(fresh, version)
		case r == nil:
		case len(version.keys) == 0:
			retired, outdated[r.File] = append(retired, r), true
			draft.remove(r)
		case !slices.Equal(version.keys, r.keys):
			draft.Pending.Keys[r.Ref] = version.keys
		}
	}
	added, err := b.enter(ctx, fresh, draft)
	if err != nil {
		return err
	}
	if draft.Pending.empty() {
		return errUnchanged
	}
	if err := b.count(ctx, draft, added, retired); err != nil {
		return err
	}
	return b.db.mustReread(ctx, outdated)
}

// lookUp returns the live records that share an identity or all of their content with
// one of the batch. It removes what other writers have staged of them: those have
// been interrupted, or else will see that it is gone.
func (b *batch) lookUp(ctx context.Context, draft *manifest) (live []*record, err error) {
	var tags []int64
	var keys []string
	for _, doc := range b.docs {
		if keys = append(keys, doc.identity.String()); doc.URL == "" { // with a URL, the content decides the identity
			tags = append(tags, sumTag(doc.sum))
		}
	}
	for _, s := range b.staged {
		s.present = false
	}
	for r, err := range b.db.scrollAny(ctx, tags, keys) {
		if err != nil {
			return nil, err
		}
		switch own := b.staged[r.Sum]; {
		case r.live:
			live = append(live, r)
		case own != nil && own.Ref == r.Ref:
			own.present = true
		default:
			draft.remove(r)
		}
	}
	return live, nil
}

// enter stages the new versions that are not staged yet, and adds them all to the draft.
func (b *batch) enter(ctx context.Context, fresh []*version, draft *manifest) (added []*staged, err error) {
	var missing []*staged
	for _, version := range fresh {
		s := b.staged[version.doc.sum]
		if s == nil || !s.present || s.doc != version.doc {
			if s != nil { // its passages may have been written after another writer erased it
				draft.remove(&s.record)
			}
			s = newStaged(version.doc)
			b.staged[s.Sum], missing = s, append(missing, s)
		}
		if added = append(added, s); len(version.keys) > 1 || version.keys[0] != s.keys[0] {
			draft.Pending.Keys[s.Ref] = version.keys
		}
	}
	if err := b.db.stage(ctx, missing, b.model); err != nil {
		return nil, err
	}
	for _, s := range added {
		draft.add(&s.record)
		b.used[s.Ref] = true
		b.plan.receipt.Words += int64(s.Words)
		b.plan.receipt.TextBytes += int64(s.TextBytes)
	}
	if len(added) > 0 && b.model == nil {
		draft.Bare++
	} else if len(added) > 0 {
		draft.Model = index.ModelInfo{Name: b.model.Name(), ID: b.model.ID()}
	}
	return added, nil
}

// count enters in the draft a run for the documents that it adds and retires.
func (b *batch) count(ctx context.Context, draft *manifest, added []*staged, retired []*record) error {
	refs := slices.Clone(draft.Pending.Added)
	for _, r := range retired {
		refs = append(refs, r.Ref)
	}
	if !slices.Equal(refs, b.counted) || b.run.ID>>epochShift != draft.Epoch {
		if err := b.db.dropRuns(ctx, b.run); err != nil {
			return err
		}
		b.run, b.counted = sketch.Run{}, nil
		var counter sketch.Counter
		for _, s := range added {
			counter.Add(s.ids)
		}
		err := b.db.eachText(ctx, retired, func(_ *record, text string) { counter.Remove(sketch.WordIDs(words.Split(text).Keys)) })
		if err != nil {
			return err
		}
		if b.run, err = counter.Write(ctx, b.db.writePages, newRunID(draft.Epoch)); err != nil {
			return err
		}
		b.counted = refs
	}
	draft.count(b.run)
	b.runUsed = true
	return nil
}

// tidy deletes what was written for a plan that did not stand.
func (b *batch) tidy(ctx context.Context) error {
	unused := map[corpus.Ref]int{}
	for _, s := range b.staged {
		if !b.used[s.Ref] {
			unused[s.Ref] = s.Words
		}
	}
	if err := b.db.erase(ctx, unused); err != nil || b.runUsed {
		return err
	}
	return b.db.dropRuns(ctx, b.run)
}
