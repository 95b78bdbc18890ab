package embedding

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	requestTimeout = 2 * time.Minute
	// A refused request is repeated after a pause that doubles from firstPause, for
	// about 13 seconds in all, or after as long as the server asks, up to maxPause.
	retries    = 7
	firstPause = 100 * time.Millisecond
	maxPause   = time.Minute
	// maxReplyBytes is many times a full reply from the widest model.
	maxReplyBytes = 64 << 20
	// minTextBytes is too short for any model to refuse it for its length.
	minTextBytes = 128
)

// refusal is a reply other than success.
type refusal struct {
	status int
	body   string
}

func (r *refusal) Error() string {
	message := fmt.Sprintf("%d %s: %q", r.status, http.StatusText(r.status), r.body)
	if r.status == http.StatusUnauthorized || r.status == http.StatusForbidden {
		message += ": check " + KeyVariable
	}
	return message
}

func (r *refusal) mayBeSize() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusRequestEntityTooLarge || r.status == http.StatusUnprocessableEntity
}

// ask returns the server's own vectors. Servers do not tell their limits, so a
// request that is refused is halved: first its texts in number, then its one text.
func (s *Server) ask(ctx context.Context, texts []string) ([][]float32, error) {
	body, err := s.post(ctx, texts)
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

// newClient repeats a request while its failure may pass.
func newClient() *retryablehttp.Client {
	client := retryablehttp.NewClient()
	client.HTTPClient.Timeout = requestTimeout
	// Texts go to the server that was named, and to no other.
	client.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client.Logger, client.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	client.RetryMax, client.RetryWaitMin, client.RetryWaitMax = retries, firstPause, maxPause
	client.Backoff = func(first, longest time.Duration, try int, response *http.Response) time.Duration {
		if response == nil {
			return first // mostly nothing listens, which the user should hear of soon
		}
		return min(longest, retryablehttp.DefaultBackoff(first, longest, try, response))
	}
	client.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		if err == nil && response.StatusCode == http.StatusRequestTimeout {
			return true, nil
		}
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	}
	return client
}

func (s *Server) post(ctx context.Context, texts []string) ([]byte, error) {
	if err := s.requests.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.requests.Release(1)
	body, err := json.Marshal(struct {
		Model string   `json:"model,omitempty"`
		Input []string `json:"input"`
	}{s.model, texts})
	if err != nil {
		return nil, err
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, s.endpoint, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key := os.Getenv(KeyVariable); key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	// Reading in the handler has a reply that breaks off asked for again.
	var reply []byte
	request.SetResponseHandler(func(response *http.Response) (err error) {
		reply, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
		return err
	})
	response, err := s.client.Do(request)
	if response != nil {
		defer response.Body.Close()
	}
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		const shown = 200
		unread, _ := io.ReadAll(io.LimitReader(response.Body, shown)) // the status says enough without it
		return nil, &refusal{response.StatusCode, cutText(string(append(reply, unread...)), shown)}
	}
	return reply, nil
}
