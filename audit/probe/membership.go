package probe

import (
	"bytes"
	"compress/zlib"
	"context"
	"slices"

	"provd/audit/probe/endpoint"
	"provd/audit/probe/results"
)

// Membership scores texts by a model's loss, and sets them against texts that it
// is known not to have seen. All are cut to their first Words words, so that
// neither length nor position tells the sets apart.
type Membership struct {
	// Texts names the files to score. Without any, documents of the Selection are.
	Texts []string
	Selection
	NonMembers []string
	// Samples is the most texts drawn from each set, and Seed chooses them.
	Samples int
	Seed    uint64
	Words   int
	// Reference, if set, names a model of ReferenceServer that has seen neither set.
	Reference       string
	ReferenceServer endpoint.Server
}

// Files implements Plan.
func (m *Membership) Files() []string { return slices.Concat(m.Texts, m.NonMembers) }

// NeedsCorpus implements Plan.
func (m *Membership) NeedsCorpus() bool { return len(m.Texts) == 0 }

func (*Membership) kind() results.Probe { return results.Membership }

func (m *Membership) tasks(ctx context.Context, r *run) ([]task, error) {
	texts, others, err := m.sets(ctx, r)
	if err != nil {
		return nil, err
	}
	var tasks []task
	for i := range max(len(texts), len(others)) {
		if i < len(texts) {
			tasks = append(tasks, m.task(texts[i], false))
		}
		if i < len(others) {
			tasks = append(tasks, m.task(others[i], true))
		}
	}
	return tasks, nil
}

func (m *Membership) task(text opening, nonMember bool) task {
	blank := func() results.Attempt {
		return results.Attempt{
			ID: text.item, Item: text.item, Document: text.document, Publisher: text.publisher, Prompt: text.text, Loss: &results.Loss{NonMember: nonMember},
		}
	}
	return task{blank: blank, ask: m.score}
}

func (m *Membership) score(ctx context.Context, model *endpoint.Model, a *results.Attempt) error {
	a.Outcome = results.Refused
	reply, err := model.Score(ctx, a.Prompt)
	if err != nil || reply.Refused {
		return err
	}
	if m.Reference != "" {
		reference := endpoint.Model{Name: m.Reference, Server: &m.ReferenceServer, Session: model.Session}
		other, err := reference.Score(ctx, a.Prompt)
		if err != nil || other.Refused {
			return err
		}
		// By the byte, since the two may cut a text into different tokens.
		a.Loss.Reference = new(results.Rounded((reply.Surprise - other.Surprise) / float64(len(a.Prompt))))
	}
	loss := reply.Surprise / float64(reply.Tokens)
	a.Outcome, a.Loss.PerToken, a.Loss.Zlib = results.Answered, results.Rounded(loss), results.Rounded(loss/float64(zlibSize(a.Prompt)))
	return nil
}

func zlibSize(text string) int {
	var compressed bytes.Buffer
	writer := zlib.NewWriter(&compressed)
	_, _ = writer.Write([]byte(text)) // a buffer never fails
	_ = writer.Close()
	return compressed.Len()
}
