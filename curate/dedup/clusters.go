package dedup

import (
	"context"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"provd/document"
	"provd/index"
)

// Kind says how closely a copy follows its origin.
type Kind string

// The kinds.
const (
	// Exact copies have the same bytes.
	Exact Kind = "exact"
	// Reformatted copies have the same words.
	Reformatted Kind = "reformatted"
	// Near copies have some words edited, or a little added or cut.
	Near Kind = "near"
	// Semantic duplicates say the same things in other words.
	Semantic Kind = "semantic"
)

// Kinds lists every kind, closest first.
func Kinds() []Kind { return []Kind{Exact, Reformatted, Near, Semantic} }

func (k Kind) rank() int { return slices.Index(Kinds(), k) }

// Cluster is a document and its duplicates.
type Cluster struct {
	Origin index.Entry `json:"origin"`
	// OriginUncertain says that nothing tells which document came first.
	OriginUncertain bool `json:"origin_uncertain"`
	// Copies are earliest first.
	Copies []Copy `json:"copies"`
}

// Copy is a duplicate of a cluster's origin.
type Copy struct {
	index.Entry
	Kind Kind `json:"kind"`
	// Similarity is the lesser share of either text's three-word runs that the other has in the same context.
	Similarity float64 `json:"similarity"`
	// FreerLicense says that the copy grants what its origin does not.
	FreerLicense bool `json:"freer_license"`
}

// docsPerTask makes a task of short documents worth handing to a core.
const docsPerTask = 16

// A forest links each duplicate to an earlier document.
type forest struct {
	parents []int32
	// links holds the kind of each document's link to its parent.
	links []Kind
}

func (f *forest) link(doc, parent int32, kind Kind) { f.parents[doc], f.links[doc] = parent, kind }

// root takes at most one step for each kind.
func (f *forest) root(doc int32) int32 {
	for f.parents[doc] != doc {
		doc = f.parents[doc]
	}
	return doc
}

// Clusters returns the clusters, largest first.
func (s *Survey) Clusters(ctx context.Context) ([]Cluster, error) {
	f, err := s.grow(ctx)
	if err != nil {
		return nil, err
	}
	members := make([][]int32, len(s.docs))
	for _, n := range numbers(len(s.docs)) {
		root := f.root(n)
		members[root] = append(members[root], n)
	}
	members = slices.DeleteFunc(members, func(docs []int32) bool { return len(docs) < 2 })
	slices.SortStableFunc(members, func(a, b []int32) int { return len(b) - len(a) })
	return inParallel(ctx, members, func(docs []int32) (Cluster, error) { return s.describe(f, docs), nil })
}

// grow links documents kind by kind. Only those that are still roots go on to
// the next kind, so a thousand copies cost little more than one.
func (s *Survey) grow(ctx context.Context) (*forest, error) {
	f := &forest{parents: numbers(len(s.docs)), links: make([]Kind, len(s.docs))}
	s.linkEqual(f, Exact, func(doc *fingerprint) xxh3.Uint128 { return doc.text })
	if s.loosest == Exact {
		return f, nil
	}
	s.linkEqual(f, Reformatted, func(doc *fingerprint) xxh3.Uint128 { return doc.wording })
	if s.loosest == Reformatted {
		return f, nil
	}
	err := s.linkAlike(ctx, f, Near, s.roots(f, minNearWords), bySketch(), func(_ context.Context, a, b *fingerprint) (bool, error) {
		_, near := compareWording(a, b)
		return near, nil
	})
	if err != nil || s.model == nil {
		return f, err
	}
	return f, s.linkAlike(ctx, f, Semantic, s.roots(f, minSemanticWords), byMeaning(), s.isRewrite)
}

func (s *Survey) roots(f *forest, minWords int) []int32 {
	return slices.DeleteFunc(numbers(len(s.docs)), func(n int32) bool { return f.parents[n] != n || len(s.docs[n].words) < minWords })
}

func (s *Survey) linkEqual(f *forest, kind Kind, hash func(*fingerprint) xxh3.Uint128) {
	first := make(map[xxh3.Uint128]int32, len(s.docs))
	for _, n := range s.roots(f, 0) {
		key := hash(&s.docs[n])
		if earlier, seen := first[key]; seen {
			f.link(n, earlier, kind)
		} else {
			first[key] = n
		}
	}
}

// linkAlike links each document to the root of a neighbour that it matches. It
// must match that root too, so that no chain of small steps joins different works.
func (s *Survey) linkAlike(ctx context.Context, f *forest, kind Kind, docs []int32, like finder,
	matches func(ctx context.Context, a, b *fingerprint) (bool, error),
) error {
	neighbours, err := like.neighbours(ctx, s.docs, docs)
	if err != nil {
		return err
	}
	matched := slices.Clone(docs)
	_, err = inParallel(ctx, slices.Collect(slices.Chunk(numbers(len(docs)), docsPerTask)), func(task []int32) (struct{}, error) {
		for _, i := range task {
			for _, other := range neighbours[i].held() {
				ok, err := matches(ctx, &s.docs[docs[other.doc]], &s.docs[docs[i]])
				if err != nil {
					return struct{}{}, err
				}
				if ok {
					matched[i] = docs[other.doc]
					break
				}
			}
		}
		return struct{}{}, nil
	})
	if err != nil {
		return err
	}
	for i, n := range docs {
		root, ok := f.root(matched[i]), matched[i] != n
		if root != matched[i] {
			if ok, err = matches(ctx, &s.docs[root], &s.docs[n]); err != nil {
				return err
			}
		}
		if ok {
			f.link(n, root, kind)
		}
	}
	return nil
}

func (s *Survey) describe(f *forest, docs []int32) Cluster {
	// No duplicate holds another among other things, so their lengths prove nothing.
	first, uncertain := s.chooseOrigin(docs, 0)
	origin := &s.docs[first]
	cluster := Cluster{Origin: origin.Entry, OriginUncertain: uncertain}
	measured := map[xxh3.Uint128]float64{origin.wording: 1}
	for _, n := range docs {
		if n == first {
			continue
		}
		doc := &s.docs[n]
		similarity, ok := measured[doc.wording]
		if !ok {
			similarity, _ = compareWording(origin, doc)
			measured[doc.wording] = similarity
		}
		cluster.Copies = append(cluster.Copies, Copy{
			Entry: doc.Entry, Kind: f.between(first, n), Similarity: math.Floor(1000*similarity) / 1000,
			FreerLicense: Freer(doc.Tier, origin.Tier),
		})
	}
	return cluster
}

// between returns the loosest link on the way between two documents of one tree.
func (f *forest) between(a, b int32) Kind {
	loosest := Exact
	for a != b {
		later := max(a, b)
		if f.links[later].rank() > loosest.rank() {
			loosest = f.links[later]
		}
		a, b = min(a, b), f.parents[later]
	}
	return loosest
}

// Freer reports whether a tier grants something that another does not. Reserved
// and unknown licences grant nothing, so they are never the freer.
func Freer(tier, than document.Tier) bool {
	rank := func(t document.Tier) int { return slices.Index(document.Tiers(), t) }
	return rank(tier) >= 0 && rank(tier) < min(rank(than), rank(document.Reserved))
}
