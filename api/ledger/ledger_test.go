package ledger_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"provd/api/ledger"
	"provd/attribution"
	"provd/document"
	"provd/index"
	"provd/index/indextest"
)

// flaky is a database whose State refuses changes while it is down.
type flaky struct {
	index.Database
	down bool
}

type downState struct{ index.State }

func (downState) Apply(context.Context, ...index.Change) error { return errors.New("down") }

func (f *flaky) State() index.State {
	if f.down {
		return downState{f.Database.State()}
	}
	return f.Database.State()
}

func TestReportSumsWhatSeveralServersRecord(t *testing.T) {
	var docs []document.Document
	for i := range 40 {
		docs = append(docs, document.Document{Text: fmt.Sprint("text ", i), Meta: document.Meta{ID: fmt.Sprint(i), Publisher: fmt.Sprint("press ", i%2)}})
	}
	db := &flaky{Database: indextest.New(t, docs...)}
	var day time.Time
	servers := []*ledger.Ledger{ledger.New(db, func() time.Time { return day }), ledger.New(db, func() time.Time { return day })}
	for i, date := range []string{"2030-01-31", "2030-02-01", "2030-02-01", "2030-02-28"} {
		day, _ = time.Parse(time.DateOnly, date)
		for n, doc := range docs {
			servers[i%2].Record(&attribution.Result{Sources: []attribution.Source{{Meta: doc.Meta, Matches: []attribution.Match{{Words: n}, {Words: 1}}}}})
		}
	}
	db.down = true
	if servers[1].Flush(t.Context()) == nil {
		t.Fatal("a failed flush was not reported")
	}
	db.down = false
	if err := servers[1].Flush(t.Context()); err != nil {
		t.Fatal(err)
	}

	odd := []index.Selector{{Publishers: []string{"Press 1"}}}
	for want, query := range map[string]ledger.Query{
		"{3280 160} [{2030-01 {820 40}} {2030-02 {2460 120}}] [{press 1 {1680 80}} {press 0 {1600 80}}] 39 of 40": {Monthly: true, Limit: 1},
		"{840 40} [{2030-02-01 {840 40}}] [{press 1 {840 40}}] 37 of 20":                                          {Selectors: odd, Since: "2030-02", Until: "2030-02-27", Offset: 1, Limit: 1},
		"{420 20} [{2030-01-31 {420 20}}] [{press 1 {420 20}}] 39 of 20":                                          {Selectors: odd, Until: "2030-01", Limit: 5},
	} {
		report, err := servers[0].Report(t.Context(), query)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%v %v %v %s of %d", report.Use, report.Periods, report.Publishers, report.Documents[0].ID, report.DocumentsTotal); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
