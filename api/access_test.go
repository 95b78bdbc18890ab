package api_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"provd/api"
	"provd/api/jobs"
	"provd/api/keys"
)

// call is a request that succeeds for a role and those above it; "" is anyone.
type call struct {
	role   keys.Role
	target string
	body   any
	status int
}

// calls has an entry for every route of the OpenAPI document.
func calls() map[string]call {
	text, selection := object{"text": tides}, object{"ids": []string{"quince"}, "dry_run": true}
	return map[string]call{
		"GET /healthz":                 {},
		"GET /readyz":                  {},
		"GET /metrics":                 {role: keys.Auditor},
		"GET /v1/me":                   {role: keys.Reader},
		"GET /v1/stats":                {role: keys.Reader},
		"POST /v1/attribute":           {role: keys.Reader, body: text},
		"POST /v1/attribute/batch":     {role: keys.Reader, body: text},
		"GET /v1/documents":            {role: keys.Reader, target: "/v1/documents?q=quince"},
		"GET /v1/documents/{document}": {role: keys.Creator, target: "/v1/documents/quince"},
		"POST /v1/explain":             {role: keys.Reader, body: text},
		"POST /v1/evidence":            {role: keys.Reader, body: text},
		"POST /v1/holders":             {role: keys.Reader, body: text},
		"POST /v1/extract":             {role: keys.Reader, target: "/v1/extract?name=a.txt", body: tides},
		"POST /v1/compare":             {role: keys.Reader, body: object{"text": tides, "files": []object{{"name": "a.txt", "documents": []object{text}}}}},
		"GET /v1/examples":             {role: keys.Reader},
		"GET /v1/tiers":                {role: keys.Reader},
		"GET /v1/usage":                {role: keys.Creator},
		"POST /v1/count":               {role: keys.Auditor, body: object{"phrase": "the harbour"}},
		"POST /v1/audits":              {role: keys.Auditor, body: text, status: http.StatusAccepted},
		"GET /v1/audits":               {role: keys.Auditor},
		"GET /v1/audits/{id}":          {role: keys.Auditor},
		"GET /v1/audits/{id}/results":  {role: keys.Auditor},
		"DELETE /v1/audits/{id}":       {role: keys.Auditor, status: http.StatusNoContent},
		"POST /v1/documents":           {role: keys.Admin, body: object{"documents": []object{{"text": "one more"}}}},
		"POST /v1/upload":              {role: keys.Admin, target: "/v1/upload?name=a.txt", body: "and another"},
		"POST /v1/forget":              {role: keys.Admin, body: selection},
		"POST /v1/restrict":            {role: keys.Admin, body: selection},
	}
}

func TestEveryRouteWithEveryRole(t *testing.T) {
	f := start(t, api.Limits{})
	tokens := map[keys.Role]string{}
	for _, role := range keys.Roles() {
		tokens[role] = f.key(role)
	}
	document := decode[struct {
		Paths map[string]map[string]struct {
			Role keys.Role `json:"x-role"`
		}
	}](f.ok("", "GET /openapi.json", nil))
	page, untried := f.ok("", "GET /docs", nil).Body.String(), calls()

	for path, methods := range document.Paths {
		for method, operation := range methods {
			method = strings.ToUpper(method)
			pattern := method + " " + path
			c, listed := untried[pattern]
			if !listed || operation.Role != c.role || !strings.Contains(page, pattern) {
				t.Errorf("%s is documented for %q: calls() and /docs must agree", pattern, operation.Role)
				continue
			}
			delete(untried, pattern)
			if c.target == "" {
				c.target = path
			}
			for _, role := range append(keys.Roles(), "") {
				target := c.target
				if strings.Contains(target, "{id}") {
					job := decode[jobs.Job](f.expect(http.StatusAccepted, request(tokens[keys.Auditor], "POST /v1/audits", "")))
					target = strings.Replace(target, "{id}", job.ID, 1)
				}
				f.expect(c.statusFor(role), request(tokens[role], method+" "+target, c.body))
			}
		}
	}
	if len(untried) > 0 {
		t.Errorf("not in the OpenAPI document: %v", untried)
	}
}

func (c *call) statusFor(role keys.Role) int {
	switch {
	case c.role == "" || role.Includes(c.role):
		return max(c.status, http.StatusOK)
	case role == "":
		return http.StatusUnauthorized
	}
	return http.StatusForbidden
}

func TestWithoutKeysOnlyDirectRequestsAreServed(t *testing.T) {
	f := start(t, api.Limits{})
	header := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	for status, changes := range map[int][]func(*http.Request){
		http.StatusOK: {
			header("Origin", "http://127.0.0.1:7700"), header("Sec-Fetch-Site", "same-origin"), header("Sec-Fetch-Site", "none"),
			func(r *http.Request) { r.Host = "localhost:7700" },
			func(r *http.Request) { r.Host, r.RemoteAddr = "[::1]:7700", "[::1]:50000" },
		},
		http.StatusForbidden: {
			header("X-Forwarded-For", "192.0.2.1"), header("Forwarded", "for=192.0.2.1"), header("X-Real-IP", "192.0.2.1"), header("Via", "1.1 edge"),
			header("Origin", "https://other.example"), header("Origin", "http://127.0.0.1:8080"), header("Origin", "null"),
			header("Sec-Fetch-Site", "cross-site"), header("Sec-Fetch-Site", "same-site"),
			func(r *http.Request) { r.Host = "rebound.example:7700" },
			func(r *http.Request) { r.Host = "localhost.rebound.example" },
			func(r *http.Request) { r.RemoteAddr = "192.0.2.1:50000" },
			func(r *http.Request) { r.ProtoMinor = 0 },
		},
		http.StatusUnauthorized: {header(api.KeyHeader, "provd_0123456789_guess")},
	} {
		for _, change := range changes {
			for _, r := range []*http.Request{request("", "GET /v1/documents/quince", nil), request("", "POST /v1/forget", `{"ids":["none"],"dry_run":true}`)} {
				change(r)
				f.expect(status, r)
			}
		}
	}
}

func TestKeysTakeEffectAtOnce(t *testing.T) {
	f := start(t, api.Limits{})
	if _, err := f.Listen(t.Context(), ":0"); !errors.Is(err, api.ErrNeedsKeys) {
		t.Fatalf("listening on every address without keys: %v", err)
	}
	token := f.add(keys.Key{Name: "app", Role: keys.Reader})
	f.expect(http.StatusUnauthorized, request("", "GET /v1/me", nil))
	f.expect(http.StatusUnauthorized, request(token+"X", "GET /v1/me", nil))
	forwarded := request("", "GET /v1/me", nil)
	forwarded.Host = "provd.example.org"
	forwarded.Header.Set("X-Forwarded-For", "192.0.2.1")
	forwarded.Header.Set("Authorization", "bearer "+token)
	if me := decode[struct{ Caller keys.Key }](f.expect(http.StatusOK, forwarded)); me.Caller.Name != "app" {
		t.Errorf("caller: %+v", me.Caller)
	}

	must(keys.NewRing(f.Database().State()).Revoke(t.Context(), "app"))
	f.expect(http.StatusUnauthorized, request(token, "GET /v1/me", nil))
	f.stop()
	f.open()
	f.expect(http.StatusUnauthorized, request("", "GET /v1/me", nil))
	assertNowhere(t, f.folder, token[len(token)-20:])
}

func TestProxyIsBehindTheGate(t *testing.T) {
	f := start(t, api.Limits{BodyBytes: 100})
	f.expect(http.StatusNotFound, request("", "POST /v1/chat/completions", "{}"))
	f.MountProxy(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Header.Get("Authorization")+r.Header.Get(api.KeyHeader)+string(must(io.ReadAll(r.Body))))
	}))
	token := f.key(keys.Reader)
	chat := func(token, authorization, body string) *http.Request {
		r := request(token, "POST /v1/chat/completions", body)
		r.Header.Set("Authorization", "Bearer "+authorization)
		return r
	}
	if got := f.expect(http.StatusOK, chat(token, "theirs", "{}")).Body.String(); got != "Bearer theirs{}" {
		t.Errorf("the proxy got %q", got)
	}
	f.expect(http.StatusUnauthorized, chat("", "theirs", "{}"))
	f.expect(http.StatusUnauthorized, chat(token, token, "{}"))
	f.expect(http.StatusRequestEntityTooLarge, chat(token, "theirs", strings.Repeat(" ", 101)))
	f.expect(http.StatusNotFound, request(token, "POST /v1/attribute/", "{}"))
	f.expect(http.StatusNotFound, request(token, "GET /v1/../admin", nil))
	if allow := f.expect(http.StatusMethodNotAllowed, request(token, "GET /v1/attribute", nil)).Header().Get("Allow"); allow != "POST" {
		t.Errorf("Allow: %q", allow)
	}
}
