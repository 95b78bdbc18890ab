package api_test

import (
	"net/http"
	"strings"
	"testing"

	"provd/api"
	"provd/api/keys"
	"provd/api/ledger"
	"provd/corpus"
	"provd/index"
)

type receipt struct {
	index.IngestReceipt
	Rejected   int
	Rejections []struct{ Line int }
}

type hit struct {
	Key, Text, License string
	Readable           bool
}

func TestDocumentsAreAddedFoundAndRead(t *testing.T) {
	f := start(t, api.Limits{})
	added := decode[receipt](f.ok("", "POST /v1/documents?license=MIT", `{"documents": [
		{"id": "quince", "url": "https://example.com/jam", "title": "Marmelo jam", "text": "Simmer the quince 🍐 slowly."}, {"id": 2}, 3]}`))
	if added.Added != 1 || added.Rejected != 2 || added.Rejections[0].Line != 2 {
		t.Errorf("receipt: %+v", added)
	}
	if count := decode[corpus.Count](f.ok("", "POST /v1/count", object{"phrase": "QUINCE"})); count != (corpus.Count{Count: 2, Documents: 2}) {
		t.Errorf("count: %+v", count)
	}
	found := decode[struct{ Hits []hit }](f.ok("", "GET /v1/documents?q=marmelo", nil)).Hits[0]
	f.expect(http.StatusConflict, request("", "GET /v1/documents/quince", nil))
	for target, want := range map[string]string{
		found.Key:                            "Simmer the quince 🍐 slowly.",
		"quince?url=https://example.com/jam": "Simmer the quince 🍐 slowly.",
		found.Key + "?start=18&end=21":       "🍐 s",
		found.Key + "?start=99":              "",
		"news%2F1?end=6":                     "🌊 Café",
	} {
		if got := decode[hit](f.ok("", "GET /v1/documents/"+target, nil)).Text; got != want || found.License != "MIT" {
			t.Errorf("%s: %q under %q", target, got, found.License)
		}
	}
}

func TestUploadsOfOneNameKeepApartAndOpenNoPath(t *testing.T) {
	f := start(t, api.Limits{})
	for _, c := range []struct {
		text  string
		added int
	}{{"The first book's opening.", 1}, {"The second book's opening.", 1}, {"The first book's opening.", 0}} {
		got := decode[receipt](f.ok("", "POST /v1/upload?name="+f.folder+"/chapter1.txt", c.text))
		if got.Added != c.added || got.Updated != 0 {
			t.Errorf("%s: %+v", c.text, got)
		}
	}
	if got := decode[receipt](f.ok("", "POST /v1/upload?name=book.epub", "not a book")); got.Rejected != 1 {
		t.Errorf("a bad file: %+v", got)
	}
}

func TestWhatWeakerRolesSeeOfDocuments(t *testing.T) {
	f := start(t, api.Limits{})
	reader, creator := f.key(keys.Reader), f.add(keys.Key{Role: keys.Creator, Domain: "example.net"})
	f.expect(http.StatusForbidden, request(creator, "GET /v1/documents/news%2F1", nil))
	for _, target := range []string{"/v1/documents", "/v1/stats", "/v1/me"} {
		if body := f.ok(reader, "GET "+target, nil).Body.String(); strings.Contains(body, "/srv") || strings.Contains(body, f.folder) || strings.Contains(body, "Grafting") {
			t.Errorf("%s: %s", target, body)
		}
	}
	if own := f.ok(creator, "GET /v1/documents/quince", nil).Body.String(); !strings.Contains(own, "Grafting") || strings.Contains(own, "pomona") {
		t.Errorf("own document: %s", own)
	}
}

func TestUsageIsCountedScopedAndKept(t *testing.T) {
	f := start(t, api.Limits{})
	reader, creator, auditor := f.key(keys.Reader), f.key(keys.Creator), f.key(keys.Auditor)
	f.trace(reader, object{"text": tides})
	words := int64(f.trace(reader, object{"text": orchard}).Sources[0].Matches[0].Words)
	f.ok(reader, "POST /v1/attribute/batch", object{"text": orchard})
	f.trace(reader, object{"text": orchard, "unbilled": true})
	f.trace(creator, object{"text": orchard})
	f.stop()
	f.open()

	f.expect(http.StatusUnprocessableEntity, request(auditor, "GET /v1/usage?until=", nil))
	f.expect(http.StatusUnprocessableEntity, request(auditor, "GET /v1/usage?publisher=100%", nil))
	for _, c := range []struct {
		token, query string
		outputs      int64
	}{
		{auditor, "", 3}, {auditor, "publisher=harbour+desk", 1}, {auditor, "id=quince&domain=example.org", 0}, {auditor, "until=2000", 0},
		{creator, "", 2}, {creator, "publisher=Harbour+Desk", 0}, {creator, "url=orchard.example.net/quince&by=month", 2},
	} {
		report := decode[ledger.Report](f.ok(c.token, "GET /v1/usage?"+c.query, nil))
		if report.Outputs != c.outputs || c.token == creator && report.Words != c.outputs*words {
			t.Errorf("%q: %+v", c.query, report)
		}
	}
}
