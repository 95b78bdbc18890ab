package embedding

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// vocabulary lists WordPiece tokens by id.
type vocabulary []string

// continuationPrefix marks a token that cannot start a word.
const continuationPrefix = "##"

// parseVocabulary reads the tokenizer.json of an uncased WordPiece model.
func parseVocabulary(data []byte) (vocabulary, error) {
	var file struct {
		Model struct {
			Type  string          `json:"type"`
			Vocab json.RawMessage `json:"vocab"`
		} `json:"model"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	if file.Model.Type != "WordPiece" {
		return nil, fmt.Errorf("the tokenizer is of type %q; only WordPiece is supported", file.Model.Type)
	}
	var ids map[string]int
	if err := json.Unmarshal(file.Model.Vocab, &ids); err != nil {
		return nil, fmt.Errorf("vocab: %w", err)
	}
	tokens := make(vocabulary, len(ids))
	for token, id := range ids {
		if id < 0 || id >= len(tokens) || tokens[id] != "" {
			return nil, fmt.Errorf("token ids must run from 0 to %d, each once; found %d", len(tokens)-1, id)
		}
		if !isSpecial(token) && strings.ContainsFunc(token, func(r rune) bool { return 'A' <= r && r <= 'Z' }) {
			return nil, errors.New("the vocabulary has capitals; only uncased models are supported")
		}
		tokens[id] = token
	}
	if len(tokens) == 0 {
		return nil, errors.New("the vocabulary is empty")
	}
	return tokens, nil
}

// ranks estimates each token's frequency rank, or 0 where it has none. A
// WordPiece vocabulary lists its special tokens, then its alphabet, then all
// else from the commonest down.
func (v vocabulary) ranks() []int {
	ranks, next := make([]int, len(v)), 1
	for i, token := range v {
		switch r, size := utf8.DecodeRuneInString(token); {
		case isSpecial(token):
		case size == len(token):
			ranks[i] = characterRank(r)
		default:
			ranks[i] = next
			next++
		}
	}
	return ranks
}

// characterRank places the lone characters, which the vocabulary lists in
// alphabetical order, by how often they stand alone in English.
func characterRank(r rune) int {
	switch {
	case r == 'a':
		return 5
	case r == 's': // split from its apostrophe, like t
		return 10
	case r == 'i':
		return 15
	case r == 't':
		return 40
	case '0' <= r && r <= '9':
		return 100
	case 'a' <= r && r <= 'z':
		return 200
	}
	return 0
}

// isSpecial reports whether token is a marker such as [CLS], which no text holds.
func isSpecial(token string) bool {
	return token == "" || len(token) > 2 && token[0] == '[' && token[len(token)-1] == ']'
}

// isLatin reports whether text is all Latin letters and ASCII digits.
func isLatin(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.Is(unicode.Latin, r) && (r < '0' || r > '9')
	})
}
