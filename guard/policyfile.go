package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"provd/corpus"
	"provd/document"
)

// Bounds on a blocking rule.
const (
	// minExactWords is the least that a forbidden run shares with its document.
	// Fewer words state a fact, which is never blocked.
	minExactWords = 10
	// minSeedWords keeps seeds rare: shorter phrases are in most documents.
	minSeedWords = 4
	// maxWords bounds the delay of a stream and the work for each word.
	maxWords = 1000
)

// defaultEdits is the most edits that every store can find in a run of so many words.
func defaultEdits(words int) int { return max(words/corpus.PhraseWords-1, 0) }

// ParsePolicy reads a policy written in YAML or JSON. Errors start with the name.
func ParsePolicy(name string, content []byte) (*Policy, error) {
	var file, extra yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(requoteJSON(content)))
	if err := decoder.Decode(&file); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf(`%s: empty: write "rules: []" for the default policy`, name)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if err := decoder.Decode(&extra); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: more follows the policy: write one list of rules", name)
	}
	root := file.Content[0]
	if root.Kind != yaml.MappingNode || len(root.Content) != 2 || root.Content[0].Value != "rules" || root.Content[1].Kind != yaml.SequenceNode {
		return nil, fmt.Errorf(`%s:%d: a policy has one field, "rules", which is a list`, name, root.Line)
	}
	policy := &Policy{}
	for _, node := range root.Content[1].Content {
		rule, err := parseRule(node)
		if err == nil {
			err = rule.check(minSeedWords)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, node.Line, err)
		}
		policy.Rules = append(policy.Rules, rule)
	}
	return policy, nil
}

// requoteJSON rewrites the strings of a JSON file, in place, without the escapes that YAML lacks.
func requoteJSON(content []byte) []byte {
	if !json.Valid(content) {
		return content
	}
	return regexp.MustCompile(`"([^"\\]|\\.)*"`).ReplaceAllFunc(content, func(quoted []byte) []byte {
		var text string
		_ = json.Unmarshal(quoted, &text) // the whole is valid
		return []byte(strconv.Quote(text))
	})
}

func parseRule(node *yaml.Node) (rule Rule, err error) {
	var fields map[string]yaml.Node
	if node.Decode(&fields) != nil {
		return rule, errors.New("a rule is a set of fields, each given once, such as {tiers: [reserved], action: stop}")
	}
	for name, value := range fields {
		switch name {
		case "tiers":
			rule.Tiers, err = parseNames[document.Tier](&value)
		case "publishers":
			rule.Publishers, err = parseNames[string](&value)
		case "domains":
			rule.Domains, err = parseNames[string](&value)
		case "action":
			rule.Action = Action(value.Value)
		case "words":
			err = parseCount(&value, &rule.Words)
		case "edits":
			err = parseCount(&value, &rule.Edits)
		default:
			err = errors.New("no such field; a rule has tiers, publishers, domains, action, words and edits")
		}
		if err != nil {
			return rule, fmt.Errorf("%q: %w", name, err)
		}
	}
	if _, given := fields["words"]; !given && rule.Action.Blocks() {
		rule.Words = DefaultWords
	}
	if _, given := fields["edits"]; !given && rule.Action.Blocks() {
		rule.Edits = defaultEdits(rule.Words)
	}
	return rule, nil
}

// parseNames refuses an empty list, which would select every document.
func parseNames[T ~string](node *yaml.Node) (names []T, err error) {
	err = node.Decode(&names)
	for i := range names {
		names[i] = T(strings.TrimSpace(string(names[i])))
	}
	if err != nil || len(names) == 0 || slices.Contains(names, "") {
		return nil, errors.New("must be a list of one name or more, in [brackets]")
	}
	return names, nil
}

func parseCount(node *yaml.Node, count *int) error {
	if node.ShortTag() != "!!int" || node.Decode(count) != nil || *count < 0 {
		return errors.New("must be a whole number, 0 or more")
	}
	return nil
}

// check returns what is wrong with a rule on a store that finds phrases from shortestSeed words.
func (r *Rule) check(shortestSeed int) error {
	for _, tier := range r.Tiers {
		if !slices.Contains(document.Tiers(), tier) {
			return fmt.Errorf("no tier %q: choose from %v", tier, document.Tiers())
		}
	}
	for _, domain := range r.Domains {
		if err := document.CheckDomain(domain); err != nil {
			return err
		}
	}
	switch {
	case r.Action == "":
		return errors.New("a rule needs an action: allow, cite, redact or stop")
	case !slices.Contains([]Action{Allow, Cite, Redact, Stop}, r.Action):
		return fmt.Errorf("no action %q: choose allow, cite, redact or stop", r.Action)
	case r.Action == Allow && r.Words != 0:
		return errors.New("allow takes no words: to allow only short stretches, use cite with words")
	case !r.Action.Blocks() && r.Edits != 0:
		return errors.New("only redact and stop take edits")
	case !r.Action.Blocks():
		return nil
	case r.Words > maxWords || r.Edits < 0:
		return fmt.Errorf("words must be at most %d, and edits 0 or more", maxWords)
	case r.Words-r.Edits < minExactWords:
		return fmt.Errorf("words minus edits must be at least %d, or short facts would be blocked", minExactWords)
	case r.seed() < shortestSeed:
		return fmt.Errorf("%d edits are too many for %d words: set edits to at most %d", r.Edits, r.Words, r.Words/shortestSeed-1)
	}
	return nil
}
