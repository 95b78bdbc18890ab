package search

import (
	"slices"
	"strings"

	"provd/document"
	"provd/words"
)

type field struct {
	name string
	// weight is what a word counts for when it is found in this field.
	weight float64
	text   string
}

// fields returns what is searched. People look for a work by its title, then by who made it.
func fields(meta *document.Meta) []field {
	return []field{
		{"title", 4, meta.Title}, {"author", 3, meta.Author}, {"publisher", 2, meta.Publisher},
		{"domain", 2, document.Host(meta.URL)}, {"license", 1, meta.License}, {"url", 1, meta.URL}, {"id", 1, meta.ID},
	}
}

// Terms returns the terms by which a document is found: each word of its
// metadata, alone and after the name of its field. Words are split and folded
// as those of a text are, in every script.
func Terms(meta *document.Meta) []string {
	var terms []string
	for _, field := range fields(meta) {
		for _, key := range words.Split(field.text).Keys {
			terms = append(terms, key, field.name+":"+key)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Query is the text of a search, parsed.
type Query struct {
	// Terms are those that a document must all have.
	Terms []string
	keys  []string
}

// Parse reads words, each of which may follow a field's name and a colon.
// A field's words may be in quotes, as in author:"harbour desk".
func Parse(text string) Query {
	var query Query
	prefix, quoted := "", false
	for token := range strings.FieldsSeq(text) {
		if !quoted {
			prefix = ""
			name, rest, found := strings.Cut(token, ":")
			name = strings.Replace(strings.ToLower(name), "licence", "license", 1)
			if found && slices.ContainsFunc(fields(&document.Meta{}), func(f field) bool { return f.name == name }) {
				prefix, token = name+":", rest
			}
		}
		if marks := strings.Count(token, `"`) + strings.Count(token, "“") + strings.Count(token, "”"); marks%2 == 1 {
			quoted = !quoted
		}
		for _, key := range words.Split(token).Keys {
			query.Terms, query.keys = append(query.Terms, prefix+key), append(query.keys, key)
		}
	}
	return query
}

// Score ranks a document that has the query's terms: by the weight of the fields
// that hold its words, and the share of each field that they make up. It looks
// at no other document, so the order does not depend on how a corpus is stored.
func (q Query) Score(meta *document.Meta) (score float64) {
	if len(q.keys) == 0 {
		return 0
	}
	for _, field := range fields(meta) {
		keys := words.Split(field.text).Keys
		for _, key := range q.keys {
			if slices.Contains(keys, key) {
				score += field.weight * (1 + 1/float64(len(keys)))
			}
		}
	}
	return score
}
