package guard_test

import (
	"reflect"
	"strings"
	"testing"

	"provd/document"
	"provd/guard"
	"provd/index/indextest"
)

func parse(t *testing.T, text string) *guard.Policy {
	t.Helper()
	policy, err := guard.ParsePolicy("policy.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func TestTheFirstRuleGovernsButNeverLiftsAnOptOutUnasked(t *testing.T) {
	metas := []document.Meta{
		{ID: "free", Tier: document.PublicDomain},
		{ID: "partner", Tier: document.Reserved, Publisher: "Harbour Gazette"},
		{ID: "closed", Tier: document.Reserved, URL: "https://news.example.net/1"},
		{ID: "gone", Tier: document.OptedOut, Publisher: "Harbour Gazette"},
	}
	var docs []document.Document
	for _, meta := range metas {
		docs = append(docs, document.Document{Meta: meta, Text: numbered(meta.ID, 0, 40)})
	}
	protected := guard.Corpus{Store: indextest.Snapshot(t, indextest.New(t, docs...)), Boilerplate: noBoilerplate, OptOuts: true}
	for rules, want := range map[string]string{
		`[]`:                "cite cite cite stop",
		`[{action: allow}]`: "allow allow allow stop",
		`[{publishers: ["harbour\u00a0 gazette"], action: cite}, {tiers: [reserved], action: redact}]`: "cite cite redact stop",
		`[{domains: [example.net], action: stop}, {action: cite, words: 41}]`:                          "allow allow stop stop",
		`[{action: stop, words: 100}]`:                    "cite cite cite stop",
		`[{tiers: [opted-out], action: stop, words: 50}]`: "cite cite cite cite",
		`[{tiers: [opted-out], action: redact}]`:          "cite cite cite redact",
	} {
		policy := parse(t, "rules: "+rules)
		var got []string
		for _, doc := range docs {
			_, action, err := newGuard(t, protected, policy.Rules...).Filter(t.Context(), doc.Text)
			if err != nil {
				t.Fatal(err)
			}
			if !action.Blocks() && policy.Cites(&doc.Meta, 40) {
				action = guard.Cite
			}
			got = append(got, string(action))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", rules, got, want)
		}
	}
}

func TestNothingIsHeldUntilSomethingIsForbidden(t *testing.T) {
	for _, rules := range []string{`[]`, `[{tiers: [opted-out], action: stop}]`, `[{action: cite}]`} {
		g := newGuard(t, guard.Corpus{}, parse(t, "rules: "+rules).Rules...)
		if sent, err := g.Stream().Write(t.Context(), "Th"); g.Blocks() || sent != "Th" || err != nil {
			t.Errorf("%s: sent %q, %v", rules, sent, err)
		}
	}
}

func TestPoliciesAreYAMLOrJSON(t *testing.T) {
	want := []guard.Rule{{Tiers: []document.Tier{document.Reserved}, Action: guard.Stop, Words: 50, Edits: 4}}
	for _, text := range []string{
		"\ufeff# ours\r\nrules:\r\n  - tiers: [reserved]\r\n    action: stop\r\n    words: 50\r\n",
		"{\n\t\"rules\": [{\"tiers\": [\"reserved\"], \"action\": \"stop\", \"words\": 50, \"edits\": 4}]\n}",
	} {
		if got := parse(t, text).Rules; !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestJSONEscapesAreRead(t *testing.T) {
	got := parse(t, `{"rules": [{"publishers": ["A\/B \ud83c\udf0a"], "action": "cite"}]}`).Rules[0].Publishers[0]
	if got != "A/B 🌊" {
		t.Errorf("got %q", got)
	}
}

func TestMistakesInAPolicyAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "p: empty",
		"rule: []":                          `p:1: a policy has one field`,
		"rules: [":                          "p: yaml: line 1",
		"rules: []\n---\nrules: []":         "p: more follows",
		"rules:\n- stop":                    "p:2: a rule is a set of fields",
		"rules:\n- {tier: [reserved]}":      `p:2: "tier": no such field`,
		"rules:\n- {tiers: [closed]}":       `p:2: no tier "closed"`,
		"rules:\n- {publishers: []}":        `p:2: "publishers": must be a list`,
		"rules:\n- {action: block}":         `p:2: no action "block"`,
		"rules:\n- {words: 20}":             "p:2: a rule needs an action",
		"rules:\n- domains: [a.org b.org]":  "is not a domain",
		"rules:\n- {words: 2.5}":            `p:2: "words": must be a whole number`,
		"rules: [{action: stop, words: 6}]": "short facts",
		"rules: [{action: stop, edits: 9}]": "set edits to at most 6",
	} {
		if _, err := guard.ParsePolicy("p", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
