// Package web is the page for writers and publishers: HTML, CSS and ES modules
// that are served as they are written, and use only the public API. It imports
// nothing else of provd.
package web

import (
	"embed"
	"net/http"
	"path"
)

//go:embed index.html assets
var files embed.FS

// policy lets the page load and call only its own server. With Trusted Types and
// no policy to make one, the browser refuses to parse any string as HTML.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Handler serves the page at / and its files under /assets/.
func Handler() http.Handler {
	server := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		// The system's table of media types may be wrong, and browsers then refuse a module.
		if path.Ext(r.URL.Path) == ".js" {
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		}
		server.ServeHTTP(w, r)
	})
}
