// Package curatetest makes up texts and copies of them, for the tests of
// curate's packages. It may import only leaf packages.
package curatetest

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"provd/document"
	"provd/words"
)

// vocabulary is the number of made-up words.
const vocabulary = 20_000

// Writer makes up text. The same seed gives the same text.
type Writer struct{ *rand.Rand }

// NewWriter starts a Writer.
func NewWriter(seed uint64) Writer { return Writer{rand.New(rand.NewPCG(seed, 0))} }

// Text returns n words, some far commoner than others, as in a language.
func (w Writer) Text(n int) string {
	list := make([]string, n)
	for i := range list {
		list[i] = "w" + strconv.FormatInt(int64(math.Pow(vocabulary, w.Float64())), 36)
	}
	return strings.Join(list, " ")
}

// Edit replaces, drops or adds to a share of a text's words, each chosen by chance.
func (w Writer) Edit(text string, share float64) string {
	split := words.Split(text)
	var out strings.Builder
	for i := range split.Keys {
		out.WriteString(split.Gap(i))
		if w.Float64() >= share {
			out.WriteString(split.Word(i))
			continue
		}
		other := split.Word(w.IntN(len(split.Keys)))
		out.WriteString([]string{other, "", split.Word(i) + " " + other}[w.IntN(3)])
	}
	return out.String()
}

// Reformat changes a text's case, punctuation and layout, and none of its words.
func (w Writer) Reformat(text string) string {
	split := words.Split(text)
	var out strings.Builder
	out.WriteString("# ")
	for i := range split.Keys {
		word := split.Word(i)
		if w.IntN(4) == 0 {
			word = strings.ToUpper(word)
		}
		out.WriteString(word + []string{" ", ", ", "\n> ", " — ", "\u00a0**"}[w.IntN(5)])
	}
	return out.String()
}

// Doc returns a document with a URL made from its id.
func Doc(id, date, text string) document.Document {
	return document.Document{Text: text, Meta: document.Meta{
		ID: id, URL: "https://example.org/" + id, Publisher: "example.org", Date: date, Tier: document.Unknown,
	}}
}
