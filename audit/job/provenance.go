package job

import (
	"cmp"
	"fmt"
	"strconv"

	"provd/attribution"
	"provd/audit/summary"
	"provd/index"
)

// CorpusOf identifies a database for a report.
func CorpusOf(snapshot index.Snapshot, inputs []index.Input) summary.Corpus {
	size := snapshot.Summary()
	corpus := summary.Corpus{Documents: size.Documents, Words: size.Words, Fingerprint: snapshot.Fingerprint(), Inputs: &summary.Files{Listed: []summary.File{}}}
	if model := snapshot.Model(); model != nil && size.Embeddings {
		corpus.Model, corpus.ModelSHA256 = model.Name(), model.ID()
	}
	for _, input := range inputs {
		corpus.Inputs.Add(input.Path, input.Size, input.SHA256)
	}
	return corpus
}

// terms are all that a result depends on, besides its output.
func (r *run) terms() string {
	snapshot := r.db.Snapshot
	return fmt.Sprintf("%q %s %t %#v", r.Version, snapshot.Fingerprint(), snapshot.Summary().Embeddings, r.Attribution)
}

// flags lists the settings that shape the figures, as the command line has them.
func (j *Job) flags() []string {
	var flags []string
	add := func(prefix string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, prefix+summary.Quoted(value))
			}
		}
	}
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	filter, fields := &j.Attribution.Filter, &j.Layout.Fields
	add("--min-confidence ", number(cmp.Or(j.Attribution.MinConfidence, attribution.DefaultMinConfidence)))
	for _, tier := range filter.Tiers {
		add("--tier ", string(tier))
	}
	add("--publisher ", filter.Publishers...)
	add("--domain ", filter.Domains...)
	add("--since ", filter.Since)
	add("--until ", filter.Until)
	add("--field text=", fields.Text...)
	add("--field prompt=", fields.Prompt...)
	add("--field id=", fields.ID)
	add("--field conversation=", fields.Conversation)
	add("--group-by ", j.Layout.GroupBy...)
	if j.measured().Contamination {
		flags = append(flags, "--benchmark")
	}
	if j.Pool > 0 {
		add("--pool ", j.Pool.String())
	}
	for _, gate := range j.Gates {
		add("--fail-on ", gate.Subject+":"+number(gate.Limit))
	}
	return flags
}
