package embedding_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"provd/embedding"
	"provd/embedding/embeddingtest"
)

func serveHub(t *testing.T, handler http.HandlerFunc) {
	t.Helper()
	hub := httptest.NewServer(handler)
	t.Cleanup(hub.Close)
	t.Setenv("HF_ENDPOINT", hub.URL+"/")
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
}

// The pinned ID is also the proof that this CPU derives the same bytes as others.
func TestDownloadDerivesThePinnedTable(t *testing.T) {
	emptyCache(t)
	if m := embeddingtest.Model(t); m.ID() != embedding.DefaultID || m.Name() != embedding.DefaultName {
		t.Fatalf("derived %s with ID %s", m.Name(), m.ID())
	}
	if got := loadID(t, embedding.Options{}); got != embedding.DefaultID {
		t.Errorf("the cache gave %s", got)
	}
}

func TestFailedDownloadIsUnavailableAndCachesNothing(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"404 Not Found":  http.NotFound,
		"cut short":      func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) },
		"not the pinned": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 1<<20)) },
		"silent for 1s":  func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		t.Run(want, func(t *testing.T) {
			cache := emptyCache(t)
			serveHub(t, handler)
			_, err := embedding.Load(t.Context(), embedding.Options{Download: true})
			if !errors.Is(err, embedding.ErrUnavailable) || !strings.Contains(err.Error(), want) {
				t.Errorf("error = %v", err)
			}
			if files, _ := os.ReadDir(cache); len(files) != 0 {
				t.Errorf("the cache holds %v", files)
			}
		})
	}
}

func TestOfflineNeverAsksTheHub(t *testing.T) {
	emptyCache(t)
	serveHub(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("asked for %s", r.URL) })
	for _, c := range []struct {
		offline string
		options embedding.Options
	}{
		{"", embedding.Options{}},
		{"", embedding.Options{Download: true, ID: "another"}},
		{"1", embedding.Options{Download: true}},
		{"true", embedding.Options{Download: true}},
	} {
		t.Setenv("HF_HUB_OFFLINE", c.offline)
		if _, err := embedding.Load(t.Context(), c.options); !errors.Is(err, embedding.ErrUnavailable) {
			t.Errorf("%+v: error = %v", c, err)
		}
	}
}

func TestCancellingFromProgressStopsTheDownload(t *testing.T) {
	emptyCache(t)
	serveHub(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(make([]byte, 100<<10))
		<-r.Context().Done()
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := embedding.Load(ctx, embedding.Options{Download: true, Progress: func(done, total int64) {
		if done <= 0 || done >= total {
			t.Errorf("progress = %d of %d", done, total)
		}
		cancel()
	}})
	if !errors.Is(err, context.Canceled) || errors.Is(err, embedding.ErrUnavailable) {
		t.Errorf("error = %v, want only the cancellation", err)
	}
}
