package attribution

import "provd/document"

// Caveat is the sentence that every report carries.
const Caveat = "Overlap is evidence of derivation, not proof of training or infringement, " +
	"and a model that browses looks the same."

// Kind is how closely a match follows its source, and also a result's verdict.
type Kind string

// The kinds of match, strongest first, then the two verdicts that claim nothing.
const (
	Verbatim     Kind = "verbatim"
	NearVerbatim Kind = "near_verbatim"
	Paraphrase   Kind = "paraphrase"
	// Common means that the text matches only boilerplate, stock or background text.
	Common Kind = "common"
	None   Kind = "none"
)

// Result is the answer for one text. Its lists are never nil.
type Result struct {
	ID string `json:"id"`
	// Verdict is the first source's strongest kind of match, or Common or None.
	Verdict Kind `json:"verdict"`
	// Coverage is the fraction of the text's code points attributed to any source.
	Coverage float64 `json:"coverage"`
	// Embeddings says whether similarity of meaning was part of the evidence.
	Embeddings bool `json:"embeddings"`
	// Sources are the claims, best first. Their matches do not overlap.
	Sources []Source `json:"sources"`
	// Related are near misses, and no claim.
	Related []Related `json:"related"`
}

// Source is a document that the text is claimed to derive from.
type Source struct {
	document.Meta
	// Confidence estimates the probability that the claim is right.
	Confidence float64 `json:"confidence"`
	// Share is the fraction of the text credited to this source.
	Share    float64  `json:"share"`
	Matches  []Match  `json:"matches"`
	Evidence Evidence `json:"evidence"`
	// Copies lists up to MaxCopies of the CopiesTotal other documents that hold the passage.
	Copies      []Copy `json:"copies"`
	CopiesTotal int    `json:"copies_total"`
	// OriginUncertain is true if one of the copies could as well be the origin.
	OriginUncertain bool `json:"origin_uncertain"`
}

// MaxCopies caps Source.Copies.
const MaxCopies = 20

// Match pairs a stretch of the text with a stretch of its source. Offsets count
// code points, end exclusive.
type Match struct {
	Kind        Kind `json:"kind"`
	Start       int  `json:"start"`
	End         int  `json:"end"`
	SourceStart int  `json:"source_start"`
	SourceEnd   int  `json:"source_end"`
	// Words is the length of the stretch of the text.
	Words int `json:"words"`
	// Quoted is true if the source itself has the passage in quotation marks.
	Quoted bool `json:"quoted"`
	// SourceText is the source from SourceStart to SourceEnd. It is left out of
	// JSON because not every reader of a result may see the corpus.
	SourceText string `json:"-"`
}

// Evidence is why a source is claimed, in figures that a person can check.
type Evidence struct {
	// LongestRun is the most consecutive words that text and source share.
	LongestRun int `json:"longest_run"`
	// SharedWords counts the words within the matches that both have.
	SharedWords int `json:"shared_words"`
	// Rarity is the mean of -log2(frequency in the corpus) over those words: 10 is one word in a thousand.
	Rarity float64 `json:"rarity"`
	// RareWords are the rarest of them, as the text writes them.
	RareWords []string `json:"rare_words"`
	// Similarity is the cosine of the embeddings of the matched stretches; 0 without embeddings.
	Similarity float64 `json:"similarity"`
	// CodeTokens counts the tokens of source code that pair with the source's under one renaming.
	CodeTokens int `json:"code_tokens,omitempty"`
}

// Copy is another document that holds a source's passage.
type Copy struct {
	ID        string        `json:"id"`
	URL       string        `json:"url"`
	Title     string        `json:"title"`
	Publisher string        `json:"publisher"`
	Date      string        `json:"date"`
	License   string        `json:"license"`
	Tier      document.Tier `json:"tier"`
}

// Related is a document that resembles the text but is not claimed.
type Related struct {
	ID         string  `json:"id"`
	URL        string  `json:"url"`
	Title      string  `json:"title"`
	Publisher  string  `json:"publisher"`
	Confidence float64 `json:"confidence"`
	// InPrompt is true if the document matches only through what the prompt supplied.
	InPrompt bool `json:"in_prompt"`
	// Background is true if the document matches but is never credited.
	Background bool `json:"background"`
}
