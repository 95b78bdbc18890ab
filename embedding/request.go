package embedding

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"
)

const (
	requestTimeout = 2 * time.Minute
	// A failed request is repeated after a pause that doubles from firstPause, for
	// about 13 seconds in all, or after as long as the server asks, up to maxPause.
	attempts   = 8
	firstPause = 100 * time.Millisecond
	maxPause   = time.Minute
	// refusedAttempts is for a port on which nothing listens.
	refusedAttempts = 4
	// maxReplyBytes is many times a full reply from the widest model.
	maxReplyBytes = 64 << 20
	// minTextBytes is too short for any model to refuse it for its length.
	minTextBytes = 128
)

// refusal is a reply other than success.
type refusal struct {
	status     int
	body       string
	retryAfter time.Duration
}

func (r *refusal) Error() string {
	message := fmt.Sprintf("%d %s: %q", r.status, http.StatusText(r.status), r.body)
	if r.status == http.StatusUnauthorized || r.status == http.StatusForbidden {
		message += ": check " + KeyVariable
	}
	return message
}

func (r *refusal) passing() bool {
	return r.status >= http.StatusInternalServerError || r.status == http.StatusTooManyRequests || r.status == http.StatusRequestTimeout
}

func (r *refusal) mayBeSize() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusRequestEntityTooLarge || r.status == http.StatusUnprocessableEntity
}

// ask returns the server's own vectors. Servers do not tell their limits, so a
// request that is refused is halved: first its texts in number, then its one text.
func (s *Server) ask(ctx context.Context, texts []string) ([][]float32, error) {
	body, err := s.persist(ctx, texts)
	if refused, ok := errors.AsType[*refusal](err); ok && refused.mayBeSize() {
		if half := len(texts) / 2; half > 0 {
			first, err := s.ask(ctx, texts[:half])
			if err != nil {
				return nil, err
			}
			second, err := s.ask(ctx, texts[half:])
			return append(first, second...), err
		}
		if len(texts[0]) > minTextBytes {
			return s.ask(ctx, []string{cutText(texts[0], len(texts[0])/2)})
		}
	}
	if err != nil {
		return nil, s.errorf("%w", err)
	}
	var reply struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return nil, s.errorf("the reply is not that of /v1/embeddings: %w", err)
	}
	vectors := make([][]float32, len(texts))
	for _, item := range reply.Data {
		if item.Index >= 0 && item.Index < len(texts) {
			vectors[item.Index] = item.Embedding
		}
	}
	if slices.ContainsFunc(vectors, func(vector []float32) bool { return len(vector) == 0 }) {
		return nil, s.errorf("the reply does not have a vector for each of %d texts", len(texts))
	}
	return vectors, nil
}

// persist repeats a request while its failure may pass.
func (s *Server) persist(ctx context.Context, texts []string) ([]byte, error) {
	for attempt := 1; ; attempt++ {
		body, err := s.post(ctx, texts)
		pause := firstPause << (attempt - 1)
		refused, answered := errors.AsType[*refusal](err)
		if err == nil || attempt == attempts || answered && !refused.passing() ||
			attempt >= refusedAttempts && errors.Is(err, syscall.ECONNREFUSED) {
			return body, err
		}
		if answered {
			pause = min(max(pause, refused.retryAfter), maxPause)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (s *Server) post(ctx context.Context, texts []string) ([]byte, error) {
	select {
	case s.requests <- struct{}{}:
		defer func() { <-s.requests }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	body, err := json.Marshal(struct {
		Model string   `json:"model,omitempty"`
		Input []string `json:"input"`
	}{s.model, texts})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key := os.Getenv(KeyVariable); key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if response.StatusCode != http.StatusOK {
		const shown = 200
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return nil, &refusal{response.StatusCode, cutText(string(body), shown), time.Duration(seconds) * time.Second}
	}
	return body, err
}
