package api_test

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/tidwall/gjson"

	"provd/api"
	"provd/document"
)

func TestTheDocumentAllowsOnlyDomainsThatTheDatabaseTakes(t *testing.T) {
	f := start(t, api.Limits{})
	schemas := gjson.Get(f.ok("", "GET /openapi.json", nil).Body.String(), "components.schemas")
	allowed := regexp.MustCompile(schemas.Get("SelectionRequest.properties.domains.items.pattern").Str)
	for r := range rune(0x10000) {
		if domain := string(r) + "é-1." + string(r); allowed.MatchString(domain) && document.CheckDomain(domain) != nil {
			t.Errorf("%q is allowed, but is no domain", domain)
		}
	}
	f.ok("", "POST /v1/restrict", object{"domains": []string{"bücher.example", "例え.jp", "a_b.example.org"}})
	f.expect(http.StatusUnprocessableEntity, request("", "POST /v1/restrict", object{"domains": []string{"https://example.org/page"}}))
}
