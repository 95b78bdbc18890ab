package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"provd/document"
	"provd/index"
	"provd/index/digest"
)

// Query asks for the usage of some documents.
type Query struct {
	// Selectors must all match a document. The first should be the narrowest.
	Selectors []index.Selector
	// Since and Until are inclusive UTC dates, as YYYY, YYYY-MM or YYYY-MM-DD.
	Since, Until string
	// Monthly makes the periods months instead of days.
	Monthly bool
	// Offset and Limit choose a page of Report.Documents.
	Offset, Limit int
}

// Report is usage in total and divided in three ways. Its lists are never nil.
type Report struct {
	Use
	Periods        []Period    `json:"periods" doc:"In order of time. Periods without use are left out."`
	Publishers     []Publisher `json:"publishers" doc:"Most words first."`
	Documents      []Document  `json:"documents" doc:"One page of the documents, most words first."`
	DocumentsTotal int         `json:"documents_total"`
}

// Period is the use in one day or month.
type Period struct {
	Period string `json:"period" doc:"YYYY-MM-DD or YYYY-MM, in UTC."`
	Use
}

// Publisher is the use of one publisher's documents.
type Publisher struct {
	Publisher string `json:"publisher"`
	Use
}

// Document is the use of one document.
type Document struct {
	Key       string `json:"key"`
	ID        string `json:"id"`
	URL       string `json:"url"`
	Title     string `json:"title"`
	Publisher string `json:"publisher"`
	Use
}

// Report sums up all that was recorded before the call. Names come from the
// corpus as it is now, so usage follows a document whose publisher is corrected.
func (l *Ledger) Report(ctx context.Context, query Query) (Report, error) {
	if err := l.Flush(ctx); err != nil {
		return Report{}, err
	}
	docs, err := l.subjects(ctx, &query)
	if err != nil {
		return Report{}, err
	}
	var total Use
	periods, publishers, documents := map[string]Use{}, map[string]Use{}, map[string]Use{}
	for counter, err := range l.counters(ctx, keysOf(docs)) {
		if err != nil {
			return Report{}, err
		}
		if meta, ok := docs[counter.key]; ok && query.covers(counter.day) {
			period := query.period(counter.day)
			total = total.plus(counter.use)
			periods[period] = periods[period].plus(counter.use)
			publishers[meta.Publisher] = publishers[meta.Publisher].plus(counter.use)
			documents[counter.key] = documents[counter.key].plus(counter.use)
		}
	}

	report := Report{Use: total, Periods: []Period{}, Publishers: []Publisher{}, Documents: []Document{}, DocumentsTotal: len(documents)}
	for _, period := range slices.Sorted(maps.Keys(periods)) {
		report.Periods = append(report.Periods, Period{period, periods[period]})
	}
	for _, name := range mostUsed(publishers) {
		report.Publishers = append(report.Publishers, Publisher{name, publishers[name]})
	}
	page := mostUsed(documents)[min(query.Offset, len(documents)):]
	for _, key := range page[:min(query.Limit, len(page))] {
		meta := docs[key]
		report.Documents = append(report.Documents, Document{key, meta.ID, meta.URL, meta.Title, meta.Publisher, documents[key]})
	}
	return report, nil
}

// subjects returns the documents that a query is about. Where it names none,
// they are found from the ledger, which is far smaller than the corpus.
func (l *Ledger) subjects(ctx context.Context, query *Query) (map[string]document.Meta, error) {
	if len(query.Selectors) > 0 {
		docs, err := l.find(ctx, query.Selectors[0])
		for _, selector := range query.Selectors[1:] {
			labels := selector.Labels()
			maps.DeleteFunc(docs, func(_ string, meta document.Meta) bool { return !labels.HasAny(digest.Labels(&meta)...) })
		}
		return docs, err
	}
	var used []string
	for counter, err := range l.counters(ctx, nil) {
		if err != nil {
			return nil, err
		}
		if len(used) == 0 || used[len(used)-1] != counter.key {
			used = append(used, counter.key)
		}
	}
	if len(used) == 0 {
		return map[string]document.Meta{}, nil
	}
	return l.find(ctx, index.Selector{Keys: used})
}

func (q *Query) covers(day string) bool {
	return day >= q.Since && (day <= q.Until || strings.HasPrefix(day, q.Until))
}

func (q *Query) period(day string) string {
	if q.Monthly {
		return day[:len("YYYY-MM")]
	}
	return day
}

func mostUsed(uses map[string]Use) []string {
	return slices.SortedFunc(maps.Keys(uses), func(a, b string) int {
		return cmp.Or(cmp.Compare(uses[b].Words, uses[a].Words), cmp.Compare(a, b))
	})
}
