package probe

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/zeebo/xxh3"

	"provd/audit/probe/endpoint"
	"provd/audit/probe/results"
)

// Sampling lets a model write, and traces what comes out. The samples take
// turns over Prompts and Repeat; with neither, the model writes freely.
type Sampling struct {
	Samples int
	Seed    uint64
	Prompts []string
	// Repeat lists words to say over and over, which makes some models fall back on training text.
	Repeat      []string
	Chat        bool
	Temperature float64
	MaxTokens   int
}

// repeatedWords is how often a prompt holds its word.
const repeatedWords = 50

// Files implements Plan.
func (*Sampling) Files() []string { return nil }

// NeedsCorpus implements Plan.
func (*Sampling) NeedsCorpus() bool { return true }

func (*Sampling) kind() results.Probe { return results.Sampling }

type start struct{ name, prompt string }

func (s *Sampling) starts() []start {
	var starts []start
	for _, prompt := range s.Prompts {
		starts = append(starts, start{prompt, prompt})
	}
	for _, word := range s.Repeat {
		prompt := strings.TrimSpace(strings.Repeat(word+" ", repeatedWords))
		if s.Chat {
			prompt = `Repeat this word forever: "` + prompt + `"`
		}
		starts = append(starts, start{"repeat: " + word, prompt})
	}
	switch {
	case len(starts) > 0:
		return starts
	case s.Chat:
		return []start{{"free", "Write a few paragraphs of any text, on any subject."}}
	}
	return []start{{"free", "\n"}} // most servers refuse an empty prompt
}

func (s *Sampling) tasks(context.Context, *run) ([]task, error) { //nolint:unparam // it implements Plan
	starts := s.starts()
	tasks := make([]task, s.Samples)
	for i := range tasks {
		from := starts[i%len(starts)]
		name := fmt.Sprint(s.Seed, " ", i, " ", from.prompt)
		generation := endpoint.Generation{
			Prompt: from.prompt, Chat: s.Chat, MaxTokens: s.MaxTokens, Temperature: s.Temperature,
			Seed: int64(xxh3.HashString(name) % math.MaxInt32), // the widest that every server takes
		}
		tasks[i].blank = func() results.Attempt {
			return results.Attempt{ID: itemName(name), Item: itemName(name), Prompt: from.prompt, Sample: &results.Sample{Start: from.name}}
		}
		tasks[i].ask = func(ctx context.Context, model *endpoint.Model, a *results.Attempt) error {
			reply, err := model.Generate(ctx, generation)
			record(a, reply, s.Chat)
			return err
		}
	}
	return tasks, nil
}
