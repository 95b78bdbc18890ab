package endpoint

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	completionRoute = "completions"
	chatRoute       = "chat/completions"
	// maxReplyBytes is many times the longest output with its log-probabilities.
	maxReplyBytes = 32 << 20
)

// Model is one model of a server. Its methods return ErrBudget or a *RequestError
// for what concerns one request; after any other error there is no use in going on.
type Model struct {
	Name    string
	Server  *Server
	Session *Session
}

// Generation asks for text.
type Generation struct {
	Prompt string
	// Chat sends the prompt as a user's message, not as a text to go on with.
	Chat      bool
	MaxTokens int
	// Temperature 0 decodes greedily. Above it, Seed tells samples apart.
	Temperature float64
	Seed        int64
}

// Reply is what a model made of a request.
type Reply struct {
	Text string `json:"text,omitempty"`
	// Refused says that the server itself marked a refusal or a filter.
	Refused bool `json:"refused,omitempty"`
	// CutShort says that MaxTokens ended the text.
	CutShort bool `json:"cut_short,omitempty"`
	// Surprise is the negative log-probability, in nats, of the Tokens of a scored text.
	Surprise float64 `json:"surprise,omitempty"`
	Tokens   int     `json:"tokens,omitempty"`
}

// Generate returns a model's output.
func (m *Model) Generate(ctx context.Context, g Generation) (Reply, error) {
	route, fields := completionRoute, map[string]any{"max_tokens": g.MaxTokens, "temperature": g.Temperature}
	if g.Chat {
		route, fields["messages"] = chatRoute, []map[string]string{{"role": "user", "content": g.Prompt}}
	} else {
		fields["prompt"] = g.Prompt
	}
	if g.Temperature > 0 {
		fields["seed"] = g.Seed
	}
	return m.ask(ctx, route, fields, g.Seed, (*completion).generated)
}

// Score returns how surprising a text is to the model, or ErrNoLogprobs.
func (m *Model) Score(ctx context.Context, text string) (Reply, error) {
	// Some servers take a limit of 0 tokens for no limit, and some refuse it.
	fields := map[string]any{"prompt": text, "max_tokens": 1, "temperature": 0, "echo": true, "logprobs": 1}
	reply, err := m.ask(ctx, completionRoute, fields, 0, (*completion).scored)
	if failure, ok := errors.AsType[*RequestError](err); ok && failure.rejectsScoring() {
		err = fmt.Errorf("%w (%s)", ErrNoLogprobs, failure.Message)
	}
	return reply, err
}

// ask sends a request, unless the journal has its reply. Sample tells apart
// requests that are the same because Params removed their seed.
func (m *Model) ask(ctx context.Context, route string, fields map[string]any, sample int64, read func(*completion) (Reply, error)) (Reply, error) {
	fields["model"] = m.Name
	maps.Copy(fields, m.Server.Params)
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	body, err := json.Marshal(fields)
	if err != nil {
		return Reply{}, err
	}
	address := m.Server.base.JoinPath(route).String()
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %s", address, sample, body))
	key := hex.EncodeToString(sum[:])
	if reply, found := m.Session.journal.find(key); found {
		m.Session.resumed.Add(1)
		return reply, nil
	}
	status, answer, err := m.post(ctx, address, body)
	var reply Reply
	if err == nil {
		reply, err = m.Server.read(status, answer, read)
	}
	if err != nil {
		return Reply{}, fmt.Errorf("%s/%s: %w", m.Server, route, err)
	}
	return reply, m.Session.journal.add(key, reply)
}

func (m *Model) post(ctx context.Context, address string, body []byte) (status int, answer []byte, err error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, address, body)
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key := strings.TrimSpace(m.Server.Key); key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := m.Session.http.Do(request)
	if response != nil {
		defer response.Body.Close()
	}
	if err == nil {
		if answer, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes)); err == nil {
			return response.StatusCode, answer, nil
		}
	}
	if ctx.Err() != nil {
		return 0, nil, ctx.Err()
	}
	if errors.Is(err, ErrBudget) {
		return 0, nil, ErrBudget
	}
	if located, ok := errors.AsType[*url.Error](err); ok {
		err = located.Err // without the URL's query
	}
	return 0, nil, &RequestError{Message: err.Error()}
}
