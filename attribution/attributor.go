package attribution

import (
	"context"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"provd/attribution/confidence"
	"provd/corpus"
	"provd/embedding"
	"provd/words"
)

// Attributor traces texts to one corpus. It is safe for concurrent use.
type Attributor struct {
	store   corpus.Store
	summary corpus.Summary
	// model is nil where similarity of meaning is not part of the evidence.
	model  *embedding.Model
	method Method
}

// Method is how an Attributor decides. Only fitting and measuring need to change it.
type Method struct {
	Signals corpus.Signal
	Models  *confidence.Models
	// Observe, if set, is told of every hypothesis that is weighed, possibly from several goroutines.
	Observe func(Hypothesis)
}

// Hypothesis is one possible claim, as the confidence models see it.
type Hypothesis struct {
	Doc corpus.Ref
	// Copy says that it is for the copy model, not the rewrite models.
	Copy bool
	// Embeddings says that similarity of meaning was at hand.
	Embeddings bool
	// Window is the first word of the window that it arose in. A window's hypotheses come in order.
	Window int
	// Start and End are the bytes of the text that it covers.
	Start, End int
	Figures    confidence.Figures
}

// New returns an Attributor. It is cheap, and the model may be nil.
func New(store corpus.Store, model *embedding.Model) *Attributor {
	a := &Attributor{store: store, summary: store.Summary(), method: Method{Signals: corpus.AllSignals, Models: confidence.Fitted()}}
	if a.summary.Embeddings {
		a.model = model
	}
	return a
}

// With returns an Attributor that decides by another method.
func (a *Attributor) With(method Method) *Attributor {
	changed := *a
	changed.method = method
	return &changed
}

// Attribute traces one text. The same corpus and request always give the same result.
func (a *Attributor) Attribute(ctx context.Context, request Request) (Result, error) {
	if len(request.Text) > MaxTextBytes || len(request.Prompt) > MaxTextBytes {
		return Result{}, ErrTooLong
	}
	if strings.TrimSpace(request.Text) == "" {
		return Result{}, ErrEmptyText
	}
	if request.MinConfidence <= 0 {
		request.MinConfidence = DefaultMinConfidence
	}
	text := words.Split(request.Text)
	text.Unmask()
	t := &trace{Attributor: a, request: request, text: text, prompt: readPrompt(request.Prompt), cuts: cutWindows(text)}
	t.listing = readListing(text, request.Prompt)
	findings, err := t.examine(ctx)
	if err != nil {
		return Result{}, err
	}
	return t.credit(ctx, findings)
}

// trace is one request under way.
type trace struct {
	*Attributor
	request Request
	text    *words.Text
	prompt  *prompt
	cuts    []stretch
	listing listing
}

// examine judges each window, on all cores if there are several.
func (t *trace) examine(ctx context.Context) ([]findings, error) {
	all := make([]findings, len(t.cuts))
	judge := func(i int) (err error) {
		w, err := t.openWindow(ctx, t.cuts[i])
		if err == nil {
			all[i], err = w.judge(ctx)
		}
		return err
	}
	if len(all) == 1 {
		return all, judge(0)
	}
	var group *errgroup.Group
	group, ctx = errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range all {
		group.Go(func() error { return judge(i) })
	}
	return all, group.Wait()
}
