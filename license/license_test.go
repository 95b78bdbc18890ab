package license_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/github/go-spdx/v2/spdxexp"
	"github.com/github/go-spdx/v2/spdxexp/spdxlicenses"
	"pgregory.net/rapid"

	"provd/document"
	"provd/license"
)

func ExampleParse() {
	fmt.Println(license.Parse("https://creativecommons.org/licenses/by-sa/4.0/deed.en"))
	fmt.Println(license.Parse("This work is not in the public domain.").Tier)
	// Output:
	// {CC-BY-SA-4.0 share-alike}
	// unknown
}

func TestParse(t *testing.T) {
	const table = `
mit | MIT | permissive
The MIT License (MIT) | MIT | permissive
Apache License, Version 2.0 | Apache-2.0 | permissive
apache2 | Apache-2.0 | permissive
https://www.apache.org/licenses/LICENSE-2.0.txt | Apache-2.0 | permissive
https://opensource.org/licenses/BSD-3-Clause | BSD-3-Clause | permissive
BSD 3-Clause "New" or "Revised" License | BSD-3-Clause | permissive
BSD | | permissive
License :: OSI Approved :: MIT License | MIT | permissive
Copyright 2020 Harbour Desk. All rights reserved. Licensed under the MIT License. | MIT | permissive
GPL-2.0+ | GPL-2.0-or-later | share-alike
GPLv3 | GPL-3.0-only | share-alike
GNU Lesser General Public License v2.1 or later | LGPL-2.1-or-later | share-alike
https://www.gnu.org/licenses/agpl-3.0.en.html | AGPL-3.0-only | share-alike
mit or gpl-2.0-only | MIT OR GPL-2.0-only | permissive
(MIT OR Apache-2.0) AND CC-BY-NC-4.0 | (MIT OR Apache-2.0) AND CC-BY-NC-4.0 | non-commercial
MIT OR Apache-2.0 AND CC-BY-NC-4.0 | MIT OR Apache-2.0 AND CC-BY-NC-4.0 | permissive
GPL-2.0-only WITH Classpath-exception-2.0 | GPL-2.0-only WITH Classpath-exception-2.0 | share-alike
MIT AND LicenseRef-House | MIT AND LicenseRef-House | unknown
MIT, GPL-3.0-only | MIT AND GPL-3.0-only | share-alike
["MIT", "Apache-2.0"] | MIT AND Apache-2.0 | permissive
CC BY 4.0 | CC-BY-4.0 | attribution
CC-By-SA | | share-alike
Creative Commons Attribution-NonCommercial-ShareAlike 3.0 Unported | CC-BY-NC-SA-3.0 | non-commercial
Attribution-NoDerivatives 4.0 International | CC-BY-ND-4.0 | no-derivatives
cc-by-nc-nd-4.0 | CC-BY-NC-ND-4.0 | no-derivatives
http://creativecommons.org/licenses/by/3.0/de/legalcode | CC-BY-3.0-DE | attribution
Creative Commons - Attribution - https://creativecommons.org/licenses/by/4.0/ | CC-BY-4.0 | attribution
© 2021 Harbour Desk, CC BY-NC 4.0 | CC-BY-NC-4.0 | non-commercial
Except where otherwise noted, this work is licensed under CC BY 4.0 | CC-BY-4.0 | attribution
Open Government Licence v3.0 | OGL-UK-3.0 | attribution
Creative Commons Zero v1.0 Universal | CC0-1.0 | public-domain
Public domain (CC0) | CC0-1.0 | public-domain
https://creativecommons.org/publicdomain/mark/1.0/ | CC-PDM-1.0 | public-domain
Public Domain | LicenseRef-Public-Domain | public-domain
This essay has been placed in the public domain. | LicenseRef-Public-Domain | public-domain
The Unlicense | Unlicense | public-domain
UNLICENSED | | reserved
All Rights Reserved | | reserved
Copyright (C) Harbour Desk (2006) | | reserved
© MIT Press | | unknown
© MIT | | unknown
MIT, Proprietary | | reserved
Free for non-commercial use | | non-commercial
CC BY 4.0, non-commercial use only | | non-commercial
 | | unknown
other | | unknown
Creative Commons | | unknown
MIT Press | | unknown
Published by MIT | | unknown
Published at MIT | | unknown
Apache | | permissive
Python | | unknown
MIT, House-1.0 | | unknown
Apache-2.0 WITH Commons-Clause | | unknown
BSL 1.1 | | unknown
BUSL-1.1 | BUSL-1.1 | unknown
Not in the public domain | | unknown
This isn't licensed under CC BY 4.0 | | unknown
Will be released under CC0 in 2040 | | unknown
Public domain? | | unknown
Photographs are licensed under CC BY 4.0 | | unknown
The code is licensed under MIT | | unknown
https://example.org/creativecommons.org/licenses/by/4.0/ | | unknown
https://example.org/mit | | unknown`
	var cache license.Cache
	for row := range strings.Lines(table[1:]) {
		cells := strings.Split(row, "|")
		want := license.License{SPDX: strings.TrimSpace(cells[1]), Tier: document.Tier(strings.TrimSpace(cells[2]))}
		for range 2 {
			if got := cache.Parse(cells[0]); got != want {
				t.Errorf("Parse(%q) = %v, want %v", cells[0], got, want)
				break
			}
		}
	}
}

func TestFullText(t *testing.T) {
	if testing.Short() {
		t.Skip("building the scanner takes seconds")
	}
	const isc = `Copyright (c) 2020 Harbour Desk

Permission to use, copy, modify, and/or distribute this software for any purpose with or without fee is hereby
granted, provided that the above copyright notice and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH REGARD TO THIS SOFTWARE INCLUDING ALL
IMPLIED WARRANTIES OF MERCHANTABILITY AND FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS OF USE, DATA OR PROFITS, WHETHER IN
AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR
PERFORMANCE OF THIS SOFTWARE.`
	if got := license.Parse(isc); got != (license.License{SPDX: "ISC", Tier: document.Permissive}) {
		t.Errorf("the ISC text reads as %v", got)
	}
	if got := license.Parse(isc + "\n\nCommercial use is forbidden."); got.Tier != document.Unknown {
		t.Errorf("the ISC text with an added condition reads as %v", got)
	}
}

func TestEveryListedIDIsKeptAndLinked(t *testing.T) {
	for _, id := range spdxlicenses.GetLicenses() {
		if got := license.Parse(strings.ToLower(id)); got.SPDX != id {
			t.Errorf("Parse(%q) = %v", id, got)
		}
		if !strings.HasPrefix(license.URL(id), "https://") {
			t.Errorf("URL(%q) = %q", id, license.URL(id))
		}
	}
	for id, want := range map[string]string{
		"CC-BY-NC-SA-3.0-DE": "https://creativecommons.org/licenses/by-nc-sa/3.0/de/",
		"CC-BY-4.0":          "https://creativecommons.org/licenses/by/4.0/",
		"MIT OR ISC":         "",
		"javascript:x":       "",
	} {
		if got := license.URL(id); got != want {
			t.Errorf("URL(%q) = %q, want %q", id, got, want)
		}
	}
}

func TestExpressionsAreValidAndStable(t *testing.T) {
	words := strings.Fields("MIT cc by nc sa 4.0 3 gpl v2 + or and ( ) , with public domain not licensed under © bsd 0 zero é")
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 6).Draw(t, "words"), " ")
		l := license.Parse(s)
		if l.SPDX == "" {
			return
		}
		if ok, _ := spdxexp.ValidateLicenses([]string{l.SPDX}); !ok || strings.Contains(s, "not") {
			t.Fatalf("Parse(%q) = %v", s, l)
		}
		if again := license.Parse(l.SPDX); again != l {
			t.Fatalf("Parse(%q) = %v, which reads as %v", s, l, again)
		}
	})
}

func TestEachTierHasItsOwnSentence(t *testing.T) {
	seen := map[string]bool{}
	for _, tier := range document.Tiers() {
		seen[license.Allows(tier)] = true
	}
	if len(seen) != len(document.Tiers()) {
		t.Errorf("%d sentences for %d tiers", len(seen), len(document.Tiers()))
	}
}
