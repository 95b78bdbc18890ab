package dedup

import (
	"context"
	"math/bits"

	"provd/corpus"
	"provd/index"
)

// Report is all that is duplicated in a corpus. Its lists are never nil.
type Report struct {
	Documents int   `json:"documents"`
	Words     int64 `json:"words"`
	// Embeddings says whether semantic duplicates were looked for.
	Embeddings bool `json:"embeddings"`
	// Duplicates counts the copies in all clusters, and Kinds divides them.
	Duplicates     int          `json:"duplicates"`
	DuplicateWords int64        `json:"duplicate_words"`
	Kinds          map[Kind]int `json:"kinds"`
	// FreerLicenses counts the copies with a freer licence than their origin.
	FreerLicenses int       `json:"freer_licenses"`
	Histogram     []Bin     `json:"histogram"`
	Clusters      []Cluster `json:"clusters"`
	// Passages leaves out the copies in clusters, which repeat all of their origin.
	Passages []Passage `json:"passages"`
}

// Bin counts the distinct works, and the repeated passages, that From to To documents hold.
type Bin struct {
	From     int `json:"from"`
	To       int `json:"to"`
	Works    int `json:"works"`
	Passages int `json:"passages"`
}

// Find reports the duplicates of a corpus. The report depends neither on the
// number of cores nor on the order in which documents were ingested.
func Find(ctx context.Context, snapshot index.Snapshot, options Options) (Report, error) {
	s, err := NewSurvey(ctx, snapshot, options)
	if err != nil {
		return Report{}, err
	}
	summary := snapshot.Summary()
	r := Report{Documents: summary.Documents, Words: summary.Words, Embeddings: s.model != nil, Kinds: map[Kind]int{}}
	for _, kind := range Kinds() {
		r.Kinds[kind] = 0
	}
	if r.Clusters, err = s.Clusters(ctx); err != nil {
		return Report{}, err
	}
	copies := map[corpus.Ref]bool{}
	for _, cluster := range r.Clusters {
		r.bin(1+len(cluster.Copies)).Works++
		for _, c := range cluster.Copies {
			copies[c.Ref] = true
			r.count(&c)
		}
	}
	r.bin(1).Works = r.Documents - r.Duplicates - len(r.Clusters)
	if r.Passages, err = s.passages(ctx, func(entry *index.Entry) bool { return !copies[entry.Ref] }); err != nil {
		return Report{}, err
	}
	for _, passage := range r.Passages {
		r.bin(passage.Documents).Passages++
	}
	return r, nil
}

func (r *Report) count(c *Copy) {
	r.Duplicates++
	r.DuplicateWords += int64(c.Words)
	r.Kinds[c.Kind]++
	if c.FreerLicense {
		r.FreerLicenses++
	}
}

// bin returns the bin for a number of documents: 1, 2, 3 to 4, 5 to 8 and so on.
func (r *Report) bin(documents int) *Bin {
	at := bits.Len(uint(documents - 1))
	for next := len(r.Histogram); next <= at; next++ {
		r.Histogram = append(r.Histogram, Bin{From: 1<<next/2 + 1, To: 1 << next})
	}
	return &r.Histogram[at]
}
