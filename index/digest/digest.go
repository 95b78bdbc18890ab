// Package digest names documents and their metadata by hashes, so that stores
// which cannot erase need never hold a text, title or URL. The hashes are part
// of the database's format. It may import only leaf packages.
package digest

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"provd/document"
)

// Sum is a 128-bit XXH3 hash. In JSON it is a string of hex digits.
type Sum [16]byte

// Set is a set of sums.
type Set map[Sum]struct{}

// Add puts a sum in the set.
func (s Set) Add(sum Sum) { s[sum] = struct{}{} }

// HasAny reports whether one of the sums is in the set.
func (s Set) HasAny(sums ...Sum) bool {
	for _, sum := range sums {
		if _, ok := s[sum]; ok {
			return true
		}
	}
	return false
}

func (s Sum) String() string { return hex.EncodeToString(s[:]) }

// Parse is the inverse of Sum.String.
func Parse(text string) (Sum, bool) {
	raw, err := hex.DecodeString(text)
	if err != nil || len(raw) != len(Sum{}) {
		return Sum{}, false
	}
	return Sum(raw), true
}

// MarshalText implements encoding.TextMarshaler.
func (s Sum) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, s[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Sum) UnmarshalText(text []byte) error {
	sum, ok := Parse(string(text))
	if !ok {
		return fmt.Errorf("%q is not a hash", text)
	}
	*s = sum
	return nil
}

// Compare orders sums by their bytes.
func Compare(a, b Sum) int { return bytes.Compare(a[:], b[:]) }

// Plus adds two sums modulo 2^128. The total of a set of sums stands for the
// set whatever its order, and Minus takes a member out again.
func (s Sum) Plus(t Sum) Sum { return s.combine(t, bits.Add64) }

// Minus undoes Plus.
func (s Sum) Minus(t Sum) Sum { return s.combine(t, bits.Sub64) }

func (s Sum) combine(t Sum, op func(x, y, carry uint64) (uint64, uint64)) Sum {
	order := binary.BigEndian
	lo, carry := op(order.Uint64(s[8:]), order.Uint64(t[8:]), 0)
	hi, _ := op(order.Uint64(s[:]), order.Uint64(t[:]), carry)
	return xxh3.Uint128{Hi: hi, Lo: lo}.Bytes()
}

// Of hashes a list of fields.
func Of(fields ...string) Sum {
	buf := make([]byte, 0, 512)
	for _, field := range fields {
		buf = append(binary.AppendUvarint(buf, uint64(len(field))), field...)
	}
	return xxh3.Hash128(buf).Bytes()
}

// Identity stands for a document through all its versions: its source, id and
// URL, or its file where it has no URL.
func Identity(meta *document.Meta) Sum {
	if meta.URL == "" {
		return Of("file identity", meta.Collection, meta.ID, meta.File)
	}
	return Of("identity", meta.Collection, meta.ID, meta.URL)
}

// Work stands for a text under one id and URL, whatever its file and other metadata.
func Work(doc *document.Document) Sum {
	text := xxh3.HashString128(doc.Text).Bytes()
	return Of("work", doc.Collection, doc.ID, doc.URL, string(text[:]))
}

// Record stands for all of a document except where it was read. work is its Work.
func Record(meta *document.Meta, work Sum) Sum {
	return Of("record", string(work[:]), meta.Title, meta.Publisher, meta.Author, meta.Date, meta.License,
		meta.LicenseOriginal, string(meta.Tier), meta.Crawled, strconv.FormatBool(meta.Background))
}

// Labels returns every hash by which a selector can name a document. The first
// is its Identity.
func Labels(meta *document.Meta) []Sum {
	labels := append(make([]Sum, 0, 8), Identity(meta), ID("", meta.ID))
	if meta.Collection != "" {
		labels = append(labels, ID(meta.Collection, meta.ID))
	}
	if meta.Publisher != "" {
		labels = append(labels, Publisher(meta.Publisher))
	}
	if meta.URL != "" {
		labels = append(labels, URL(meta.URL))
	}
	for host := document.Host(meta.URL); strings.Contains(host, ".") && len(host) <= maxHost; {
		labels = append(labels, Of("domain", host))
		_, host, _ = strings.Cut(host, ".")
	}
	return labels
}

// maxHost is the longest name that DNS allows.
const maxHost = 253

// ID is the label of an id within a source, or within any source if that is "".
func ID(source, id string) Sum { return Of("id", source, id) }

// Domain is the label of a domain, which its subdomains carry too.
func Domain(domain string) Sum {
	return Of("domain", strings.TrimPrefix(document.Host(domain), "*."))
}

// Publisher is the label of a publisher's name, in any case and spacing.
func Publisher(name string) Sum {
	name = strings.Join(strings.Fields(name), " ")
	if strings.ContainsFunc(name, func(r rune) bool { return r > 0x7f }) {
		name = cases.Fold().String(norm.NFC.String(name))
	}
	return Of("publisher", strings.ToLower(name))
}

// URL is the label of a URL. It is the same for the spellings that people take
// for one page: with either web scheme or none, "www." and a last slash.
func URL(url string) Sum {
	url = strings.TrimSpace(url)
	if scheme, rest, ok := strings.Cut(url, "://"); ok && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https")) {
		url = rest
	}
	host, path, _ := strings.Cut(url, "/")
	return Of("url", strings.TrimPrefix(strings.ToLower(host), "www."), strings.TrimSuffix(path, "/"))
}
