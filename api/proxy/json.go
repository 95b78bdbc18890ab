package proxy

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A node is a JSON value that keeps whatever is not edited as it was written:
// order, numbers, unknown fields and escapes. A nil node reads as null.
type node struct {
	raw string
	// An object or array is split into its members when first looked into.
	split   bool
	keys    []string
	members []*node
}

// parse returns nil for anything but valid JSON.
func parse(raw []byte) *node {
	if !json.Valid(raw) { // unlike gjson, it bounds the nesting
		return nil
	}
	return literal(strings.TrimSpace(string(raw)))
}

func literal(raw string) *node { return &node{raw: raw} }

func quote(text string) *node { return literal(string(gjson.AppendJSONString(nil, text))) }

// object builds an object from names and values in turn. A value is a node, a string or an int.
func object(pairs ...any) *node {
	n := literal("{}")
	for i := 0; i < len(pairs); i += 2 {
		switch name := pairs[i].(string); value := pairs[i+1].(type) {
		case *node:
			n.set(name, value)
		case string:
			n.set(name, quote(value))
		case int:
			n.set(name, number(value))
		}
	}
	return n
}

func number(value int) *node { return literal(strconv.Itoa(value)) }

func array(members ...*node) *node { return &node{raw: "[]", split: true, members: members} }

func (n *node) isObject() bool { return n != nil && n.raw[0] == '{' }
func (n *node) isArray() bool  { return n != nil && n.raw[0] == '[' }
func (n *node) isString() bool { return n != nil && n.raw[0] == '"' }
func (n *node) isNull() bool   { return n == nil || n.raw == "null" }
func (n *node) isTrue() bool   { return n != nil && n.raw == "true" }
func (n *node) isNumber() bool { return n != nil && n.raw[0] >= '-' && n.raw[0] <= '9' }

// text is a string's value, and "" for anything else.
func (n *node) text() string {
	if !n.isString() {
		return ""
	}
	return gjson.Parse(n.raw).Str
}

// integer is a whole number's value, and 0 for anything else.
func (n *node) integer() int {
	value, _ := strconv.Atoi(n.String())
	return value
}

// list returns the members of an array or object.
func (n *node) list() []*node {
	if !n.isObject() && !n.isArray() {
		return nil
	}
	if !n.split {
		n.split = true
		gjson.Parse(n.raw).ForEach(func(key, value gjson.Result) bool {
			if n.isObject() {
				n.keys = append(n.keys, key.Str)
			}
			n.members = append(n.members, literal(value.Raw))
			return true
		})
	}
	return n.members
}

// all yields each member with its name, which in an array is "".
func (n *node) all(yield func(string, *node) bool) {
	for i, member := range n.list() {
		name := ""
		if n.isObject() {
			name = n.keys[i]
		}
		if !yield(name, member) {
			return
		}
	}
}

func (n *node) get(name string) *node {
	for key, member := range n.all {
		if key == name {
			return member
		}
	}
	return nil
}

// set does nothing unless the node is an object and there is a value.
func (n *node) set(name string, value *node) {
	if !n.isObject() || value == nil {
		return
	}
	n.list()
	if i := slices.Index(n.keys, name); i >= 0 {
		n.members[i] = value
		return
	}
	n.keys, n.members = append(n.keys, name), append(n.members, value)
}

// merge sets each member of another object in this one, which it returns.
func (n *node) merge(other *node) *node {
	for name, value := range other.all {
		n.set(name, value)
	}
	return n
}

// push adds to the array of that name, which is made if need be.
func (n *node) push(name string, values ...*node) {
	n.set(name, array(slices.Concat(n.get(name).list(), values)...))
}

// extract moves the chosen members of an object to a new one.
func (n *node) extract(chosen func(name string, value *node) bool) *node {
	moved, kept := object(), 0
	if !n.isObject() {
		return moved
	}
	for name, member := range n.all {
		if chosen(name, member) {
			moved.set(name, member)
			continue
		}
		n.keys[kept], n.members[kept] = name, member
		kept++
	}
	n.keys, n.members = n.keys[:kept], n.members[:kept]
	return moved
}

// pick returns a new object with those of the named members that this one has.
func (n *node) pick(names ...string) *node {
	picked := object()
	for _, name := range names {
		picked.set(name, n.get(name))
	}
	return picked
}

func (n *node) clone() *node { return literal(n.String()) }

// String returns the value as JSON.
func (n *node) String() string { return string(n.appendTo(nil)) }

func (n *node) appendTo(out []byte) []byte {
	if n == nil {
		return append(out, "null"...)
	}
	if !n.split {
		return append(out, n.raw...)
	}
	out = append(out, n.raw[0])
	for i, member := range n.members {
		if i > 0 {
			out = append(out, ',')
		}
		if n.isObject() {
			out = append(gjson.AppendJSONString(out, n.keys[i]), ':')
		}
		out = member.appendTo(out)
	}
	return append(out, n.raw[len(n.raw)-1])
}
