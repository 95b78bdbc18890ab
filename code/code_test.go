package code_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"provd/code"
	"provd/words"
)

const checksum = `/* Fletcher's checksum, by the Harbour Desk; it doesn't "carry". */
static int checksum(const char *data, int size) {
	int low = 255, high = 255; // both start full
	while (size-- > 0) {
		low = (low + *data++) % 255;
		high = (high + low) % 255;
		if (high == 0) { warn("wrapped \" round", '}'); }
	}
	return high << 8 | low;
}
`

func spelled(text string) (all []string) {
	for _, token := range code.Read(text) {
		all = append(all, text[token.Start:token.End])
	}
	return all
}

func TestRead(t *testing.T) {
	for text, want := range map[string]string{
		"if (a) { b = 'x'; } // c = d":                                                   "if ( a ) { b = 'x' }",
		"def f(é):\n  '''it's x = 1\n  y'''\n  return g(é) # z":                          "def f ( é ) : return g ( é )",
		"var a = `x\n// y`\nb = 1":                                                       "var a = `x\n// y` b = 1",
		"the end of a docstring.\"\"\"\nif a: b = c(d=1)\n":                              "if a : b = c ( d = 1 )",
		"Here is what you wanted:\n```go\nfor a {\u00a0}\nb = 1\n```\nThat's all, enjoy": "for a { } b = 1",
		"The tide is high at noon if x = 1, and the harbour closes when y = 2.":          "",
	} {
		if got := strings.Join(spelled(text), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func hashes(text string) (all []uint32) {
	for _, f := range code.Index(text) {
		all = append(all, f.Hash)
	}
	return all
}

func TestFingerprintsSurviveRenamingButNotRewiring(t *testing.T) {
	original := hashes(checksum)
	renamed := strings.NewReplacer("low", "a", "high", "sum_of_sums", "255", "0xff", "\t", "  ", "both start", "they are").Replace(checksum)
	if len(original) < 8 || !slices.Equal(original, hashes(renamed)) {
		t.Errorf("renaming turns %x into %x", original, hashes(renamed))
	}
	if slices.Equal(original, hashes(strings.ReplaceAll(checksum, "high", "low"))) {
		t.Error("making two names one changes nothing")
	}
	if got := hashes(strings.Repeat("The tide (a long wave) turns at noon; the harbour closes:\n", 200)); got != nil {
		t.Errorf("prose has fingerprints: %x", got)
	}
}

func TestAlign(t *testing.T) {
	source := code.Read(checksum)
	align := func(text string) code.Alignment {
		tokens := code.Read(text)
		return code.Align(tokens, slices.Repeat([]float32{1}, len(tokens)), source)
	}
	same, renamed := align(checksum), align(strings.ReplaceAll(checksum, "low", "a"))
	if same.Paired != len(source) || renamed.Score != same.Score || renamed.Kept >= same.Kept {
		t.Errorf("unchanged %+v, renamed %+v", same, renamed)
	}
	if edited := align(strings.Replace(checksum, "\t\thigh =", "trace(); high =", 1)); edited.From != 0 || edited.SourceTo != len(source) || edited.Score >= same.Score {
		t.Errorf("with a statement added: %+v", edited)
	}
	if rewired := align(strings.ReplaceAll(checksum, "high", "low")); rewired.Score > 0.7*same.Score {
		t.Errorf("with two names made one: %+v, against %+v", rewired, same)
	}
}

func TestAnyTextGivesOrderedPlaces(t *testing.T) {
	pieces := append(spelled(checksum), "\n", "\n", "\r", " ", "/*", "*/", "//", "#", "`", "```", `"""`, `"`, "'", `\`, "\xff", "語", "\u200b")
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		var b strings.Builder
		for range random.IntN(300) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		text := b.String()
		tokens, end := code.Read(text), int32(0)
		for _, token := range tokens {
			if token.Start < end || token.End <= token.Start || int(token.End) > len(text) {
				t.Fatalf("%q has token %+v", text, token)
			}
			end = token.End
		}
		for _, f := range code.Index(text) {
			if int(f.At) >= len(words.Split(text).Keys) {
				t.Fatalf("%q has a fingerprint at word %d", text, f.At)
			}
		}
		if a := code.Align(tokens, slices.Repeat([]float32{1}, len(tokens)), tokens); len(tokens) > 20 && a.Paired != len(tokens) {
			t.Fatalf("%q aligns with itself as %+v", text, a)
		}
	}
}
