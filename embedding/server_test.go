package embedding_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"provd/embedding"
	"provd/embedding/embeddingtest"
)

func served(t *testing.T, options embedding.Options) *embedding.Model {
	t.Helper()
	embeddingtest.Model(t)
	model, err := embedding.Load(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestAServerIsAskedWithinItsLimitsAndAgainAfterAFailure(t *testing.T) {
	t.Setenv(embedding.KeyVariable, "k")
	var requests atomic.Int64
	server := embeddingtest.NewServer(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			switch n := requests.Add(1); {
			case r.Header.Get("Authorization") != "Bearer k":
				w.WriteHeader(http.StatusUnauthorized)
			case n == 1:
				w.WriteHeader(http.StatusServiceUnavailable)
			case n == 5:
				w.WriteHeader(http.StatusTooManyRequests)
			case len(body) > 900:
				w.WriteHeader(http.StatusRequestEntityTooLarge)
			default:
				r.Body = io.NopCloser(bytes.NewReader(body))
				next.ServeHTTP(w, r)
			}
		})
	})
	texts := []string{strings.Repeat("lighthouse ", 500)}
	for i := range 70 {
		texts = append(texts, []string{"lighthouse", "quartermaster"}[i%2])
	}
	vectors, err := served(t, embedding.Options{Dir: server.Model("a")}).Server().Embed(t.Context(), texts)
	if err != nil {
		t.Fatal(err)
	}
	for i, vector := range vectors[1:] {
		if cosine := embedding.Dot(vectors[0], vector); (cosine > 0.5) != (i%2 == 0) {
			t.Errorf("text %d has the cosine %.2f", i, cosine)
		}
	}
}

func TestAServerIsKnownByItsVectors(t *testing.T) {
	server := embeddingtest.NewServer(t)
	// A name that no earlier run has put in the cache.
	unnamed := fmt.Sprintf("%s&n=%d", server.Model("a"), rand.Int())
	a, b := served(t, embedding.Options{Dir: server.Model("a")}), served(t, embedding.Options{Dir: server.Model("b")})
	if moved := served(t, embedding.Options{Dir: embeddingtest.NewServer(t).Model("a"), ID: a.ID()}); moved.ID() != a.ID() || b.ID() == a.ID() {
		t.Errorf("got the ids %s, %s and %s", a.ID(), moved.ID(), b.ID())
	}
	swapped := served(t, embedding.Options{ID: a.ID(), Name: b.Name()})
	if _, err := swapped.Server().Embed(t.Context(), []string{"tide"}); err == nil || !strings.Contains(err.Error(), "another model") {
		t.Errorf("another model at the same URL gave %v", err)
	}
	if _, err := embedding.Load(t.Context(), embedding.Options{ID: a.ID(), Name: unnamed}); !errors.Is(err, embedding.ErrUnavailable) {
		t.Errorf("a server that only a database names gave %v", err)
	}
}

func TestAWrongReplyIsAnError(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, "<html>", "not that of /v1/embeddings"},
		{200, `{"data": [{"index": 99, "embedding": [1]}]}`, "a vector for each"},
		{401, "", embedding.KeyVariable},
		{400, "no such model", "no such model"},
		{307, "", "307"},
	} {
		server := embeddingtest.NewServer(t, func(http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			})
		})
		if _, err := embedding.Load(t.Context(), embedding.Options{Dir: server.Model("a")}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d %q gave %v", c.status, c.body, err)
		}
	}
}

func TestProjectKeepsCosines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, size := range []int{3, 256, 384, 3072} {
		a, b := make([]float32, size), make([]float32, size)
		for d := range a {
			a[d] = float32(random.NormFloat64())
			b[d] = a[d] + float32(random.NormFloat64())
		}
		want := embedding.Dot(a, b) / math.Sqrt(embedding.Dot(a, a)*embedding.Dot(b, b))
		x, y := embedding.Project(a), embedding.Project(b)
		if got := float64(embedding.Cosine(&x, &y)); math.Abs(got-want) > 0.1 {
			t.Errorf("%d dimensions: got %.2f, want %.2f", size, got, want)
		}
	}
}
