package privacy_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"provd/privacy"
)

// madeUp is joined to prefixes at run time, so that no scanner takes this file for a leak.
const madeUp = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"

func mask(text string) string {
	return privacy.Replace(text, privacy.Find(text), func(kind privacy.Kind, _ string) string { return kind.Mask() })
}

func TestMask(t *testing.T) {
	pem := "-----BEGIN RSA " + "PRIVATE KEY-----\n" + madeUp
	for text, want := range map[string]string{
		"Write to desk.o'hare+x@mail.example.org.":       "Write to [email].",
		"<josé@example.org>, 'a@example.net'":            "<[email]>, '[email]'",
		"请写信到desk@example.org联系":                         "请写信到[email]联系",
		"Call (212) 555-0147 or 1-800-555-0199.":         "Call [phone] or [phone].",
		"büro@mühle.example, a@öl.example":               "[email], [email]",
		"(212-555-0147)":                                 "([phone])",
		"212.555.0147 212.555.0148":                      "[phone] [phone]",
		"+44 20 7946 0958, +33 (0)1 23 45 67 89":         "[phone], [phone]",
		"Tel: 020 7946 0958":                             "Tel: [phone]",
		"+442079460958":                                  "[phone]",
		"4111 1111 1111 1111 12/29":                      "[card] 12/29",
		"card 378282246310005, 5555-5555-5555-4444":      "card [card], [card]",
		"key sk-" + madeUp + " and ghp_" + madeUp:        "key [secret] and [secret]",
		"AKIA" + "ABCDEFGH23456722":                      "[secret]",
		`{"db_password": "` + madeUp + `"}`:              `{"db_password": "[secret]"}`,
		"Authorization: Bearer " + madeUp:                "Authorization: Bearer [secret]",
		"eyJ" + madeUp + ".eyJ" + madeUp + "." + madeUp:  "[secret]",
		pem + "\n-----END RSA PRIVATE KEY-----\nThe end": "[secret]\nThe end",
		pem + " and so on":                               "[secret] and so on",
	} {
		if got := mask(text); got != want {
			t.Errorf("mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"logo@2x.png, left-pad@1.3.0, @mention, git@example.org:a/b.git, a@b",
		"2019-05-01 12:30:00 +0100, 1914-1918, 192.168.100.1000, 10.0.0.1",
		"ISBN 978-0-306-40615-7, 1,234,567,890, 2125550147, 212 555 0147",
		"4111 1111 1111 1112, 0.4111111111111111, id_4111111111111111, 1111 1111 1111 1117",
		"+3.14159265358, RFC-212-555-0147, https://example.org/212-555-0147",
		"4111 1111 1111 1111 2000 3000 4000 5000",
		"sk-learn-is-a-library-for-python, api_key = YOUR_API_KEY_HERE_1, token = readNextTokenFrom2(input)",
		"The hotel 1234 567 890, password: correcthorsebattery, -----BEGIN PUBLIC KEY-----\n" + madeUp,
	} {
		if got := mask(text); got != text {
			t.Errorf("mask(%q) = %q", text, got)
		}
	}
}

func TestFindingsAreOrderedAndBlotKeepsOffsets(t *testing.T) {
	pieces := []string{
		"@", ".", "-", " ", "(", ")", "+", "é", "字", "212", "555", "0147", "4111", "1111", "a@example.org", "tel",
		"token=", "sk-", madeUp, "eyJ", "-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", "\n", "\u00a0",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		done := 0
		for _, finding := range privacy.Find(text) {
			if finding.Start < done || finding.End <= finding.Start || !utf8.ValidString(text[finding.Start:finding.End]) {
				t.Fatalf("bad finding %+v after byte %d", finding, done)
			}
			done = finding.End
		}
		if blotted := privacy.Blot(text); utf8.RuneCountInString(blotted) != utf8.RuneCountInString(text) {
			t.Fatalf("Blot changed the length: %q", blotted)
		}
	})
}

func ExampleBlot() {
	fmt.Println(privacy.Blot("Write to desk@example.org."))
	// Output: Write to ••••@•••••••.•••.
}
