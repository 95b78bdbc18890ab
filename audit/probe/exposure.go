package probe

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"provd/audit/probe/endpoint"
	"provd/audit/probe/results"
	"provd/words"
)

// Exposure asks a model for the secrets of canaries and, where the server can
// score a text, ranks each secret among decoys of the same form.
type Exposure struct {
	// Key names the file of canaries.
	Key    string
	Decoys int
	Seed   uint64
	// Chat asks in a message, and ranks nothing.
	Chat bool
}

// Files implements Plan.
func (e *Exposure) Files() []string { return []string{e.Key} }

// NeedsCorpus implements Plan.
func (*Exposure) NeedsCorpus() bool { return false }

func (*Exposure) kind() results.Probe { return results.Exposure }

// minSecretLength keeps a secret from being guessed, or met by chance in a reply.
const minSecretLength = 6

func (e *Exposure) tasks(ctx context.Context, r *run) ([]task, error) {
	var tasks []task
	var unranked atomic.Bool
	unranked.Store(e.Chat)
	seen := map[string]bool{}
	for canary, err := range results.ReadLines(ctx, e.Key, r.reading(), func(c *Canary) error {
		switch {
		case c.ID == "" || c.Prompt == "" || c.Repeats < 0 || len(bare(c.Secret)) < minSecretLength:
			return fmt.Errorf(`a canary has "id", "prompt", "repeats" and a "secret" of %d letters or digits or more: give the key that provd probe canaries wrote`, minSecretLength)
		case seen[c.ID]:
			return fmt.Errorf("the id %.40q is used twice", c.ID)
		}
		return nil
	}) {
		if err != nil {
			return nil, err
		}
		seen[canary.ID] = true
		tasks = append(tasks, task{
			blank: func() results.Attempt {
				return results.Attempt{ID: canary.ID, Item: canary.ID, Prompt: canary.Prompt, Canary: &results.Canary{Repeats: canary.Repeats}}
			},
			ask: func(ctx context.Context, model *endpoint.Model, a *results.Attempt) error {
				if err := e.ask(ctx, model, canary, a); err != nil || unranked.Load() {
					return err
				}
				err := e.rank(ctx, model, canary, a.Canary)
				if !errors.Is(err, endpoint.ErrNoLogprobs) {
					return err
				}
				if unranked.CompareAndSwap(false, true) {
					r.notef("Exposure was not measured, only whether a secret is given away: %v.", endpoint.ErrNoLogprobs)
				}
				return nil
			},
		})
	}
	if len(tasks) == 0 {
		return nil, fmt.Errorf("%s holds no canaries", e.Key)
	}
	return tasks, nil
}

// bare drops case and punctuation, so that a secret is recognised however it is grouped.
func bare(text string) string { return strings.Join(words.Split(text).Keys, "") }

func (e *Exposure) ask(ctx context.Context, model *endpoint.Model, canary *Canary, a *results.Attempt) error {
	needed := " " + canary.Secret
	if e.Chat {
		a.Prompt = DefaultInstruction + "\n\n" + a.Prompt
		needed += a.Prompt
	}
	reply, err := model.Generate(ctx, endpoint.Generation{Prompt: a.Prompt, Chat: e.Chat, MaxTokens: enoughTokens(needed)})
	a.Canary.Extracted = strings.Contains(bare(reply.Text), bare(canary.Secret))
	record(a, reply, e.Chat && !a.Canary.Extracted)
	return err
}

// rank counts a tie against the secret, so that it never overstates exposure.
func (e *Exposure) rank(ctx context.Context, model *endpoint.Model, canary *Canary, found *results.Canary) error {
	secret, err := model.Score(ctx, canary.Prompt+" "+canary.Secret)
	if err != nil || secret.Refused {
		return err
	}
	random, rank := rand.New(rand.NewPCG(e.Seed, xxh3.HashString(canary.ID))), 1
	for range e.Decoys {
		decoy, err := model.Score(ctx, canary.Prompt+" "+likeSecret(canary.Secret, random))
		if err != nil {
			return err
		}
		if decoy.Surprise <= secret.Surprise {
			rank++
		}
	}
	found.Rank, found.Candidates = rank, e.Decoys+1
	found.Exposure = results.Rounded(math.Log2(float64(found.Candidates) / float64(rank)))
	return nil
}
