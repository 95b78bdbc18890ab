package web_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"provd/api/web"
)

func TestFilesComeWithTheirTypesAndAStrictPolicy(t *testing.T) {
	for path, mediaType := range map[string]string{"/": "text/html", "/assets/main.js": "text/javascript", "/assets/base.css": "text/css"} {
		w := httptest.NewRecorder()
		web.Handler().ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		if w.Code != http.StatusOK || !strings.HasPrefix(w.Header().Get("Content-Type"), mediaType) {
			t.Errorf("%s: status %d, headers %v", path, w.Code, w.Header())
		}
		policy := w.Header().Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || !strings.Contains(policy, "require-trusted-types-for 'script'") ||
			strings.Contains(policy, "unsafe") || strings.ContainsAny(policy, "*:") {
			t.Errorf("%s has the policy %q", path, policy)
		}
	}
}
