// Package evidence explains a result to someone who never opens a terminal: as
// an Account, which the web page shows, and as one printable file. It may import
// api/view, attribution, cite, index, license, report and the leaf packages.
package evidence

import (
	"cmp"

	"provd/api/view"
	"provd/attribution"
	"provd/cite"
	"provd/document"
	"provd/index"
	"provd/license"
)

// Account is a result in words, with the text already cut at its matches, so that
// whoever shows it needs no offsets. Its lists are never nil.
type Account struct {
	Verdict  attribution.Kind `json:"verdict"`
	Coverage float64          `json:"coverage"`
	Headline string           `json:"headline" doc:"The verdict as a sentence."`
	Searched string           `json:"searched" doc:"What was searched, and how."`
	Caveat   string           `json:"caveat"`
	Corpus   Corpus           `json:"corpus"`
	Pieces   []Piece          `json:"pieces" doc:"Joined, they are the text."`
	Sources  []Source         `json:"sources" doc:"Best first."`
	Related  []Related        `json:"related" doc:"Near misses, which are no claim."`
}

// Corpus is what was searched.
type Corpus struct {
	Name        string `json:"name" doc:"Empty for files that were supplied for this one answer."`
	Documents   int    `json:"documents"`
	Words       int64  `json:"words"`
	Fingerprint string `json:"fingerprint"`
}

// CorpusOf describes a snapshot.
func CorpusOf(name string, snapshot index.Snapshot) Corpus {
	summary := snapshot.Summary()
	return Corpus{name, summary.Documents, summary.Words, snapshot.Fingerprint()}
}

// Piece is a stretch of the text.
type Piece struct {
	Text    string   `json:"text"`
	Passage *Passage `json:"passage,omitempty" doc:"Present if the stretch is a match."`
}

// Source is a claim, with its names and terms as people read them.
type Source struct {
	attribution.Source
	Name        string `json:"name" doc:"The title, or else the address or id."`
	LicenseName string `json:"license_name"`
	LicenseURL  string `json:"license_url"`
	Allows      string `json:"allows" doc:"What the licence allows, in a sentence."`
	Why         string `json:"why" doc:"The evidence, in a sentence or two."`
}

const noLicense = "No licence stated"

// Related is a near miss.
type Related struct {
	attribution.Related
	Name   string `json:"name"`
	Reason string `json:"reason" doc:"Why it is not claimed."`
}

// Explain gives the account of a text's result, whose offsets are code points.
// Of the sources' text it shows only the result's excerpts.
func Explain(text string, result *view.Result, corpus Corpus) Account {
	account := Account{
		Verdict: result.Verdict, Coverage: result.Coverage, Corpus: corpus,
		Headline: headline(&result.Result), Searched: searched(corpus, result.Embeddings), Caveat: attribution.Caveat,
		Pieces: cut(text, result), Sources: []Source{}, Related: []Related{},
	}
	for _, source := range result.Sources {
		account.Sources = append(account.Sources, Source{
			Source: source, Name: cite.Title(&source.Meta), Why: why(&source.Evidence),
			LicenseName: cmp.Or(license.Name(source.License), noLicense),
			LicenseURL:  license.URL(source.License), Allows: license.Allows(source.Tier),
		})
	}
	for _, related := range result.Related {
		name := cite.Title(&document.Meta{Title: related.Title, URL: related.URL, ID: related.ID})
		account.Related = append(account.Related, Related{related, name, whyNot(&related)})
	}
	return account
}
