package disclosure_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"provd/curate/curatetest"
	"provd/curate/disclosure"
	"provd/document"
	"provd/index"
	"provd/index/indextest"
)

func summarize(t *testing.T, db index.Database) (summary *disclosure.Summary, page string) {
	t.Helper()
	summary, err := disclosure.Summarize(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	var html strings.Builder
	if err := summary.Page().Write(&html); err != nil {
		t.Fatal(err)
	}
	return summary, html.String()
}

func TestSummaryRanksDomainsBySizeAndLeavesOptOutsOut(t *testing.T) {
	var docs []document.Document
	add := func(id, url, date string, words int) {
		d := curatetest.Doc(id, date, strings.Repeat("word ", words))
		d.URL, d.License = url, "<script>ask</script>"
		docs = append(docs, d)
	}
	for i := 1; i <= 11; i++ {
		add(fmt.Sprint(i), fmt.Sprintf("https://www.site%d.example/", i), fmt.Sprint(2000+i), 10*i)
		add(fmt.Sprint("small", i), "https://site1.example/small", "", 1)
	}
	add("loose", "", "1999-12", 500)
	add("restricted", "https://private.example/", "2030", 1000)
	add("forgotten", "https://gone.example/", "1800", 1000)
	db := indextest.New(t, docs...)
	_, err1 := db.Restrict(t.Context(), index.Request{Selector: index.Selector{IDs: []string{"restricted"}}})
	_, err2 := db.Forget(t.Context(), index.Request{Selector: index.Selector{IDs: []string{"forgotten"}}})
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	s, page := summarize(t, db)
	got := fmt.Sprint(s.Documents, s.Words, s.Published, s.Domains, s.TopDomains, s.WithoutDomain.Words, s.OptOuts)
	if want := "23 1171 {1999-12 2011 12} 11 [{site11.example 1 110 550} {site10.example 1 100 500}] 500 {1 1000 1 1}"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for text, want := range map[string]bool{"site10.example": true, "&lt;script&gt;ask": true, "<script>": false, "private.example": false} {
		if strings.Contains(page, text) != want {
			t.Errorf("the page has %s: want %v", text, want)
		}
	}
}

func TestAnEmptyCorpusHasASummary(t *testing.T) {
	s, page := summarize(t, indextest.New(t))
	if s.TopDomains == nil || s.Years == nil || s.Tiers == nil || strings.Contains(page, "NaN") {
		t.Errorf("got %+v", s)
	}
}
