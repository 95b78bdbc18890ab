package guard

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"provd/document"
)

// Action is what a rule does with a document's words.
type Action string

// The actions, mildest first.
const (
	// Allow sends the words without a citation.
	Allow Action = "allow"
	// Cite sends them with one.
	Cite Action = "cite"
	// Redact replaces them with Redaction.
	Redact Action = "redact"
	// Stop ends the text before them.
	Stop Action = "stop"
)

// Blocks reports whether the action keeps words from being sent.
func (a Action) Blocks() bool { return a == Redact || a == Stop }

// DefaultWords is the length of a forbidden run unless a rule gives another:
// more than any stock sentence, less than a paragraph.
const DefaultWords = 30

// Policy says what may be done with each document. The first rule that selects
// a document governs it, and a document that no rule selects is cited. Runs of
// an opted-out document are stopped besides, unless a rule that names that tier
// selects it. The zero Policy is the default.
type Policy struct {
	Rules []Rule
}

// Rule applies an action to the documents that it selects. An empty list selects all.
type Rule struct {
	Tiers []document.Tier
	// Publishers are compared without regard to case, spacing or Unicode form.
	Publishers []string
	// Domains include their subdomains.
	Domains []string
	Action  Action
	// Words is the length from which the action applies. Under a blocking rule
	// less is cited; under Cite, less is allowed.
	Words int
	// Edits is how many words may be added, dropped or changed in a forbidden run.
	Edits int
}

func (r *Rule) selects(meta *document.Meta) bool {
	return (len(r.Tiers) == 0 || slices.Contains(r.Tiers, meta.Tier)) &&
		(len(r.Publishers) == 0 || slices.ContainsFunc(r.Publishers, func(name string) bool { return sameName(name, meta.Publisher) })) &&
		(len(r.Domains) == 0 || slices.ContainsFunc(r.Domains, func(domain string) bool { return document.UnderDomain(meta.URL, domain) }))
}

func sameName(a, b string) bool {
	tidy := func(name string) string { return strings.Join(strings.Fields(norm.NFKC.String(name)), " ") }
	return strings.EqualFold(tidy(a), tidy(b))
}

func (r *Rule) namesOptOuts() bool { return slices.Contains(r.Tiers, document.OptedOut) }

// seed is the length of a stretch that every forbidden run shares exactly with
// its document: k edits can spoil only k of its k+1 parts.
func (r *Rule) seed() int { return r.Words / (r.Edits + 1) }

// governing returns the rule that governs a document, or nil.
func (p *Policy) governing(meta *document.Meta) *Rule {
	for i := range p.Rules {
		rule := &p.Rules[i]
		if rule.selects(meta) && (meta.Tier != document.OptedOut || rule.namesOptOuts() || rule.Action.Blocks()) {
			return rule
		}
	}
	return nil
}

// Cites reports whether a document is cited for a text that takes so many words from it.
func (p *Policy) Cites(meta *document.Meta, words int) bool {
	rule := p.governing(meta)
	return rule == nil || rule.Action.Blocks() || rule.Action == Cite && words >= rule.Words
}

// A ban is a blocking rule with the test of whether it applies to a document.
type ban struct {
	Rule
	covers func(*document.Meta) bool
}

// bans returns what the policy forbids in a corpus with or without opted-out documents.
func (p *Policy) bans(optOuts bool) []ban {
	var bans []ban
	needsDefault := optOuts
	for i := range p.Rules {
		rule := &p.Rules[i]
		if rule.namesOptOuts() && len(rule.Publishers)+len(rule.Domains) == 0 {
			needsDefault = false
		}
		if rule.Action.Blocks() && (optOuts || len(rule.Tiers) != 1 || !rule.namesOptOuts()) {
			bans = append(bans, ban{*rule, func(meta *document.Meta) bool { return p.governing(meta) == rule }})
		}
	}
	if needsDefault {
		rule := Rule{Action: Stop, Words: DefaultWords, Edits: defaultEdits(DefaultWords)}
		bans = append(bans, ban{rule, func(meta *document.Meta) bool {
			if meta.Tier != document.OptedOut {
				return false
			}
			governing := p.governing(meta)
			return governing == nil || !governing.namesOptOuts()
		}})
	}
	return bans
}
