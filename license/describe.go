package license

import (
	"strings"

	"provd/document"
)

// Allows says in one plain sentence what a tier allows.
func Allows(tier document.Tier) string {
	switch tier {
	case document.PublicDomain:
		return "Anyone may use it for any purpose, with no conditions."
	case document.Permissive:
		return "It may be used for any purpose, usually if its copyright and licence notice are kept."
	case document.Attribution:
		return "It may be used for any purpose if its author is credited."
	case document.ShareAlike:
		return "It may be used if its author is credited and what is made from it carries the same licence."
	case document.NonCommercial:
		return "It may be used with credit to its author, but not commercially."
	case document.NoDerivatives:
		return "It may be shared with credit but not changed, and under an NC licence not commercially."
	case document.Reserved:
		return "Its rights are reserved: ask their holder before using it."
	case document.OptedOut:
		return "Its owner has opted out of its use, whatever its licence says."
	default:
		return "Its licence is not known: do not assume that it is free to use."
	}
}

// Name returns a document's License as people read it.
func Name(license string) string {
	return strings.ReplaceAll(license, PublicDomain, "public domain")
}

// URL returns the address of the licence with an SPDX id. It is "" for anything
// else, a compound expression included, so it is always safe to link to.
func URL(license string) string {
	id, ok := listedID(license)
	if !ok {
		return ""
	}
	switch id {
	case "CC0-1.0":
		return "https://creativecommons.org/publicdomain/zero/1.0/"
	case "CC-PDM-1.0":
		return "https://creativecommons.org/publicdomain/mark/1.0/"
	}
	if rest, ok := strings.CutPrefix(strings.ToLower(id), "cc-by"); ok {
		version := strings.IndexAny(rest, "0123456789")
		return "https://creativecommons.org/licenses/by" + rest[:version-1] + "/" + strings.ReplaceAll(rest[version:], "-", "/") + "/"
	}
	return "https://spdx.org/licenses/" + id + ".html"
}
