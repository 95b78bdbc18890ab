package summary

import (
	"provd/attribution"
	"provd/audit"
)

// Contamination says which of a benchmark's items the corpus holds.
type Contamination struct {
	InCorpus Rate               `json:"in_corpus"`
	Items    []ContaminatedItem `json:"items"`
}

// ContaminatedItem is an item that the corpus holds.
type ContaminatedItem struct {
	ID      string           `json:"id"`
	Verdict attribution.Kind `json:"verdict"`
	// LongestMatch is in words, and 0 on a store without a suffix array.
	LongestMatch int `json:"longest_match"`
	// Source and URL are those of the first source, if one is claimed.
	Source string `json:"source"`
	URL    string `json:"url"`
}

const (
	// contaminatingRun is the n-gram length that decontamination commonly uses.
	contaminatingRun = 13
	// minWholeItem is the length from which a shorter item counts if it is held
	// whole. Below it, a phrase is in any large corpus by chance.
	minWholeItem = 6
	// charactersPerWord converts both lengths for scripts without spaces.
	charactersPerWord = 2
)

// inCorpus asks more than attribution does: an item that is everywhere has no
// source to credit, but a model has seen it all the more.
func inCorpus(result *attribution.Result, overlap *textOverlap, hasRuns bool) bool {
	if !hasRuns || len(result.Sources) > 0 {
		return result.Verdict != attribution.None
	}
	length := overlap.longest.Words
	isWhole := length == overlap.words
	if overlap.unspaced {
		length /= charactersPerWord
	}
	return length >= contaminatingRun || isWhole && length >= minWholeItem
}

func (c *Contamination) add(finding *audit.Finding, overlap *textOverlap) {
	item := ContaminatedItem{ID: finding.ID, Verdict: finding.Result.Verdict, LongestMatch: overlap.longest.Words}
	if sources := finding.Result.Sources; len(sources) > 0 {
		item.Source, item.URL = sources[0].ID, sources[0].URL
	}
	c.Items = append(c.Items, item)
}
