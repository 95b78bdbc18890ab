package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"provd/document"
	"provd/ingest"
)

// describe lists the fields that a document has.
func describe(d document.Document) string {
	var parts []string
	for i, value := range []string{d.Text, d.ID, d.URL, d.Title, d.Author, d.Publisher, d.Date, d.License, d.Collection, d.Crawled} {
		if name := ingest.FieldNames()[i]; value != "" && (name != "id" || len(value) != 32) {
			parts = append(parts, name+"="+value)
		}
	}
	return strings.Join(parts, "; ")
}

func TestKnownLayouts(t *testing.T) {
	for _, c := range []struct{ name, record, want string }{
		{
			"Dolma",
			`{"id":"1","source":"news","text":"t","created":"2023-01-27T21:38:46Z","metadata":{"url":"https://a.example.org/1","license":"MIT","authors":[{"name":"Harbour Desk"},"Tide Office"]}}`,
			"text=t; id=1; url=https://a.example.org/1; author=Harbour Desk, Tide Office; publisher=example.org; license=MIT; source=news; crawled=2023-01-27",
		},
		{"FineWeb", `{"text":"t","dump":"CC-MAIN-2023-14","date":"2023-03-20T08:00:00Z"}`, "text=t; crawled=2023-03-20"},
		{"C4", `{"text":"t","timestamp":"2019-04-25 12:57:54"}`, "text=t; crawled=2019-04-25"},
		{"C4 with date", `{"text":"t","url":"http://example.org","date":"2019-04-21T18:54:04Z"}`, "text=t; url=http://example.org; publisher=example.org; crawled=2019-04-21"},
		{"own date", `{"text":"t","date":"2019-04-21T18:54:04Z"}`, "text=t; date=2019-04-21"},
		{"RedPajama", `{"text":"t","meta":"{'title': 'Tide\\'s end', 'publication_date': 1901, 'x': None}"}`, "text=t; title=Tide's end; date=1901"},
		{"RedPajama 2", `{"raw_content":"t","meta":"{\"title\": \"Tides\"}"}`, "text=t; title=Tides"},
		{"the Pile", `{"text":"t","meta":{"pile_set_name":"Pile-CC"}}`, "text=t; source=Pile-CC"},
		{"Common Corpus", `{"identifier":"https://example.org/b","creator":"Tide Office","date":1850.0,"text":"t"}`, "text=t; id=https://example.org/b; url=https://example.org/b; author=Tide Office; publisher=example.org; date=1850"},
		{
			"The Stack",
			`{"hexsha":"ab","content":"t","max_stars_repo_name":"desk/tides","max_stars_repo_path":"a b.go","max_stars_repo_head_hexsha":"cd","max_stars_repo_licenses":["MIT","ISC"]}`,
			"text=t; id=ab; url=https://github.com/desk/tides/blob/cd/a%20b.go; title=a b.go; publisher=desk/tides; license=MIT AND ISC",
		},
		{"missing values", `{"text":"t","id":"None","url":"N/A","publisher":"NULL","author":"nan","date":"\\N","title":"NaN"}`, "text=t; id=None; title=NaN"},
		{"outer wins", `{"metadata":{"title":"inner"},"Title":"outer","text":"t","id":12345678901234567890}`, "text=t; id=12345678901234567890; title=outer"},
	} {
		d, err := ingest.FromJSON([]byte(c.record), ingest.Options{})
		if got := describe(d); got != c.want || err != nil {
			t.Errorf("%s:\n got %s, %v\nwant %s", c.name, got, err, c.want)
		}
	}
}

func TestOptionsMapFieldsAndFillGaps(t *testing.T) {
	fields, err := ingest.ParseFields([]string{"text=Body", "licence=info.terms.0"})
	must(t, err)
	opts := ingest.Options{Fields: fields, License: "CC0-1.0", Publisher: "Harbour Desk", Background: true}
	for record, want := range map[string]string{
		`{"body":"b","text":"t","info":{"terms":["mit"]},"publisher":"Own"}`: "text=b; publisher=Own; license=MIT",
		`{"body":"b","url":"https://example.org"}`:                           "text=b; url=https://example.org; publisher=Harbour Desk; license=CC0-1.0",
	} {
		if d, err := ingest.FromJSON([]byte(record), opts); describe(d) != want || !d.Background || err != nil {
			t.Errorf("%s gives %s, %v", record, describe(d), err)
		}
	}
}

func TestAMissingIDIsAHashOfTheText(t *testing.T) {
	docs := read(t, "a.jsonl", `{"text":"a"}`+"\n"+`{"text":"b"}`+"\n"+`{"text":"a","title":"again"}`)
	if docs[0].ID != "ca978112ca1bbdcafac231b39a23dc4d" || docs[0].ID == docs[1].ID || docs[0].ID != docs[2].ID {
		t.Errorf("ids of %+v", docs)
	}
}

func TestDoubtfulDatesKeepTheDocument(t *testing.T) {
	for dates, want := range map[string]string{
		"01/02/2024 15/03/2024":            "[2024-02-01 2024-03-15] []",
		"01/02/2024 03/15/2024":            "[2024-01-02 2024-03-15] []",
		"01/02/2024 15/03/2024 03/15/2024": "[2024 2024-03-15 2024-03-15] [2]",
		"n/a soon 01/02/2024":              "[  2024] [3 4]",
	} {
		var got []string
		var warned []int
		table := "text,date\nt," + strings.ReplaceAll(dates, " ", "\nt,")
		opts := ingest.Options{Warn: func(err *ingest.RecordError) { warned = append(warned, err.Line) }}
		docs, _ := collect(t, ingest.ReadBytes(t.Context(), "a.csv", []byte(table), opts))
		for _, d := range docs {
			got = append(got, d.Date)
		}
		if fmt.Sprint(got, warned) != want {
			t.Errorf("%s: dates and warned lines are %v %v, want %s", dates, got, warned, want)
		}
	}
}

func TestPreview(t *testing.T) {
	dir := folder(t, "a.jsonl", strings.Repeat(`{"content":"t","meta":{"url":"u"},"score":1}`+"\n", 5), "b.txt", "b")
	samples, _ := collect(t, ingest.Preview(t.Context(), []string{dir}, ingest.Options{}, 2))
	if got := fmt.Sprint(len(samples), samples[0].Mapping, samples[0].Unused); got != "3 [{text content} {url meta.url}] [score]" {
		t.Error(got)
	}
}
