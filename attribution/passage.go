package attribution

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"provd/embedding"
	"provd/words"
)

const (
	// Sentences are joined or cut to these lengths, so that headings, lists and
	// text without punctuation compare like prose.
	minSentenceWords = 6
	maxSentenceWords = 48
	// A stretch with fewer rows than this for each word is in a language that the model does not know.
	minRowsPerWord = 0.3
)

// A passage is a stretch of text with its sentences and their meanings, worked out when first needed.
type passage struct {
	*words.Text
	model *embedding.Model

	cached     []stretch
	sentenceOf []int32
	rows       []embedding.Row
	rowStarts  []int32
	vectors    []embedding.Vector
	gist       *embedding.Vector
}

func (p *passage) sentences() []stretch {
	if p.cached != nil {
		return p.cached
	}
	n := len(p.Keys)
	p.sentenceOf = make([]int32, n)
	for from, to := 0, 1; to <= n; to++ {
		if to < n && (to-from < minSentenceWords || n-to < minSentenceWords/2 || !p.breaksAt(to)) {
			continue
		}
		parts := (to - from + maxSentenceWords - 1) / maxSentenceWords
		for k := range parts {
			s := stretch{from + k*(to-from)/parts, from + (k+1)*(to-from)/parts}
			for i := s.from; i < s.to; i++ {
				p.sentenceOf[i] = int32(len(p.cached))
			}
			p.cached = append(p.cached, s)
		}
		from = to
	}
	return p.cached
}

func (p *passage) breaksAt(i int) bool {
	if p.Spans[i].Start-p.Spans[i-1].End < 2 {
		return false
	}
	_, line, broken := strings.Cut(p.Gap(i), "\n")
	return p.StartsSentence(i) || broken && strings.ContainsAny(line, "-*#•")
}

// isName reports whether word i is a number, or capitalised inside a sentence that is not all capitals.
func (p *passage) isName(i int) bool {
	first, _ := utf8.DecodeRuneInString(p.Raw[p.Spans[i].Start:])
	return unicode.IsDigit(first) || unicode.IsUpper(first) && !p.StartsSentence(i) && !strings.Contains(p.Gap(i), "\n")
}

// numbersItem reports whether word i is the number of an item in a list.
func (p *passage) numbersItem(i int) bool {
	if key := p.Keys[i]; len(key) > 3 || key[0] > '9' || key[len(key)-1] > '9' {
		return false
	}
	after := p.Gap(i + 1)
	return (i == 0 || strings.Contains(p.Gap(i), "\n")) && len(after) > 1 && (after[0] == '.' || after[0] == ')')
}

func (p *passage) rowsOf(s stretch) []embedding.Row {
	if p.rowStarts == nil {
		p.rowStarts, p.rows = make([]int32, len(p.Keys)+1), make([]embedding.Row, 0, len(p.Keys)*5/4)
		for i, key := range p.Keys {
			p.rows = p.model.AppendRows(p.rows, key)
			p.rowStarts[i+1] = int32(len(p.rows))
		}
	}
	return p.rows[p.rowStarts[s.from]:p.rowStarts[s.to]]
}

// understood reports whether there is a model and it knows the language of a stretch.
func (p *passage) understood(s stretch) bool {
	return p.model != nil && float64(len(p.rowsOf(s))) >= minRowsPerWord*float64(s.len())
}

// meaning is the vector of the whole passage.
func (p *passage) meaning() *embedding.Vector {
	if p.gist == nil {
		p.gist = new(embedding.Vector)
		p.model.Embed(p.gist, p.rowsOf(stretch{0, len(p.Keys)}))
	}
	return p.gist
}

// nearest returns the sentence that is closest in meaning to a vector.
func (p *passage) nearest(v *embedding.Vector) (sentence stretch, similarity float32) {
	if p.vectors == nil {
		p.vectors = make([]embedding.Vector, len(p.sentences()))
		for k, s := range p.sentences() {
			p.model.Embed(&p.vectors[k], p.rowsOf(s))
		}
	}
	for k := range p.vectors {
		if cosine := embedding.Cosine(v, &p.vectors[k]); cosine > similarity {
			sentence, similarity = p.cached[k], cosine
		}
	}
	return sentence, similarity
}
