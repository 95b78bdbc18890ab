package api

import (
	"github.com/danielgtaylor/huma/v2"

	"provd/document"
)

// These strings carry their own schema, so that the OpenAPI document allows
// exactly what the handlers accept.
type (
	// filled is a string with something in it besides white space.
	filled string
	// domainName is a host name with a dot in it.
	domainName string
	// date is YYYY, YYYY-MM or YYYY-MM-DD.
	date string
	// tierName is a document.Tier.
	tierName string
)

func patterned(pattern, description string) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: pattern, PatternDescription: description}
}

// Schema lists Unicode's white space, because \s differs between dialects.
func (filled) Schema(huma.Registry) *huma.Schema {
	return patterned("[^\t-\r \u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]", "neither empty nor blank")
}

// Schema allows the letters that IDNA takes in any order, since a pattern cannot
// state its rules. Names in other scripts are written with xn--.
func (domainName) Schema(huma.Registry) *huma.Schema {
	const (
		ascii   = "[0-9A-Za-z_-]+"
		letters = "[0-9A-Za-zÀ-ÖØ-öø-žά-ώЀ-џぁ-ゖァ-ヺー一-龥가-힣]+"
		other   = letters + "(-" + letters + ")*"
	)
	return patterned(`^(`+ascii+`(\.`+ascii+`)+|`+other+`(\.`+other+`)+)$`, "a domain such as example.org or xn--mgbh0fb.org")
}

func (date) Schema(huma.Registry) *huma.Schema {
	return patterned(`^[0-9]{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12][0-9]|3[01]))?)?$`, "YYYY, YYYY-MM or YYYY-MM-DD")
}

func (tierName) Schema(huma.Registry) *huma.Schema {
	schema := &huma.Schema{Type: huma.TypeString}
	for _, tier := range document.Tiers() {
		schema.Enum = append(schema.Enum, string(tier))
	}
	return schema
}

// as converts a list of strings to another type of string.
func as[To, From ~string](list []From) []To {
	var converted []To
	for _, item := range list {
		converted = append(converted, To(item))
	}
	return converted
}

// given returns a list of the value, or an empty one for "".
func given[T ~string](value T) []string {
	if value == "" {
		return nil
	}
	return []string{string(value)}
}
