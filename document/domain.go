package document

import (
	"fmt"
	"net/netip"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// Host returns the host of a URL, or of a bare domain name, in one spelling:
// lower-case ASCII with no port, user or final dot. It is "" if there is none.
//
// It does not use url.Parse, which refuses the stray percent signs and spaces
// of crawled URLs: a document must not escape an opt-out through its path.
func Host(url string) string {
	host := strings.TrimSpace(url)
	if at := strings.Index(host, "//"); at >= 0 && !strings.ContainsAny(host[:at], "/?#") {
		host = host[at+2:]
	}
	if end := strings.IndexAny(host, `/?#\`); end >= 0 {
		host = host[:end]
	}
	host = host[strings.LastIndexByte(host, '@')+1:]
	if address, ok := strings.CutPrefix(host, "["); ok {
		address, _, _ = strings.Cut(address, "]")
		return strings.ToLower(address)
	}
	host, port, _ := strings.Cut(host, ":")
	if strings.Trim(port, "0123456789") != "" || strings.ContainsAny(host, " \t\n") {
		return "" // a URN or prose
	}
	if strings.ContainsFunc(host, func(r rune) bool { return r > 0x7f }) {
		if ascii, err := idna.Lookup.ToASCII(host); err == nil {
			host = ascii
		}
	}
	return strings.Trim(strings.ToLower(host), ".")
}

// Domain returns the registered domain of a URL: "example.co.uk" for
// "https://news.example.co.uk/a". A host that has none is its own domain.
func Domain(url string) string {
	host := Host(url)
	if host == "" {
		return ""
	}
	if last := host[len(host)-1]; last <= '9' || strings.Contains(host, ":") {
		if _, err := netip.ParseAddr(host); err == nil {
			return host
		}
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// CheckDomain refuses what a person may give for a domain but is none. A page's
// URL or an email address would silently stand for its whole site.
func CheckDomain(domain string) error {
	host := strings.TrimPrefix(Host(domain), "*.")
	if !strings.Contains(host, ".") || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789._-") != "" {
		return fmt.Errorf("%q is not a domain such as example.org", domain)
	}
	site := strings.TrimSuffix(strings.TrimSpace(domain), "/")
	if strings.ContainsAny(strings.Replace(site, "://", "", 1), `/?#@\`) {
		return fmt.Errorf("%q is more than a domain: to name the whole site, give %s", domain, host)
	}
	return nil
}

// UnderDomain reports whether a URL's host is the domain or a subdomain of it.
// The domain may be typed in any case, as a URL, or with a leading "*.".
func UnderDomain(url, domain string) bool {
	domain = strings.TrimPrefix(Host(domain), "*.")
	sub, ok := strings.CutSuffix(Host(url), domain)
	return ok && domain != "" && (sub == "" || strings.HasSuffix(sub, "."))
}
