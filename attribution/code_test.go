package attribution_test

import (
	"os"
	"strings"
	"testing"

	"provd/attribution"
)

func traceCode(t *testing.T, attributor *attribution.Attributor, text, prompt string) attribution.Result {
	t.Helper()
	result, err := attributor.Attribute(t.Context(), attribution.Request{Text: text, Prompt: prompt})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func idioms(t *testing.T) []string {
	t.Helper()
	text, err := os.ReadFile("testdata/idioms.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(text), "----")
}
