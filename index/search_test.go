package index_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"provd/document"
	"provd/index"
	"provd/index/indextest"
)

func TestSearch(t *testing.T) {
	docs := articles(0, 6, 1)
	docs[1].Title, docs[2].Author, docs[3].Title = "The **Lighthouse**", "Lighthouse Desk", "東京の灯台"
	docs[4].License, docs[5].Title = "MIT", "Lighthouse, withdrawn"
	db := indextest.New(t, docs...)
	indextest.Ingest(t, db, article(5, 2))
	must(db.Restrict(t.Context(), byID("a2")))(t)
	for query, want := range map[index.SearchQuery]string{
		{}:                                   "a0 a1 a2 a3 a4 a5",
		{Limit: 2, Offset: 3}:                "a3 a4",
		{Offset: 9}:                          "",
		{Text: "LIGHTHOUSE"}:                 "a1 a2",
		{Text: "author:lighthouse"}:          "a2",
		{Text: `author:"desk lighthouse" 0`}: "a2",
		{Text: "licence:mit tide"}:           "a4",
		{Text: "灯台"}:                         "a3",
		{Text: "site1.example"}:              "a1 a4",
		{Text: "ferry"}:                      "",
		{Text: `"(*`}:                        "",
		{Text: "tide", Year: "2021"}:         "a5",
		{Tier: document.OptedOut}:            "a2",
		{License: "mit"}:                     "a4",
		{URL: "site2.example/5"}:             "a5",
		{Domain: "site0.example", Publisher: "desk 1"}: "a3",
	} {
		var ids []string
		for _, hit := range must(db.Search(t.Context(), query))(t).Hits {
			ids = append(ids, hit.ID)
		}
		equal(t, fmt.Sprintf("%+v", query), strings.Join(ids, " "), want)
	}

	result := must(db.Search(t.Context(), index.SearchQuery{Text: "tide", Limit: 1}))(t)
	equal(t, "total", result.Total, 4)
	equal(t, "facets", fmt.Sprint(names(result.Facets.Tiers), names(result.Facets.Licenses)), "[attribution=3 opted-out=1] [CC-BY-4.0=3 MIT=1]")

	for _, query := range []index.SearchQuery{{Limit: -1}, {Offset: 1 << 30}, {Tier: "free"}, {Text: strings.Repeat("a ", 4096)}} {
		_, err := db.Search(t.Context(), query)
		equal(t, "refused", errors.Is(err, index.ErrInvalid), true)
	}
}

func names(groups []index.Group) (list []string) {
	for _, group := range groups {
		list = append(list, fmt.Sprintf("%s=%d", group.Name, group.Documents))
	}
	return list
}

func TestStats(t *testing.T) {
	s := stats(t, indextest.New(t, append(articles(0, 4, 1), document.Document{Text: "Two words"})...))
	equal(t, "sizes", [3]int64{int64(s.Documents), s.Words, s.TextBytes}, [3]int64{5, 4*13 + 2, int64(4*len(article(0, 1).Text) + 9)})
	equal(t, "domains", fmt.Sprint(names(s.Domains)), "[site0.example=2 =1 site1.example=1 site2.example=1]")
	equal(t, "years", fmt.Sprint(names(s.Years)), "[=1 2020=2 2021=2]")
	equal(t, "tiers", fmt.Sprint(names(s.Tiers)), "[attribution=4 unknown=1]")
}
