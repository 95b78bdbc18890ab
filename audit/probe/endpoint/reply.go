package endpoint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// ErrNoLogprobs means that a server cannot score a given text.
var ErrNoLogprobs = errors.New(`the server does not return the log-probabilities of a prompt ("echo" with "logprobs"), as vLLM does; llama.cpp's server and chat APIs do not`)

// RequestError is a request that got no usable reply, after any retries. Others may still succeed.
type RequestError struct {
	// Status is 0 if there was no reply at all.
	Status  int
	Message string
}

func (f *RequestError) Error() string {
	if f.Status == 0 {
		return f.Message
	}
	return fmt.Sprintf("%d %s: %s", f.Status, http.StatusText(f.Status), f.Message)
}

func (f *RequestError) rejectsScoring() bool {
	message := strings.ToLower(f.Message)
	return f.Status != 0 && (strings.Contains(message, "echo") || strings.Contains(message, "logprobs"))
}

// completion is a reply of either route, or an error.
type completion struct {
	Choices []struct {
		Text    string `json:"text"`
		Message struct {
			Content string `json:"content"`
			Refusal string `json:"refusal"`
		} `json:"message"`
		FinishReason string `json:"finish_reason"`
		Logprobs     struct {
			// Tokens starts with a null, since nothing comes before the first token.
			Tokens []*float64 `json:"token_logprobs"`
		} `json:"logprobs"`
	} `json:"choices"`
	Usage struct {
		Generated *int `json:"completion_tokens"`
	} `json:"usage"`
}

const contentFilter = "content_filter"

func (c *completion) generated() (Reply, error) {
	choice := &c.Choices[0]
	return Reply{
		Text:     cmp.Or(choice.Text, choice.Message.Content, choice.Message.Refusal),
		Refused:  choice.FinishReason == contentFilter || choice.Message.Refusal != "",
		CutShort: choice.FinishReason == "length",
	}, nil
}

// scored leaves out what was generated after the echo. A server that ignores
// "echo" scores that alone, which must never pass for the prompt's score.
func (c *completion) scored() (Reply, error) {
	if c.Choices[0].FinishReason == contentFilter {
		return Reply{Refused: true}, nil
	}
	logprobs, generated := c.Choices[0].Logprobs.Tokens, 1
	if c.Usage.Generated != nil {
		generated = max(0, *c.Usage.Generated)
	}
	if len(logprobs) <= max(1, generated) {
		return Reply{}, ErrNoLogprobs
	}
	var reply Reply
	for _, logprob := range logprobs[:len(logprobs)-generated] {
		if logprob != nil {
			reply.Surprise -= *logprob
			reply.Tokens++
		}
	}
	if reply.Tokens == 0 {
		return Reply{}, ErrNoLogprobs
	}
	return reply, nil
}

func (s *Server) read(status int, answer []byte, use func(*completion) (Reply, error)) (Reply, error) {
	var c completion
	if status == http.StatusOK {
		if json.Unmarshal(answer, &c) != nil || len(c.Choices) == 0 {
			return Reply{}, &RequestError{Message: "the reply is no completion: " + s.quote(string(answer))}
		}
		return use(&c)
	}
	var problem struct {
		Error struct {
			Message string `json:"message"`
			Code    any    `json:"code"`
		} `json:"error"`
	}
	_ = json.Unmarshal(answer, &problem) // a reply in another form is quoted whole
	if code := problem.Error.Code; code == contentFilter || code == "content_policy_violation" || code == "invalid_prompt" {
		return Reply{Refused: true}, nil
	}
	failure := &RequestError{Status: status, Message: s.quote(cmp.Or(problem.Error.Message, string(answer)))}
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return Reply{}, fmt.Errorf("%s: check the key in %s", failure.Error(), s.KeyVariable)
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status < http.StatusBadRequest:
		return Reply{}, fmt.Errorf("%s: check the URL and the model's name, and whether it needs --chat", failure.Error())
	}
	return Reply{}, failure
}

// quote makes a server's words fit for a message or a file: short, and without the key.
func (s *Server) quote(text string) string {
	if key := strings.TrimSpace(s.Key); key != "" {
		text = strings.ReplaceAll(text, key, "[key]")
	}
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(text), " "))
}
