// Package examples embeds a small corpus and some model outputs to try provd on.
// The publishers, and all that their documents report, are invented or retold
// for the purpose. It imports nothing else of provd.
package examples

import _ "embed" // for the files below

// CorpusName is the corpus's file name, which tells its format.
const CorpusName = "corpus.jsonl"

var (
	//go:embed corpus.jsonl
	corpus string
	//go:embed outputs/copy.txt
	copied string
	//go:embed outputs/paraphrase.txt
	paraphrased string
	//go:embed outputs/mixed.txt
	mixed string
	//go:embed outputs/original.txt
	original string
)

// Corpus returns the documents, as JSON Lines.
func Corpus() []byte { return []byte(corpus) }

// Output is a text to trace to the corpus.
type Output struct {
	// Name is the file's name in outputs/, without ".txt".
	Name  string `json:"name"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// Outputs returns a copy, a paraphrase, a mix of two sources and an original.
func Outputs() []Output {
	return []Output{
		{Name: "copy", Title: "A copy", Text: copied},
		{Name: "paraphrase", Title: "A paraphrase", Text: paraphrased},
		{Name: "mixed", Title: "Two sources", Text: mixed},
		{Name: "original", Title: "An original", Text: original},
	}
}
