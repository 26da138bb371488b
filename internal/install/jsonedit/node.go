package jsonedit

import (
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// Node is a value in a document. The zero Node is a missing one, and is safe to read.
type Node struct {
	doc     *Document
	value   *hujson.Value
	indent  string
	ownLine bool
}

// Exists reports whether the value is in the document.
func (n Node) Exists() bool { return n.value != nil }

// Get follows keys through objects.
func (n Node) Get(keys ...string) Node {
	for _, key := range keys {
		at := n.index(key)
		if at < 0 {
			return Node{}
		}
		member := &n.object().Members[at]
		n = n.child(&member.Value, member.Name.BeforeExtra)
	}
	return n
}

// Keys returns the names in an object.
func (n Node) Keys() []string {
	var keys []string
	if object := n.object(); object != nil {
		for _, member := range object.Members {
			keys = append(keys, member.Name.Value.(hujson.Literal).String())
		}
	}
	return keys
}

// Items returns the elements of an array.
func (n Node) Items() []Node {
	var items []Node
	if array := n.array(); array != nil {
		for i := range array.Elements {
			items = append(items, n.child(&array.Elements[i], array.Elements[i].BeforeExtra))
		}
	}
	return items
}

// Text returns a string's content, or "" for any other value.
func (n Node) Text() string {
	if n.kind() != '"' {
		return ""
	}
	return n.value.Value.(hujson.Literal).String()
}

// IsTrue reports whether the value is true.
func (n Node) IsTrue() bool { return n.kind() == 't' }

// IsEmpty reports whether the value is {}, [] or null.
func (n Node) IsEmpty() bool {
	switch n.kind() {
	case '{':
		return len(n.object().Members) == 0
	case '[':
		return len(n.array().Elements) == 0
	}
	return n.kind() == 'n'
}

// Decode stores the value in v, and reports whether it fitted.
func (n Node) Decode(v any) bool {
	return n.Exists() && json.Unmarshal(n.value.Pack(), v) == nil
}

func (n Node) kind() hujson.Kind {
	if !n.Exists() {
		return 0
	}
	if raw, ok := n.value.Value.(hujson.Literal); ok && (raw[0] == '{' || raw[0] == '[') {
		n.value.Value = parseOneLevel(raw)
	}
	return n.value.Value.Kind()
}

// parseOneLevel parses a valid object or array, but leaves its values as text until
// they are looked at. Nearly all of a .claude.json of many megabytes never is.
func parseOneLevel(raw hujson.Literal) hujson.ValueTrimmed {
	var (
		outline []byte // raw, with 0 for each value
		values  []hujson.Literal
		done    int
	)
	for _, value := range gjson.ParseBytes(raw).ForEach {
		outline = append(append(outline, raw[done:value.Index]...), '0')
		done = value.Index + len(value.Raw)
		values = append(values, raw[value.Index:done])
	}
	parsed, err := hujson.Parse(append(outline, raw[done:]...))
	if err != nil {
		panic(err)
	}
	for at, value := range values {
		switch container := parsed.Value.(type) {
		case *hujson.Object:
			container.Members[at].Value.Value = value
		case *hujson.Array:
			container.Elements[at].Value = value
		}
	}
	return parsed.Value
}

func (n Node) object() *hujson.Object {
	if n.kind() != '{' {
		return nil
	}
	return n.value.Value.(*hujson.Object)
}

func (n Node) array() *hujson.Array {
	if n.kind() != '[' {
		return nil
	}
	return n.value.Value.(*hujson.Array)
}

// index finds the last member called key, which is the one that JavaScript keeps.
func (n Node) index(key string) int {
	if object := n.object(); object != nil {
		for at, member := range slices.Backward(object.Members) {
			if member.Name.Value.(hujson.Literal).String() == key {
				return at
			}
		}
	}
	return -1
}

func (n Node) child(value *hujson.Value, lead []byte) Node {
	indent, ownLine := indentation(lead)
	return Node{doc: n.doc, value: value, indent: indent, ownLine: ownLine}
}
