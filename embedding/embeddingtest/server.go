package embeddingtest

import (
	"encoding/json"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"unicode"
)

// Server is an OpenAI-compatible embeddings server. A vector is the sum of a random
// one for each word and a constant, which stands for what a real model's vectors share.
// A word means the same as its Translate, and each model name has other vectors.
type Server struct {
	*httptest.Server
	// Texts counts those that it has embedded.
	Texts atomic.Int64
}

// NewServer starts a Server, which stops when the test ends. Each wrap is put round its handler.
func NewServer(tb testing.TB, wraps ...func(http.Handler) http.Handler) *Server {
	tb.Helper()
	s := &Server{}
	var handler http.Handler = http.HandlerFunc(s.embed)
	for _, wrap := range wraps {
		handler = wrap(handler)
	}
	s.Server = httptest.NewServer(handler)
	tb.Cleanup(s.Close)
	return s
}

// Model returns the URL of one of its models.
func (s *Server) Model(name string) string { return s.URL + "/v1?model=" + name }

// greekShift moves a Latin letter into the Greek alphabet.
const greekShift = 'α' - 'a'

// Translate returns a text with the same meaning to a Server, and no word in common.
func Translate(text string) string { return shift(strings.ToLower(text), 'a', greekShift) }

func shift(text string, first, by rune) string {
	return strings.Map(func(r rune) rune {
		if r >= first && r < first+26 {
			return r + by
		}
		return r
	}, text)
}

func (s *Server) embed(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model string
		Input []string
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || r.URL.Path != "/v1/embeddings" {
		http.NotFound(w, r)
		return
	}
	var data []map[string]any
	for i, text := range request.Input {
		var vector [384]float32
		for _, word := range strings.FieldsFunc(shift(strings.ToLower(text), 'α', -greekShift), func(r rune) bool { return !unicode.IsLetter(r) }) {
			hash := fnv.New64()
			hash.Write([]byte(request.Model + " " + word))
			random := rand.NewPCG(hash.Sum64(), 0)
			for d := range vector {
				vector[d] += float32(len(word)*len(word)) * (float32(random.Uint64()>>63) - 0.5)
			}
		}
		for d := range 8 {
			vector[d] += 200
		}
		data = append(data, map[string]any{"index": i, "embedding": vector})
	}
	s.Texts.Add(int64(len(data)))
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data}) // the client reports a broken reply
}
