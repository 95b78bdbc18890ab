package code

import "strings"

const (
	// proseRun names in a row make a line prose, unless it has a sign every denseSpacing tokens.
	denseSpacing = 6
	proseRun     = 5
	// Code has a sign (an assignment, a brace or a call) at least every signSpacing tokens.
	signSpacing = 14
	// A document is judged by sampleCount stretches of sampleBytes, whatever its length.
	sampleCount = 4
	sampleBytes = 512
	// Half the stretches of a source file have sampleLines statements, or one has sureLines.
	sureLines   = 8
	sampleLines = 3
)

// Read returns the tokens of the code in a text, leaving out comments and the
// prose around it. A text without the marks of code costs three scans for a byte.
func Read(text string) []Token {
	if strings.Count(text, "=")+strings.Count(text, "{") < 2 && !strings.Contains(text, "):") {
		return nil
	}
	var r reader
	for l := newLexer(text); l.next(); {
		if l.last.opensLine {
			r.endLine()
		}
		if l.last.Shape == fence {
			r.endLine()
			r.endBlock()
		} else {
			r.tokens = append(r.tokens, l.last)
		}
	}
	r.endLine()
	r.endBlock()
	return r.tokens
}

// A reader keeps the blocks of a text that are code. Prose and fences end a block.
type reader struct {
	tokens []Token
	// block and line are the tokens at which the current ones start.
	block, line int
}

func (r *reader) endLine() {
	line, run, longest := r.tokens[r.line:], 0, 0
	for _, t := range line {
		switch {
		case t.Shape != Name && t.Shape < firstKeyword:
			run = 0
		case !t.spaced:
			run = 1
		case t.Shape == Name:
			run++
		}
		longest = max(longest, run)
	}
	if longest >= proseRun && signs(line)*denseSpacing < len(line) {
		r.tokens = r.tokens[:r.line]
		r.endBlock()
	}
	r.line = len(r.tokens)
}

func (r *reader) endBlock() {
	block, keyword := r.tokens[r.block:], false
	for _, t := range block {
		keyword = keyword || t.Shape >= firstKeyword
	}
	if n := signs(block); !keyword || n < 2 || n*signSpacing < len(block) {
		r.tokens = r.tokens[:r.block]
	}
	r.block, r.line = len(r.tokens), len(r.tokens)
}

func signs(tokens []Token) (n int) {
	for i, t := range tokens {
		call := (t.Shape == '(' || t.Shape == '[') && i > 0 && tokens[i-1].End == t.Start
		if call || t.Shape == '=' || t.Shape == '{' || t.Shape == '}' {
			n++
		}
	}
	return n
}

// worthReading reports whether a document is a source file or has a Markdown fence.
func worthReading(text string) bool {
	if strings.Contains(text, "```") {
		return true
	}
	stretches, like := min(sampleCount, len(text)/sampleBytes+1), 0
	for k := range stretches {
		// Licences and imports come first, so the samples lean to the end.
		end := (k + 1) * len(text) / stretches
		if n := statements(text[max(0, end-sampleBytes):end]); n >= sureLines {
			return true
		} else if n >= sampleLines {
			like++
		}
	}
	return 2*like >= stretches
}

// statements counts the lines that look like those of a source file.
func statements(sample string) (n int) {
	for line := range strings.Lines(sample) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		switch last := line[len(line)-1]; {
		case last == '{', last == '}', strings.HasPrefix(line, "//"), strings.HasPrefix(line, "return "):
			n++
		case last == ';' || last == ':' || last == ')' || last == ']':
			if open := strings.IndexAny(line, "(["); open > 0 && line[open-1] != ' ' || strings.Contains(line, "=") {
				n++
			}
		case strings.Contains(line, "= "):
			n++
		}
	}
	return n
}
