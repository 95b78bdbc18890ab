package index

import (
	"fmt"
	"slices"
	"strings"

	"provd/document"
	"provd/index/digest"
)

// Selector names documents. A document matches if any one value does.
type Selector struct {
	IDs []string `json:"ids,omitempty"`
	// Source, if set, narrows IDs to the documents with that "source" field.
	Source string `json:"source,omitempty"`
	// URLs are compared without their scheme, "www.", last slash and the case of their host.
	URLs []string `json:"urls,omitempty"`
	// Domains include their subdomains.
	Domains []string `json:"domains,omitempty"`
	// Publishers are compared without regard to case.
	Publishers []string `json:"publishers,omitempty"`
	// Keys are values of Key.
	Keys []string `json:"keys,omitempty"`
}

// Key names a document by a hash of its identity, in 32 hex digits. It stays
// the same when the document is updated, and tells nothing of it.
func Key(meta *document.Meta) string { return digest.Identity(meta).String() }

// Empty reports whether the selector names nothing.
func (s *Selector) Empty() bool {
	return len(s.IDs)+len(s.URLs)+len(s.Domains)+len(s.Publishers)+len(s.Keys) == 0
}

// Check returns ErrInvalid for a selector that is empty, or holds a blank value or a malformed domain.
func (s *Selector) Check() error {
	if s.Empty() {
		return fmt.Errorf("%w: name the documents by id, URL, domain or publisher", ErrInvalid)
	}
	for _, value := range slices.Concat(s.IDs, s.URLs, s.Domains, s.Publishers, s.Keys) {
		if strings.TrimSpace(value) == "" {
			return fmt.Errorf("%w: an id, URL, domain or publisher is blank", ErrInvalid)
		}
	}
	for _, domain := range s.Domains {
		if err := document.CheckDomain(domain); err != nil {
			return fmt.Errorf("%w: %w", ErrInvalid, err)
		}
	}
	return nil
}

// Labels returns the labels that the selector names: a document matches if one
// of its digest.Labels is among them.
func (s *Selector) Labels() digest.Set {
	labels := digest.Set{}
	for _, label := range s.labelled {
		labels.Add(label)
	}
	return labels
}

// Standing returns the labels that also speak for documents yet to come. An id
// does not, because unrelated files reuse ids.
func (s *Selector) Standing() digest.Set {
	standing := Selector{URLs: s.URLs, Domains: s.Domains, Publishers: s.Publishers}
	return standing.Labels()
}

// labelled yields each value with its label.
func (s *Selector) labelled(yield func(string, digest.Sum) bool) {
	for _, kind := range []struct {
		values []string
		label  func(string) digest.Sum
	}{
		{s.IDs, func(id string) digest.Sum { return digest.ID(s.Source, id) }},
		{s.URLs, digest.URL},
		{s.Domains, digest.Domain},
		{s.Publishers, digest.Publisher},
	} {
		for _, value := range kind.values {
			if !yield(value, kind.label(value)) {
				return
			}
		}
	}
	for _, key := range s.Keys {
		if identity, ok := digest.Parse(key); ok && !yield(key, identity) {
			return
		}
	}
}
