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
	query, set, doc  string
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
				Example: confidence.Example{Figures: h.Figures, Right: right}, query: q.ID, set: q.Set, doc: l.docs[n].ID,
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
	nearest := map[string]string{}
	for _, e := range slices.Backward(g.examples) {
		nearest[e.query], nearest[e.query+" clipped"] = e.doc, e.doc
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
	if err := g.gather(ctx, sample(queries, random), in(books)); err != nil {
		return err
	}
	few := sample(slices.Concat(queries, sample(shorten(queries, random), random), sample(trim(queries, random), random), clips), random)
	return g.gather(ctx, few, func(q *query, use func(*library) error) error {
		ids := q.Sources
		if len(ids) == 0 {
			ids = []string{nearest[q.ID]}
		}
		tiny, err := newLibrary(all.few(ids, len(q.Text)), all.model)
		if err != nil {
			return err
		}
		defer tiny.close()
		return use(tiny)
	})
}

// few returns the named documents, made up to three with short ones that the seed picks.
func (l *library) few(ids []string, seed int) (docs []document.Document) {
	const shortBytes = 20_000
	for _, id := range ids {
		docs = append(docs, l.docs[l.byID[id]])
	}
	random := rand.New(rand.NewPCG(2, uint64(seed)))
	for tries := 0; len(docs) < tinyDocs && tries < len(l.docs); tries++ {
		if doc := l.docs[random.IntN(len(l.docs))]; len(doc.Text) < shortBytes && !slices.Contains(ids, doc.ID) {
			docs = append(docs, doc)
		}
	}
	return docs
}

func sample(queries []query, random *rand.Rand) []query {
	return slices.DeleteFunc(slices.Clone(queries), func(query) bool { return random.IntN(2) > 0 })
}

// bind joins the short documents, shuffled, into books. Without these the models
// would learn that a rewrite's source is short, and miss one in a long work.
func (l *library) bind(random *rand.Rand) (*library, error) {
	const shortBytes, bookBytes = 10_000, 60_000
	var docs []document.Document
	byID, book := map[string]int{}, -1
	for _, i := range random.Perm(len(l.docs)) {
		doc := l.docs[i]
		if len(doc.Text) < shortBytes && book >= 0 && len(docs[book].Text) < bookBytes {
			docs[book].Text += "\n\n" + doc.Text
			byID[doc.ID] = book
			continue
		}
		if len(doc.Text) < shortBytes {
			book = len(docs)
		}
		byID[doc.ID], docs = len(docs), append(docs, doc)
	}
	books, err := newLibrary(docs, l.model)
	if err == nil {
		books.byID = byID
	}
	return books, err
}

// fit fits all models, leaving out one data set's rewrite examples and some figures.
func (g *gatherer) fit(withoutSet string, without ...confidence.Figure) *confidence.Models {
	var copies, semantic, lexical []confidence.Example
	for _, e := range g.examples {
		switch {
		case e.copy:
			copies = append(copies, e.Example)
		case e.set == withoutSet:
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
	leaders := g.leaders(withoutSet)
	return &confidence.Models{
		Copy:           confidence.Fit(copies, confidence.CopyFigures()),
		Rewrite:        confidence.Fit(semantic, except(without...)).Calibrated(leaders),
		LexicalRewrite: confidence.Fit(lexical, except(append(without, confidence.Synonymy)...)).Calibrated(leaders),
	}
}

// leaders returns, for each query as given, the hypothesis that the whole of it rewrites
// its strongest candidate. The variations are harder than real texts, so they would set the odds too low.
func (g *gatherer) leaders(withoutSet string) (leaders []confidence.Example) {
	var last string
	for _, e := range g.examples[:g.primary] {
		if !e.copy && e.query != last && e.set != withoutSet {
			leaders, last = append(leaders, e.Example), e.query
		}
	}
	return leaders
}
