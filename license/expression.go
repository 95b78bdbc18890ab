package license

import (
	"strings"

	"github.com/github/go-spdx/v2/spdxexp/spdxlicenses"
)

// maxExpressionSize bounds an expression, and with it the parser's depth. The
// longest in Linux distributions have some fifty ids.
const maxExpressionSize = 4 << 10

// expression is the tokens of an SPDX expression that are yet to be parsed.
// go-spdx supplies the ids but keeps its parse tree private, and tiers need one.
type expression []string

func parseExpression(s string) (License, bool) {
	if len(s) > maxExpressionSize {
		return License{}, false
	}
	e := expression(strings.Fields(strings.ReplaceAll(strings.ReplaceAll(s, "(", " ( "), ")", " ) ")))
	l, ok := e.series("OR")
	return l, ok && len(e) == 0
}

func (e *expression) next() (token string) {
	if len(*e) > 0 {
		token, *e = (*e)[0], (*e)[1:]
	}
	return token
}

func (e *expression) accept(token string) bool {
	return len(*e) > 0 && strings.EqualFold((*e)[0], token) && e.next() != ""
}

// series parses operands joined by an operator. AND binds tighter than OR.
func (e *expression) series(operator string) (License, bool) {
	var parts []License
	for more := true; more; more = e.accept(operator) {
		var part License
		if operator == "OR" {
			part, more = e.series("AND")
		} else {
			part, more = e.operand()
		}
		if !more {
			return License{}, false
		}
		parts = append(parts, part)
	}
	for i, part := range parts {
		if operator == "AND" && len(parts) > 1 && strings.Contains(part.SPDX, " OR ") {
			parts[i].SPDX = "(" + part.SPDX + ")"
		}
	}
	return combine(operator, parts), true
}

func (e *expression) operand() (License, bool) {
	if e.accept("(") {
		l, ok := e.series("OR")
		return l, ok && e.accept(")")
	}
	id := e.next()
	l, ok := byID(id)
	if name, isRef := strings.CutPrefix(id, "LicenseRef-"); isRef {
		l, ok = License{id, tierOf(id)}, name != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789.-") == ""
	}
	if ok && e.accept("WITH") {
		ok, id = spdxlicenses.IsException(e.next())
		l.SPDX += " WITH " + id
	}
	return l, ok
}
