package proxy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"provd/guard"
)

// errGuard marks a failure to check an answer.
var errGuard = errors.New("copy guard")

// A screen applies the guard to the JSON of one answer.
type screen struct {
	ctx context.Context
	// prose is the policy's guard; arguments stops where that would redact.
	prose, arguments *guard.Guard
	// seen spares checking again the texts that closing events repeat.
	seen map[screenedText]filtered
	// blocked is set once any generated text has been redacted or stopped.
	blocked bool
	// err is the first failure. Whoever sends what was screened checks it first.
	err error
}

type screenedText struct {
	text      string
	arguments bool
}

type filtered struct {
	text   string
	action guard.Action
}

func newScreen(ctx context.Context, g *guard.Guard) *screen {
	return &screen{ctx: ctx, prose: g, arguments: g.Stopping(), seen: map[screenedText]filtered{}}
}

func (s *screen) fail(err error) {
	if err != nil && s.err == nil {
		s.err = fmt.Errorf("%w: %w", errGuard, err)
	}
}

func (s *screen) guardFor(arguments bool) *guard.Guard {
	if arguments {
		return s.arguments
	}
	return s.prose
}

// isArguments reports whether a field of that name holds what a tool is called with.
func isArguments(name string) bool { return name == "arguments" || name == "input" || name == "code" }

func (s *screen) filter(text string, arguments bool) filtered {
	result, known := s.seen[screenedText{text, arguments}]
	if !known {
		var err error
		result.text, result.action, err = s.guardFor(arguments).Filter(s.ctx, text)
		s.fail(err)
		s.seen[screenedText{text, arguments}] = result
	}
	return result
}

// strings filters every string in a value, each as a whole, and returns the strongest action.
func (s *screen) strings(value *node) guard.Action {
	strongest := guard.Allow
	eachString(value, "", func(path string, leaf *node) {
		result := s.filter(leaf.text(), isArguments(path[strings.LastIndexByte(path, '.')+1:]))
		if result.action.Blocks() {
			*leaf = *quote(result.text)
			if strongest != guard.Stop {
				strongest = result.action
			}
		}
	})
	return strongest
}

// generated is strings for a value that the model wrote.
func (s *screen) generated(value *node) guard.Action {
	action := s.strings(value)
	s.blocked = s.blocked || action.Blocks()
	return action
}

// whole screens a complete value: its strings, and its lists of tokens.
func (s *screen) whole(value *node) {
	s.strings(value)
	s.dropTokens(value, "", false)
}

// dropTokens empties the lists that spell a run piece by piece and, once a text
// is blocked, all that describe it: log probabilities, token ids and annotations.
// Within a list that spells none, checked is true.
func (s *screen) dropTokens(value *node, name string, checked bool) {
	if name == "usage" || name == "tools" || len(value.list()) == 0 {
		return
	}
	describesText := name == "annotations" || strings.Contains(name, "logprob") || strings.Contains(name, "token")
	isList := value.isArray() && !slices.Contains([]string{"choices", "output", "content", "summary", "tool_calls"}, name)
	if isList || describesText {
		if s.blocked && (describesText || value.list()[0].isNumber()) || !checked && s.spellsRun(value) {
			if isList {
				*value = *array()
			} else {
				*value = *literal("null")
			}
			return
		}
		checked = true
	}
	for memberName, member := range value.all {
		s.dropTokens(member, memberName, checked)
	}
}

// spellsRun reports whether the strings of any one field, put end to end, hold a forbidden run.
func (s *screen) spellsRun(value *node) bool {
	texts := map[string]*transcript{}
	eachString(value, "", func(path string, leaf *node) {
		if texts[path] == nil {
			texts[path] = &transcript{}
		}
		texts[path].add(leaf)
	})
	for _, text := range texts {
		if s.filter(text.String(), true).action.Blocks() {
			return true
		}
	}
	return false
}

// eachString visits each string in a value with the names that lead to it, joined by dots.
func eachString(value *node, path string, visit func(path string, leaf *node)) {
	if value.isString() {
		visit(path, value)
	}
	for name, member := range value.all {
		eachString(member, path+"."+name, visit)
	}
}

// mayHoldText reports whether a field that the proxy does not know could carry a token.
func mayHoldText(name string, value *node) bool {
	return len(value.raw) > len(`""`) && value.isString() || len(value.list()) > 0 || value.isNumber() && strings.Contains(name, "token")
}

// extractUnknown moves the fields that could carry a token, but for the known ones, to a new object.
func extractUnknown(from *node, known ...string) *node {
	return from.extract(func(name string, value *node) bool { return !slices.Contains(known, name) && mayHoldText(name, value) })
}
