package main

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"provd/attribution"
	"provd/attribution/confidence"
	"provd/corpus"
	"provd/document"
	"provd/index/segment"
	"provd/parallel"
)

const tinyDocs = 3

// example is a labelled hypothesis.
type example struct {
	confidence.Example
	query, set, fold string
	doc              int
	copy, embeddings bool
}

// gatherer collects the hypotheses that attribution weighs under the current models.
type gatherer struct {
	models   *confidence.Models
	examples []example
	// primary counts the first examples, which come from the queries and the corpus as given.
	primary int
}

// gather traces each query, in the library that within gives for it. In a tiny
// one the model also stands in for word counts, so there it is traced without the model too.
func (g *gatherer) gather(ctx context.Context, queries []query, within func(*query, func(*library) error) error) error {
	for examples, err := range parallel.InOrder(ctx, parallel.Each(queries), (*query).size,
		func(ctx context.Context, q *query) (examples []example, err error) {
			err = within(q, func(l *library) error {
				for _, embeddings := range []bool{true, false} {
					if !embeddings && len(l.docs) > tinyDocs {
						break
					}
					found, err := g.observe(ctx, l, q, embeddings)
					if err != nil {
						return err
					}
					examples = append(examples, found...)
				}
				return nil
			})
			return examples, err
		}) {
		if err != nil {
			return err
		}
		g.examples = append(g.examples, examples...)
	}
	return nil
}

func (g *gatherer) observe(ctx context.Context, l *library, q *query, embeddings bool) (examples []example, err error) {
	var mu sync.Mutex
	var hypotheses []attribution.Hypothesis
	method := attribution.Method{Signals: corpus.AllSignals, Models: g.models, Observe: func(h attribution.Hypothesis) {
		mu.Lock()
		defer mu.Unlock()
		hypotheses = append(hypotheses, h)
	}}
	_, err = l.attribute(ctx, q, method, embeddings)
	slices.SortStableFunc(hypotheses, func(a, b attribution.Hypothesis) int { return cmp.Compare(a.Window, b.Window) })
	for _, h := range hypotheses {
		_, n := segment.Unref(h.Doc)
		if right, useful := q.label(h, slices.ContainsFunc(q.Sources, func(id string) bool { return l.byID[id] == n })); useful {
			examples = append(examples, example{
				Example: confidence.Example{Figures: h.Figures, Right: right}, query: q.ID, set: q.Set, fold: q.fold, doc: n,
				copy: h.Copy, embeddings: h.Embeddings,
			})
		}
	}
	return examples, err
}

// gatherAll gathers in the settings that the models must hold for: each given
// corpus, rewrites inside longer texts, short texts, sources inside books, and corpora of three documents.
func (g *gatherer) gatherAll(ctx context.Context, libraries []*library, queries []query) error {
	random := rand.New(rand.NewPCG(1, 1))
	in := func(l *library) func(*query, func(*library) error) error {
		return func(_ *query, use func(*library) error) error { return use(l) }
	}
	all := libraries[0]
	queries = all.answerable(queries)
	if err := g.gather(ctx, queries, in(all)); err != nil {
		return err
	}
	g.primary = len(g.examples)
	// In a tiny corpus, a text with no source gets the document that is most like it.
	nearest := map[string]document.Document{}
	for _, e := range slices.Backward(g.examples) {
		nearest[e.query], nearest[e.query+" clipped"] = all.docs[e.doc], all.docs[e.doc]
	}
	for _, l := range libraries[1:] {
		if err := g.gather(ctx, l.answerable(queries), in(l)); err != nil {
			return err
		}
	}
	clips := clip(queries, random)
	if err := g.gather(ctx, slices.Concat(surround(queries, random), shorten(queries, random), trim(queries, random), clips), in(all)); err != nil {
		return err
	}
	books, err := all.bind(random)
	if err != nil {
		return err
	}
	defer books.close()
	if err := g.gather(ctx, sample(books.answerable(queries), random), in(books)); err != nil {
		return err
	}
	few := sample(slices.Concat(queries, shorten(queries, random), surround(queries, random), sample(trim(queries, random), random), clips), random)
	return g.gather(ctx, few, func(q *query, use func(*library) error) error {
		from := all
		if q.size()%3 == 0 && len(books.answerable([]query{*q})) > 0 {
			from = books
		}
		tiny, err := from.few(q, nearest[q.ID])
		if err != nil {
			return err
		}
		defer tiny.close()
		return use(tiny)
	})
}

// fit fits all models, leaving out some figures, and one fold or one data set's rewrite examples.
func (g *gatherer) fit(leftOut string, without ...confidence.Figure) *confidence.Models {
	var copies, semantic, lexical []confidence.Example
	for _, e := range g.examples {
		switch {
		case e.fold == leftOut:
		case e.copy:
			copies = append(copies, e.Example)
		case e.set == leftOut:
		case e.embeddings:
			semantic = append(semantic, e.Example)
			fallthrough
		default:
			lexical = append(lexical, e.Example)
		}
	}
	except := func(without ...confidence.Figure) []confidence.Figure {
		return slices.DeleteFunc(confidence.RewriteFigures(), func(f confidence.Figure) bool { return slices.Contains(without, f) })
	}
	asGiven := g.asGiven(leftOut)
	return &confidence.Models{
		Copy:           confidence.Fit(copies, confidence.CopyFigures()),
		Rewrite:        confidence.Fit(semantic, except(without...)).Calibrated(asGiven),
		LexicalRewrite: confidence.Fit(lexical, except(slices.Concat(without, confidence.MeaningFigures())...)).Calibrated(asGiven),
	}
}

// asGiven groups by query the rewrite hypotheses for the queries and corpus as
// given. The variations mix right and wrong in other proportions than real texts do.
func (g *gatherer) asGiven(leftOut string) (groups [][]confidence.Example) {
	var last string
	for _, e := range g.examples[:g.primary] {
		if e.copy || e.set == leftOut || e.fold == leftOut {
			continue
		}
		if e.query != last || groups == nil {
			groups, last = append(groups, nil), e.query
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], e.Example)
	}
	return groups
}
