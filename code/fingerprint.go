package code

import (
	"math/bits"

	"provd/words"
)

const (
	// GramTokens is how many tokens one fingerprint stands for.
	GramTokens = 14
	// Of every window of consecutive grams the one with the least hash is kept
	// ("winnowing"), so texts that share GramTokens+window-1 tokens share a fingerprint.
	window = 7
	// minGramShapes leaves out tables of data, which all look alike.
	minGramShapes = 4
	// maxRepeats bounds the places of one fingerprint in one document.
	maxRepeats = 4

	multiplier = 0x9E3779B97F4A7C15
)

// Fingerprint stands for the shapes of GramTokens tokens and for which of them are the same name.
type Fingerprint struct {
	Hash uint32
	// At is the first token or, from Index, the first word.
	At uint32
}

// Fingerprints returns those of some tokens, in order.
func Fingerprints(tokens []Token) (chosen []Fingerprint) {
	grams, least := gramHashes(tokens, GramTokens), -1
	for end := window; end <= len(grams); end++ {
		previous := least
		for i := max(end-window, least+1); i < end; i++ {
			if least < end-window || grams[i] <= grams[least] {
				least = i
			}
		}
		if gram := tokens[least : least+GramTokens]; least != previous && varied(gram) {
			chosen = append(chosen, Fingerprint{uint32(withNames(grams[least], gram) >> 32), uint32(least)})
		}
	}
	return chosen
}

// gramHashes hashes the shapes of every n tokens in a row.
func gramHashes(tokens []Token, n int) []uint64 {
	hashes := make([]uint64, 0, len(tokens))
	var rolling, oldest uint64 = 0, 1
	for i, t := range tokens {
		if rolling = (rolling + uint64(t.Shape)) * multiplier; i < n {
			oldest *= multiplier
		}
		if i >= n-1 {
			hashes = append(hashes, (rolling^rolling>>32)*multiplier)
			rolling -= uint64(tokens[i-n+1].Shape) * oldest
		}
	}
	return hashes
}

func varied(gram []Token) bool {
	var shapes uint64
	for _, t := range gram {
		shapes |= 1 << (t.Shape % 61)
	}
	return bits.OnesCount64(shapes) >= minGramShapes
}

// withNames adds to a gram's hash how far back each name last stood, which no renaming changes.
func withNames(hash uint64, gram []Token) uint64 {
	for i, t := range gram {
		if t.Shape != Name {
			continue
		}
		j := i - 1
		for j >= 0 && gram[j].Value != t.Value {
			j--
		}
		hash = (hash + uint64(j+1)) * multiplier
	}
	return hash
}

// Index returns the fingerprints that a store keeps of a document, in order of
// their words. Prose has none, and is told from a few samples.
func Index(text string) []Fingerprint {
	if !worthReading(text) {
		return nil
	}
	tokens := Read(text)
	all := Fingerprints(tokens)
	kept, repeats := all[:0], make(map[uint32]uint8, len(all))
	var scanner words.Scanner
	scanner.Reset(text)
	word := -1
	for _, f := range all {
		for scanner.End <= int(tokens[f.At].Start) && scanner.Next() {
			word++
		}
		if word >= 0 && repeats[f.Hash] < maxRepeats {
			repeats[f.Hash]++
			kept = append(kept, Fingerprint{f.Hash, uint32(word)})
		}
	}
	return kept
}

// Echoes reports, for each token, whether it is in a stretch that another text has too, under any names.
func Echoes(tokens, other []Token) []bool {
	known := map[uint64]bool{}
	for i, hash := range gramHashes(other, GramTokens) {
		known[withNames(hash, other[i:i+GramTokens])] = true
	}
	echoes := make([]bool, len(tokens))
	for i, hash := range gramHashes(tokens, GramTokens) {
		if known[withNames(hash, tokens[i:i+GramTokens])] {
			for j := range GramTokens {
				echoes[i+j] = true
			}
		}
	}
	return echoes
}
