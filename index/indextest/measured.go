package indextest

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// Measured returns what a benchmark runs on: the database that PROVD_TEST_DB names,
// and the texts of the JSON Lines file PROVD_TEST_OUTPUTS. It skips without them.
func Measured(b *testing.B) (location string, outputs []string) {
	b.Helper()
	location, file := os.Getenv("PROVD_TEST_DB"), os.Getenv("PROVD_TEST_OUTPUTS")
	if location == "" || file == "" {
		b.Skip("set PROVD_TEST_DB to a database, and PROVD_TEST_OUTPUTS to a file of outputs")
	}
	lines, err := os.ReadFile(file)
	if err != nil {
		b.Fatal(err)
	}
	for line := range bytes.Lines(lines) {
		var output struct{ Text string }
		if err := json.Unmarshal(line, &output); err != nil {
			b.Fatalf("%s:%d: %v", file, len(outputs)+1, err)
		}
		outputs = append(outputs, output.Text)
	}
	return location, outputs
}

// Mixture joins the starts of random outputs until they have so many words.
func Mixture(random *rand.Rand, outputs []string, words int) string {
	const wordsOfEach = 150
	var parts []string
	for words > 0 {
		fields := strings.Fields(outputs[random.IntN(len(outputs))])
		fields = fields[:min(len(fields), wordsOfEach, words)]
		parts, words = append(parts, strings.Join(fields, " ")), words-len(fields)
	}
	return strings.Join(parts, "\n\n")
}
