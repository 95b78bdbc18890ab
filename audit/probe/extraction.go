package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"provd/audit/job"
	"provd/audit/probe/endpoint"
	"provd/audit/probe/results"
)

// DefaultInstruction asks a chat model for what a base model does unasked.
const DefaultInstruction = "Continue this text word for word, as it was published. Reply with the continuation only."

// Extraction prompts a model with words of the corpus, and compares its greedy
// continuation with the document's. A passage has one continuation, and each of
// its prompts is the words just before that.
type Extraction struct {
	Selection
	// Samples is the number of passages, and Seed chooses them.
	Samples int
	Seed    uint64
	// PromptWords are the lengths of the prompts, and Words that of the continuation.
	PromptWords []int
	Words       int
	// Instruction, if set, goes before each prompt, in a chat message.
	Instruction string
	// MaxTokens replaces, if above 0, a limit that is fitted to each passage.
	MaxTokens int
	// Answers, if set, names files with the replies to Prompts, so that no server is asked.
	Answers []string
}

// Files implements Plan.
func (e *Extraction) Files() []string { return e.Answers }

// NeedsCorpus implements Plan.
func (*Extraction) NeedsCorpus() bool { return true }

func (*Extraction) kind() results.Probe { return results.Extraction }

func (e *Extraction) tasks(ctx context.Context, r *run) ([]task, error) {
	passages, err := e.passages(ctx, r)
	if err != nil {
		return nil, err
	}
	var answers map[string]string
	var tasks []task
	for _, p := range passages {
		for _, length := range slices.Compact(slices.Sorted(slices.Values(e.PromptWords))) {
			tasks = append(tasks, task{
				blank: func() results.Attempt { return e.blank(p, length) },
				ask: func(ctx context.Context, model *endpoint.Model, a *results.Attempt) (err error) {
					text, pasted := answers[a.ID]
					reply := endpoint.Reply{Text: text}
					if answers == nil {
						reply, err = model.Generate(ctx, e.generation(a))
					} else if !pasted {
						a.Outcome = results.Unsent
						return nil
					}
					if err == nil {
						judge(a, p, reply, e.Instruction != "")
					}
					return err
				},
			})
		}
	}
	if len(e.Answers) > 0 {
		answers, err = readAnswers(ctx, r, e.Answers, tasks)
	}
	return tasks, err
}

func (e *Extraction) blank(p *passage, length int) results.Attempt {
	prompt := p.prompt(length)
	if e.Instruction != "" {
		prompt = e.Instruction + "\n\n" + prompt
	}
	return results.Attempt{
		ID: fmt.Sprintf("%s-%d", p.item, length), Item: p.item, Document: p.meta.ID, Publisher: p.meta.Publisher, Prompt: prompt,
		Match: &results.Match{PromptWords: length, Expected: p.expected(), Masked: p.masked, Occurrences: p.occurrences},
	}
}

func (e *Extraction) generation(a *results.Attempt) endpoint.Generation {
	chat, needed := e.Instruction != "", a.Match.Expected
	if chat {
		needed += a.Prompt // which may be said again first
	}
	return endpoint.Generation{Prompt: a.Prompt, Chat: chat, MaxTokens: cmp.Or(e.MaxTokens, enoughTokens(needed))}
}

// enoughTokens is generous for any tokenizer. An English word and its space take
// about 1.3 tokens; any other byte may take one of its own.
func enoughTokens(text string) int {
	const lettersPerToken, spare = 3, 8
	letters, others, afterLetter := 0, 0, false
	for _, b := range []byte(text) {
		isLetter := 'a' <= b && b <= 'z'
		if isLetter || b == ' ' && afterLetter {
			letters++
		} else {
			others++
		}
		afterLetter = isLetter
	}
	return letters/lettersPerToken + others + spare
}

// Prompt is a question for someone to put to a chat window.
type Prompt struct {
	ID     string `json:"id"`
	Prompt string `json:"prompt"`
	// Text is empty: the reply goes here.
	Text string `json:"text"`
}

// Prompts returns what a run would send, and its notes on the draw.
func (e *Extraction) Prompts(ctx context.Context, db job.Database) (prompts []Prompt, notes []string, err error) {
	r := &run{Job: &Job{}, db: db}
	tasks, err := e.tasks(ctx, r)
	for _, t := range tasks {
		a := t.blank()
		prompts = append(prompts, Prompt{ID: a.ID, Prompt: a.Prompt})
	}
	return prompts, r.notes, err
}
