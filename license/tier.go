package license

import (
	"slices"
	"strings"

	"github.com/github/go-spdx/v2/spdxexp/spdxlicenses"

	"provd/document"
)

// listedID returns an id of the SPDX list, given in any case, as the list spells it.
func listedID(s string) (string, bool) {
	if ok, id := spdxlicenses.IsActiveLicense(s); ok {
		return id, true
	}
	if ok, id := spdxlicenses.IsDeprecatedLicense(s); ok {
		return id, true
	}
	return "", false
}

// byID returns the licence with an SPDX id, under its current name.
func byID(s string) (License, bool) {
	s, orLater := strings.CutSuffix(s, "+")
	suffix := "-only"
	if orLater {
		suffix = "-or-later"
	}
	if id, ok := listedID(s + suffix); ok {
		return License{id, tierOf(id)}, true
	}
	id, ok := listedID(s)
	l := License{id, tierOf(id)}
	if orLater {
		l.SPDX += "+"
	}
	return l, ok
}

// tierOf returns the tier of an SPDX id, or of a family of ids such as "GPL".
// An id that is not named here is unknown.
func tierOf(id string) document.Tier {
	id = strings.ToUpper(id)
	family := id
	for i := 1; i < len(id); i++ {
		if id[i-1] == '-' && '0' <= id[i] && id[i] <= '9' {
			family = id[:i-1]
			break
		}
	}
	if parts := strings.Split(family, "-"); parts[0] == "CC" {
		for _, term := range []struct {
			name string
			tier document.Tier
		}{{"ND", document.NoDerivatives}, {"NC", document.NonCommercial}, {"SA", document.ShareAlike}, {"BY", document.Attribution}} {
			if slices.Contains(parts, term.name) {
				return term.tier
			}
		}
	}
	if strings.Contains(id, "-NO-NUCLEAR") || strings.Contains(id, "-NO-MILITARY") {
		return document.Unknown // a limit on use that no tier expresses
	}
	switch family {
	case "CC0", "CC-PDDC", "CC-PDM", "PDDL", "UNLICENSE", "NIST-PD", "NCBI-PD", "SAX-PD", "BLESSING", "DL-DE-ZERO", "LICENSEREF-PUBLIC-DOMAIN":
		return document.PublicDomain
	case "MIT", "MIT-CMU", "APACHE", "BSD", "0BSD", "ISC", "ZLIB", "BSL", "X11", "NCSA", "POSTGRESQL", "PYTHON", "PSF", "WTFPL",
		"AFL", "ECL", "UPL", "BLUEOAK", "ARTISTIC", "CURL", "LIBPNG", "OPENSSL", "PHP", "W3C", "ZPL", "HPND", "ICU", "UNICODE",
		"UNICODE-DFS", "FTL", "IJG", "NTP", "MULANPSL", "CECILL-B", "CDLA-PERMISSIVE", "O-UDA", "BEERWARE", "FSFAP", "TCL", "FREEBSD-DOC":
		return document.Permissive
	case "ODC-BY", "OGL-UK", "OGL-CANADA", "OGDL-TAIWAN", "ETALAB", "NLOD", "DL-DE-BY", "OPUBL", "OPL-UK":
		return document.Attribution
	case "GPL", "LGPL", "AGPL", "GFDL", "MPL", "EPL", "EUPL", "CDDL", "CPL", "CPAL", "OSL", "ODBL", "CDLA-SHARING", "CECILL", "CECILL-C",
		"MS-PL", "MS-RL", "OFL", "LPPL", "LAL", "APSL", "SSPL", "SLEEPYCAT", "LGPLLR", "CERN-OHL-S", "CERN-OHL-W":
		return document.ShareAlike
	case "POLYFORM-NONCOMMERCIAL", "NCGL-UK", "ALADDIN":
		return document.NonCommercial
	}
	return document.Unknown
}
