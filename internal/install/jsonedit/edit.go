package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Object returns the object at path, creating what is missing or null on the way.
func (n Node) Object(path ...string) (Node, error) {
	for at, key := range path {
		if n = n.ensure(key, struct{}{}); n.object() == nil {
			return Node{}, fmt.Errorf("%q must be an object, {…}", strings.Join(path[:at+1], "."))
		}
	}
	return n, nil
}

// Array is Object for a path that ends in an array.
func (n Node) Array(path ...string) (Node, error) {
	last := len(path) - 1
	parent, err := n.Object(path[:last]...)
	if err != nil {
		return Node{}, err
	}
	if n = parent.ensure(path[last], []struct{}{}); n.array() == nil {
		return Node{}, fmt.Errorf("%q must be a list, […]", strings.Join(path, "."))
	}
	return n, nil
}

func (n Node) ensure(key string, empty any) Node {
	if child := n.Get(key); !child.Exists() || child.kind() == 'n' {
		n.Set(key, empty)
	}
	return n.Get(key)
}

// Set gives key the value v in an object. A new key goes last.
func (n Node) Set(key string, v any) {
	if !n.Get(key).Exists() {
		object := n.object()
		member := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(key)}}
		if count := len(object.Members); count > 0 {
			member.Name.BeforeExtra = object.Members[count-1].Name.BeforeExtra
			member.Value.BeforeExtra = object.Members[count-1].Value.BeforeExtra
		} else if n.ownLine {
			member.Name.BeforeExtra, object.AfterExtra = n.unfold()
			member.Value.BeforeExtra = []byte(" ")
		}
		object.Members = append(object.Members, member)
	}
	n.Get(key).Replace(v)
}

// Append adds v to an array.
func (n Node) Append(v any) {
	array := n.array()
	var lead []byte
	if count := len(array.Elements); count > 0 {
		lead = array.Elements[count-1].BeforeExtra
	} else if n.ownLine {
		lead, array.AfterExtra = n.unfold()
	}
	element := hujson.Value{BeforeExtra: lead}
	n.child(&element, lead).Replace(v)
	array.Elements = append(array.Elements, element)
}

// unfold returns the white space around the first child of an empty container.
func (n Node) unfold() (before, after []byte) {
	return []byte(n.doc.newline + n.indent + n.doc.indent), []byte(n.doc.newline + n.indent)
}

// Replace gives n the value v. It panics on a value that has no JSON form, which is a fault in the caller.
func (n Node) Replace(v any) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if n.ownLine {
		encoder.SetIndent(n.indent, n.doc.indent)
	}
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	parsed, err := hujson.Parse(bytes.ReplaceAll(encoded.Bytes(), []byte("\n"), []byte(n.doc.newline)))
	if err != nil {
		panic(err)
	}
	n.value.Value = parsed.Value
}

// Delete removes key from an object.
func (n Node) Delete(key string) {
	at := n.index(key)
	if at < 0 {
		return
	}
	object := n.object()
	lead := object.Members[0].Name.BeforeExtra
	if object.Members = slices.Delete(object.Members, at, at+1); len(object.Members) == 0 {
		object.AfterExtra = nil
		return
	}
	object.Members[0].Name.BeforeExtra = lead
	object.Members[len(object.Members)-1].Value.AfterExtra = nil // or hujson writes a trailing comma
}

// DeleteItems removes the matching elements of an array, and reports whether there were any.
func (n Node) DeleteItems(match func(Node) bool) bool {
	items := n.Items()
	var kept []hujson.Value
	for _, item := range items {
		if !match(item) {
			kept = append(kept, *item.value)
		}
	}
	if len(kept) == len(items) {
		return false
	}
	array := n.array()
	if len(kept) == 0 {
		array.AfterExtra = nil
	} else {
		kept[0].BeforeExtra = array.Elements[0].BeforeExtra
		kept[len(kept)-1].AfterExtra = nil
	}
	array.Elements = kept
	return true
}

// Prune undoes Object and Array. Each container on path that is now empty is
// removed, unless original has it too: then it is spelled as it was there.
func (n Node) Prune(original Node, path ...string) {
	if len(path) == 0 {
		return
	}
	child, was := n.Get(path[0]), original.Get(path[0])
	child.Prune(was, path[1:]...)
	switch {
	case !child.IsEmpty():
	case !was.Exists():
		n.Delete(path[0])
	case was.IsEmpty():
		child.value.Value = was.value.Value
	}
}
