package document_test

import (
	"testing"

	"provd/document"
)

func TestDomain(t *testing.T) {
	for url, want := range map[string]string{
		"https://News.Example.co.uk:8443/a?b#c": "example.co.uk",
		"http://user:pw@www.example.org./50%":   "example.org",
		"example.org/a//b":                      "example.org",
		"https://desk.github.io/":               "desk.github.io",
		"https://bücher.example/":               "xn--bcher-kva.example",
		"http://192.0.2.7/a":                    "192.0.2.7",
		"http://[2001:db8::1]:80/":              "2001:db8::1",
		"urn:isbn:1":                            "",
		"/about":                                "",
		"":                                      "",
	} {
		if got := document.Domain(url); got != want {
			t.Errorf("Domain(%q) = %q, want %q", url, got, want)
		}
	}
}

func TestUnderDomain(t *testing.T) {
	for url, want := range map[string]bool{
		"https://example.org":               true,
		"https://a.b.EXAMPLE.org/x":         true,
		"https://notexample.org":            false,
		"https://example.org.example.net":   false,
		"https://example.org@example.net/":  false,
		"https://example.net/@example.org":  false,
		"https://example.net?x=example.org": false,
		"":                                  false,
	} {
		for _, domain := range []string{"example.org", "*.example.org", "HTTPS://Example.org/"} {
			if got := document.UnderDomain(url, domain); got != want {
				t.Errorf("UnderDomain(%q, %q) = %t", url, domain, got)
			}
		}
		if document.UnderDomain(url, "") {
			t.Errorf("%q is under the empty domain", url)
		}
	}
}
