package api_test

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"provd/api"
	"provd/api/evidence"
	"provd/api/keys"
)

func TestCompareShowsAReaderTheirOwnFilesAndKeepsNothing(t *testing.T) {
	f := start(t, api.Limits{})
	reader, admin, scratch := f.key(keys.Reader), f.key(keys.Admin), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	before := f.ok(admin, "GET /v1/me", nil).Body.String()

	file := decode[object](f.ok(reader, "POST /v1/extract?name=it%27s+mine.txt", orchard))
	question := object{"text": orchard + "\n\n" + tides, "files": []object{file}}
	account := decode[evidence.Account](f.ok(reader, "POST /v1/compare", question))
	if len(account.Sources) != 1 || account.Corpus.Documents != 1 || account.Pieces[0].Passage.Withheld != "" {
		t.Errorf("the account is %+v", account)
	}
	html := f.ok(reader, "POST /v1/evidence", question).Body.String()
	if !strings.Contains(html, account.Corpus.Fingerprint) || !strings.Contains(html, "--corpus &#39;it&#39;&#34;&#39;&#34;&#39;s mine.txt&#39;") {
		t.Errorf("the evidence lacks the fingerprint or a quoted command: %s", html)
	}
	left, usage := must(os.ReadDir(scratch)), decode[object](f.ok(admin, "GET /v1/usage", nil))
	if len(left) > 0 || usage["outputs"] != 0.0 || f.ok(admin, "GET /v1/me", nil).Body.String() != before {
		t.Errorf("something was kept: files %v, usage %v", left, usage)
	}
}

func TestExplanationsShowOnlyWhatTheRoleMaySee(t *testing.T) {
	f := start(t, api.Limits{})
	reader, creator := f.key(keys.Reader), f.key(keys.Creator)
	question := object{"text": strings.Replace(orchard, "raffia", "twine", 1)}
	for _, route := range []string{"POST /v1/explain", "POST /v1/evidence", "POST /v1/holders"} {
		body := f.ok(reader, route, question).Body.String()
		if !strings.Contains(body, "Quince on hawthorn") || strings.Contains(body, "raffia") || strings.Contains(body, "/srv/corpus") {
			t.Errorf("%s gives a reader %s", route, body)
		}
	}
	if body := f.ok(creator, "POST /v1/evidence", question).Body.String(); !strings.Contains(body, "<mark>raffia</mark>") {
		t.Errorf("a creator is not shown their own words: %s", body)
	}
}

func TestExtractRefusesWhatUnpacksToTooMuch(t *testing.T) {
	f := start(t, api.Limits{BodyBytes: 1000, UploadBytes: 100_000})
	reader, auditor, large := f.key(keys.Reader), f.key(keys.Auditor), strings.Repeat("word ", 1000)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	must(packer.Write([]byte(large)))
	must(0, packer.Close())

	for name, body := range map[string]string{"a.txt": large, "a.txt.gz": packed.String()} {
		f.expect(http.StatusRequestEntityTooLarge, request(reader, "POST /v1/extract?name="+name, body))
		f.ok(auditor, "POST /v1/extract?name="+name, body)
	}
}

func TestExtractListsBadRecordsAndGivesTheRest(t *testing.T) {
	f := start(t, api.Limits{})
	reader := f.key(keys.Reader)
	for _, c := range []struct{ name, body, want string }{
		{"a.jsonl", "{\"text\": \"fine\"}\n{broken\n", "[1,1,2]"},
		{"a.png", "\x00\x00\x00\x00", "[0,1,0]"},
	} {
		file := f.ok(reader, "POST /v1/extract?name="+c.name, c.body).Body.String()
		if gjson.Get(file, "[documents.#,rejected,rejections.0.line]").Raw != c.want {
			t.Errorf("%s gives %s", c.name, file)
		}
	}
}

func TestTheDocumentAllowsTheNullsThatCompareTakes(t *testing.T) {
	f := start(t, api.Limits{})
	f.ok(f.key(keys.Reader), "POST /v1/compare", `{"text": "a", "files": [{"name": "a", "documents": [{"text": "a", "url": null}]}]}`)
	types := gjson.Get(f.ok("", "GET /openapi.json", nil).Body.String(), "components.schemas.OwnDocument.properties.url.type")
	if !strings.Contains(types.Raw, "null") {
		t.Errorf("an own document's url is %s", types)
	}
}
