package view

import (
	"strings"

	"provd/cmd/provd/terminal"
	"provd/index"
	"provd/ingest"
)

// Ingested is the outcome of an ingest.
type Ingested struct {
	index.IngestReceipt
	Rejected int     `json:"rejected"`
	Seconds  float64 `json:"seconds"`
}

// Accepted counts the records that were read as documents, whatever became of them.
func (r *Ingested) Accepted() int {
	return r.Added + r.Updated + r.Unchanged + r.Blocked + r.Superseded
}

// Ingest shows what became of the records of an ingest.
func Ingest(p *terminal.Printer, result Ingested) {
	parts := []string{"Added " + terminal.Count(result.Added, "document")}
	for _, outcome := range []struct {
		count int
		what  string
	}{
		{result.Updated, "updated"},
		{result.Unchanged, "unchanged"},
		{result.Superseded, "replaced by a later record with the same id and URL"},
		{result.Blocked, "kept out because forgotten"},
		{result.Rejected, "rejected"},
	} {
		if outcome.count > 0 {
			parts = append(parts, terminal.Number(outcome.count)+" "+outcome.what)
		}
	}
	p.Sentence(terminal.Bold, "%s.", strings.Join(parts, ", "))
	if result.Words > 0 {
		p.Printf("Indexed %s (%s) in %.1f s. ", terminal.Count(result.Words, "word"), terminal.Bytes(result.TextBytes), result.Seconds)
	}
	p.Printf("The database holds %s.\n", terminal.Count(result.Documents, "document"))
}

// Preview shows how the first records of each file would become documents.
func Preview(p *terminal.Printer, samples []ingest.Sample) {
	const pathWidth, restOfLine = 22, 38
	for i := range samples {
		sample := &samples[i]
		doc := &sample.Document
		from := map[string]string{}
		for _, mapping := range sample.Mapping {
			from[mapping.Field] = "← " + mapping.From
		}
		var rows [][]any
		for _, field := range [][2]string{
			{"id", doc.ID}, {"source", doc.Collection}, {"url", doc.URL}, {"title", doc.Title}, {"author", doc.Author},
			{"publisher", doc.Publisher}, {"date", doc.Date}, {"crawled", doc.Crawled},
			{"license", doc.License}, {"tier", string(doc.Tier)}, {"text", doc.Text},
		} {
			if name, value := field[0], field[1]; value != "" {
				rows = append(rows, []any{
					name, p.Styled(terminal.Dim, terminal.Shorten(from[name], pathWidth)),
					terminal.Shorten(value, max(p.Width()-restOfLine, pathWidth)),
				})
			}
		}
		p.Printf("%s\n", p.Styled(terminal.Bold, terminal.Sprintf("%s:%d", doc.File, max(doc.Line, 1))))
		p.Table("  ", rows)
		if len(sample.Unused) > 0 {
			p.Wrap("  ", "  ", terminal.Span{Text: "not used: " + clip(strings.Join(sample.Unused, ", ")), Style: terminal.Dim})
		}
		p.Printf("\n")
	}
	p.Printf("This was a dry run: nothing was stored.\n")
}
