package proxy_test

import (
	"testing"

	"provd/document"
	"provd/guard"
	"provd/index/indextest"
)

func TestStandardLicencesAndShortFactsAreNeverBlocked(t *testing.T) {
	const (
		clauses = "Redistributions of source code must retain the above copyright notice, this list of conditions and the following " +
			"disclaimer. Redistributions in binary form must reproduce the above copyright notice, this list of conditions and the " +
			"following disclaimer in the documentation and/or other materials provided with the distribution."
		fact = "Water boils at 100 degrees Celsius at sea level."
	)
	for _, text := range []string{clauses, fact} {
		f := start(t, answering(200, completion(text)), blocking(guard.Stop))
		indextest.Ingest(t, f.db, document.Document{Meta: document.Meta{ID: "notes", Tier: document.Reserved}, Text: fact + " " + orchard + " " + clauses})
		f.equal("text", f.get(chat, `{}`).Get("choices.0.message.content"), text)
	}
}
