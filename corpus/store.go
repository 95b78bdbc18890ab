// Package corpus is the contract between the stores that hold documents and the
// code that questions them. It may import only other leaf packages.
package corpus

import (
	"context"

	"provd/document"
)

// Store is one consistent view of a corpus, safe for concurrent use. Its answers
// depend only on the corpus and the question. A store that cannot see the whole
// corpus returns an error, never a smaller answer.
type Store interface {
	Summary() Summary
	// Search returns the frequencies of a stretch of text and the places it may come from.
	Search(ctx context.Context, query Query) (Found, error)
	// Excerpts returns the text of each range, cut to the document's ends.
	Excerpts(ctx context.Context, ranges []Range) ([]Excerpt, error)
	// Holders finds, for each phrase of word keys, the documents that hold it
	// exactly. Phrases shorter than PhraseWords may be missed.
	Holders(ctx context.Context, phrases [][]string, options HolderOptions) ([]Holders, error)
	// Shapes returns, for each fingerprint of package code, up to MaxShapePlaces
	// ranges in which a stretch of source code with that fingerprint starts.
	Shapes(ctx context.Context, fingerprints []uint32) ([][]Range, error)
	// Metas returns each document's metadata, with restrictions applied to its tier.
	Metas(ctx context.Context, docs []Ref) ([]document.Meta, error)
}

// PhraseWords is the length from which every store finds every exact phrase.
const PhraseWords = 10

// MaxShapePlaces is enough places to tell an idiom from the code of one author.
const MaxShapePlaces = 48

// Ref names a document within one Store. Its value means nothing else.
type Ref uint64

// Summary describes a corpus as a whole.
type Summary struct {
	Documents int
	Words     int64
	// Fingerprints is how many of source code it holds, or 0 if the store cannot tell.
	Fingerprints int64
	// Embeddings is true if every document has vectors and the model is at hand.
	Embeddings bool
}

// Range is the words From to To (exclusive) of a document, counted from 0.
type Range struct {
	Doc      Ref
	From, To int
}

// Excerpt is the stored text of a range. It runs from the end of the word before
// the range to the start of the word after it, so it splits into exactly To-From words.
type Excerpt struct {
	Range
	Text string
	// Offset is where Text starts in the document, in code points.
	Offset int
	// DocWords is the length of the whole document.
	DocWords int
}

// Signal is a set of ways to find candidates.
type Signal uint8

// The signals.
const (
	ExactSpans Signal = 1 << iota
	RareWords
	Embeddings
	// Meaning is asked for alone. The candidates are then the MeaningPlaces stored
	// passages nearest to each passage of the query, whatever words they share:
	// nearest first, without a margin, and perhaps repeated.
	Meaning

	AllSignals = ExactSpans | RareWords | Embeddings
)

// MeaningPlaces is enough passages to hold the runners-up as well as a source.
const MeaningPlaces = 12

// Query is a stretch of at most MaxQueryWords words.
type Query struct {
	// Words are keys, as package words makes them.
	Words []string
	// Text is the same stretch as written.
	Text string
	// Signals says how to find candidates. With none, only frequencies are returned.
	Signals Signal
}

// MaxQueryWords bounds a Query; longer texts are searched window by window.
const MaxQueryWords = 1024

// MaxGram is the longest n-gram whose frequency a store reports.
const MaxGram = 4

// Frequency holds, at index n-1, the corpus's count of the n words that start at
// one word of a query. N-grams that run past the query's end count 0.
type Frequency [MaxGram]uint32

// Found is the answer to a Query.
type Found struct {
	// Frequencies has one entry for each word of the query.
	Frequencies []Frequency
	// Candidates are best first. Each holds the words that drew attention to it,
	// with a margin; a short document comes whole. Ranges of one document do not overlap.
	Candidates []Candidate
}

// Candidate is a place worth aligning with the query.
type Candidate struct {
	Range
	// Signals says what found it.
	Signals Signal
}

// HolderOptions shapes the answer of Holders.
type HolderOptions struct {
	// Limit caps Holders.Sample. A capped sample keeps those likeliest to be the
	// origin: background documents, the earliest dated and the shortest.
	Limit int
	// Keep, if set, leaves out every document for which it is false, from the total too.
	Keep func(*document.Meta) bool
}

// Holders is who holds a phrase.
type Holders struct {
	// Total counts documents, not occurrences.
	Total  int
	Sample []Holder
}

// Holder is one document that holds a phrase.
type Holder struct {
	Doc Ref
	// At lists where the phrase starts, in words, ascending; at most MaxPlaces of them.
	At       []int
	DocWords int
}

// MaxPlaces caps the occurrences that a Holder lists.
const MaxPlaces = 16

// Count is how often a phrase occurs, and in how many documents.
type Count struct {
	Count     int64 `json:"count"`
	Documents int   `json:"documents"`
}

// Run is the longest stretch of a text, from one of its words on, that the corpus holds.
type Run struct {
	Words int
	// Count is the number of its occurrences.
	Count int64
}

// ExactStore is a Store with a suffix array, which answers for phrases of any length.
type ExactStore interface {
	Store
	// Count counts a phrase of word keys.
	Count(ctx context.Context, phrase []string) (Count, error)
	// Runs returns the Run that starts at each word.
	Runs(ctx context.Context, keys []string) ([]Run, error)
}
