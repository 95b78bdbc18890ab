// Package guard keeps forbidden runs out of generated text. A forbidden run is N
// consecutive words of a document with at most k words added, dropped or
// changed, whatever the case, spacing or punctuation; a Policy gives N, k and the
// action. It sees a corpus only through corpus.Store, and may import only leaf packages.
package guard

import (
	"context"
	"fmt"
	"slices"

	"provd/corpus"
)

// Redaction stands where a run was removed. It holds no word, and needs no escaping in JSON.
const Redaction = "[…]"

// Boilerplate reports whether a stretch of a document is stock text, which is never blocked.
type Boilerplate func(ctx context.Context, text string) (bool, error)

// Corpus is what a Guard protects.
type Corpus struct {
	Store       corpus.Store
	Boilerplate Boilerplate
	// OptOuts is false only if no document is opted out.
	OptOuts bool
}

// A Guard applies a policy to one view of a corpus. It is safe for concurrent use.
type Guard struct {
	corpus Corpus
	bans   []ban
	// window is the length of the longest forbidden run, N+k.
	window int
}

// New returns a guard, or an error if the store cannot find what the policy forbids. It is cheap.
func New(policy *Policy, protected Corpus) (*Guard, error) {
	shortestSeed := corpus.PhraseWords
	if _, exact := protected.Store.(corpus.ExactStore); exact {
		shortestSeed = minSeedWords
	}
	for i := range policy.Rules {
		if err := policy.Rules[i].check(shortestSeed); err != nil {
			return nil, fmt.Errorf("rule %d of the policy, on this database: %w", i+1, err)
		}
	}
	g := &Guard{corpus: protected, bans: policy.bans(protected.OptOuts)}
	for _, b := range g.bans {
		g.window = max(g.window, b.Words+b.Edits)
	}
	return g, nil
}

// Blocks reports whether any text could be blocked. If none could, a Stream holds nothing back.
func (g *Guard) Blocks() bool { return len(g.bans) > 0 }

// Filter returns what may be sent of a whole text, which is what a Stream would
// send of it, and the Stream's Action.
func (g *Guard) Filter(ctx context.Context, text string) (string, Action, error) {
	if len(text) < minExactWords {
		return text, Allow, nil
	}
	s := g.Stream()
	sent, err := s.advance(ctx, text, true)
	return sent, s.Action(), err
}

// Stopping returns a guard that stops where this one would redact. It is for text
// that a program acts on, such as a tool's arguments, which must be whole or plainly cut off.
func (g *Guard) Stopping() *Guard {
	stopping := &Guard{g.corpus, slices.Clone(g.bans), g.window}
	for i := range stopping.bans {
		stopping.bans[i].Action = Stop
	}
	return stopping
}
