package export

import (
	"slices"
	"strings"

	"provd/corpus"
	"provd/document"
	"provd/index"
	"provd/privacy"
	"provd/words"
)

// rendered is a document as it will be written, with what was done to it.
type rendered struct {
	row maskedRow
	// line is the row in JSON, for the formats made of lines.
	line []byte

	words, cutWords, cuts int
	// emptied says that every word was cut.
	emptied bool
	masked  []privacy.Kind
}

// An edit replaces some bytes of a text.
type edit struct {
	start, end int
	with       string
}

// cutMark keeps what stood either side of a cut from reading as one sentence.
const cutMark = "\n\n"

func (j *job) render(entry *index.Entry, doc document.Document, format Format) (*rendered, error) {
	cuts := j.cuts[entry.Ref]
	r := &rendered{cuts: len(cuts)}
	for _, cut := range cuts {
		r.cutWords += cut.To - cut.From
	}
	if r.words = entry.Words - r.cutWords; r.words == 0 && r.cuts > 0 {
		r.emptied = true
		return r, nil
	}
	edits := cutEdits(doc.Text, cuts)
	if j.MaskPersonal {
		// Items are found before the cuts are made, since half of one would not be recognised.
		edits = r.addMasks(edits, doc.Text)
		doc.Title, doc.Author = apply(doc.Title, r.addMasks(nil, doc.Title)), apply(doc.Author, r.addMasks(nil, doc.Author))
	}
	doc.Text = apply(doc.Text, edits)
	r.row.Row = rowOf(&doc)
	if j.Goldfish > 0 {
		r.row.Goldfish = [][]int32{}
		if len(j.GoldfishTiers) == 0 || slices.Contains(j.GoldfishTiers, doc.Tier) {
			r.row.Goldfish = GoldfishSpans(doc.Text, j.Goldfish)
		}
	}
	if format == Parquet {
		return r, nil
	}
	var err error
	r.line, err = r.row.jsonLine()
	return r, err
}

// cutEdits takes out each range of words with the punctuation and space that follow it.
func cutEdits(text string, cuts []corpus.Range) []edit {
	var edits []edit
	var s words.Scanner
	s.Reset(text)
	read := 0
	startOf := func(word int) int {
		for ; read <= word; read++ {
			if !s.Next() {
				return len(text)
			}
		}
		return s.Start
	}
	for _, cut := range cuts {
		e := edit{start: len(strings.TrimRight(text[:startOf(cut.From)], " \t\r\n")), end: startOf(cut.To), with: cutMark}
		if cut.From == 0 {
			e.start = 0
		}
		if e.start == 0 || e.end == len(text) {
			e.with = ""
		}
		edits = append(edits, e)
	}
	return edits
}

// addMasks returns the cuts with an edit for each item of personal data that they leave, in order.
func (r *rendered) addMasks(cuts []edit, text string) []edit {
	var edits []edit
	for _, item := range privacy.Find(text) {
		for len(cuts) > 0 && cuts[0].start <= item.Start {
			edits, cuts = append(edits, cuts[0]), cuts[1:]
		}
		if n := len(edits); n == 0 || edits[n-1].end < item.End {
			edits = append(edits, edit{item.Start, item.End, item.Kind.Mask()})
			r.masked = append(r.masked, item.Kind)
		}
	}
	return append(edits, cuts...)
}

// apply makes edits that are in order of their starts, and may overlap.
func apply(text string, edits []edit) string {
	if len(edits) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, e := range edits {
		out.WriteString(text[done:max(done, e.start)])
		out.WriteString(e.with)
		done = max(done, e.end)
	}
	out.WriteString(text[done:])
	return out.String()
}
