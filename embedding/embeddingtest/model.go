// Package embeddingtest gives tests the real embedding model, and a stand-in for an embeddings server.
//
// It imports only embedding.
package embeddingtest

import (
	"errors"
	"os"
	"testing"

	"provd/embedding"
)

// Model returns the default model, downloading it if need be. Where it cannot
// be had the test is skipped, unless CI is "true": then it fails.
func Model(tb testing.TB) *embedding.Model {
	tb.Helper()
	m, err := embedding.Load(tb.Context(), embedding.Options{Download: true})
	if errors.Is(err, embedding.ErrUnavailable) && os.Getenv("CI") != "true" {
		tb.Skip(err)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return m
}
