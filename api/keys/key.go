// Package keys says who a caller is and what they may see. Keys live in a
// database's State, as hashes. It may import index and the leaf packages.
package keys

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"provd/document"
	"provd/index"
	"provd/index/digest"
)

// Role is a set of rights. Each role has those of the roles before it in Roles.
type Role string

// The roles.
const (
	// Reader sees sources and links, and short excerpts of openly licensed documents.
	Reader Role = "reader"
	// Creator also sees the text and usage of one publisher or domain.
	Creator Role = "creator"
	// Auditor sees all text and usage.
	Auditor Role = "auditor"
	// Admin also changes the corpus.
	Admin Role = "admin"
)

// Roles lists every role, weakest first.
func Roles() []Role { return []Role{Reader, Creator, Auditor, Admin} }

// Includes reports whether the role has all the rights of another.
func (r Role) Includes(other Role) bool {
	needed := slices.Index(Roles(), other)
	return needed >= 0 && slices.Index(Roles(), r) >= needed
}

// ErrInvalid marks a key that cannot be made as described.
var ErrInvalid = errors.New("invalid key")

// maxLabelBytes bounds a name, publisher or domain; the longest host name is 253.
const maxLabelBytes = 256

// Key describes a caller. It holds no secret.
type Key struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Role Role   `json:"role" enum:"reader,creator,auditor,admin"`
	// Publisher or Domain is the work of a creator. Other roles have neither.
	Publisher string `json:"publisher"`
	Domain    string `json:"domain"`
	// Rate is the key's own limit in requests a second, or 0 for the server's.
	Rate    float64   `json:"rate"`
	Created time.Time `json:"created,omitzero"`
	Revoked time.Time `json:"revoked,omitzero"`
}

// Check returns ErrInvalid unless the key's role, scope and rate fit together.
func (k *Key) Check() error {
	invalid := func(format string, args ...any) error {
		return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
	}
	switch {
	case !slices.Contains(Roles(), k.Role):
		return invalid("the role %q is not one of %v", k.Role, Roles())
	case max(len(k.Name), len(k.Publisher), len(k.Domain)) > maxLabelBytes:
		return invalid("a name, publisher or domain is longer than %d bytes", maxLabelBytes)
	case k.Role == Creator && (strings.TrimSpace(k.Publisher) == "") == (k.Domain == ""):
		return invalid("a creator's key needs either a publisher or a domain")
	case k.Role != Creator && k.Publisher+k.Domain != "":
		return invalid("only a creator's key is limited to a publisher or domain")
	case k.Rate < 0 || math.IsNaN(k.Rate) || math.IsInf(k.Rate, 0):
		return invalid("the rate must be a positive number")
	case k.Domain != "":
		if err := document.CheckDomain(k.Domain); err != nil {
			return invalid("%v", err)
		}
	}
	return nil
}

// Work selects a creator's own documents. It is empty for the other roles.
func (k *Key) Work() index.Selector {
	switch {
	case k.Domain != "":
		return index.Selector{Domains: []string{k.Domain}}
	case k.Publisher != "":
		return index.Selector{Publishers: []string{k.Publisher}}
	}
	return index.Selector{}
}

// Reads reports whether the caller may see a document's whole text and its usage.
func (k *Key) Reads(meta *document.Meta) bool {
	if k.Role != Creator {
		return k.Role.Includes(Auditor)
	}
	work := k.Work()
	return work.Labels().HasAny(digest.Labels(meta)...)
}
