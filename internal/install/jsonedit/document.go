// Package jsonedit changes a JSON file that belongs to someone else. Every byte
// that an edit does not concern stays, and what is added copies the layout of
// its neighbours.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const (
	whiteSpace    = " \t\r\n"
	defaultIndent = "  "
)

// Document is a file that holds one JSON object.
type Document struct {
	encoding encoding.Encoding
	root     hujson.Value
	newline  string
	indent   string // one level
}

// Parse reads strict JSON. A blank file counts as an empty object. An error gives
// the line and column. The document keeps data, and does not change it.
func Parse(data []byte) (*Document, error) {
	d := &Document{encoding: encodingOf(data), newline: "\n", indent: defaultIndent}
	body, err := d.convert(d.encoding.NewDecoder().Bytes, data)
	if err != nil {
		return nil, err
	}
	if bytes.Contains(body, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if len(bytes.Trim(body, whiteSpace)) == 0 {
		body = []byte("{}" + d.newline)
	}
	if err := validate(body); err != nil {
		return nil, err
	}
	start := len(body) - len(bytes.TrimLeft(body, whiteSpace))
	end := len(bytes.TrimRight(body, whiteSpace))
	d.root = hujson.Value{BeforeExtra: body[:start], Value: hujson.Literal(body[start:end]), AfterExtra: body[end:]}
	object := d.Root().object()
	if object == nil {
		return nil, fmt.Errorf("%s: expected an object, {…}", position(body, start))
	}
	if len(object.Members) > 0 {
		if indent, ownLine := indentation(object.Members[0].Name.BeforeExtra); ownLine {
			d.indent = indent
		}
	}
	return d, nil
}

// encodingOf knows the two byte-order marks that Claude Code reads, so that the file is written back as it came.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\ufeff")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

func validate(body []byte) error {
	if json.Valid(body) {
		return nil
	}
	err := json.Unmarshal(body, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: %w", position(body, max(int(syntax.Offset)-1, 0)), err)
	}
	return err
}

func position(body []byte, offset int) string {
	before := body[:offset]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1)
}

// indentation reads the white space before a value.
func indentation(lead []byte) (indent string, ownLine bool) {
	at := bytes.LastIndexByte(lead, '\n')
	return string(lead[at+1:]), at >= 0
}

// Root returns the top-level object.
func (d *Document) Root() Node { return Node{doc: d, value: &d.root, ownLine: true} }

// Bytes returns the file with its edits.
func (d *Document) Bytes() ([]byte, error) {
	return d.convert(d.encoding.NewEncoder().Bytes, d.root.Pack())
}

// convert spares plain UTF-8 the copy.
func (d *Document) convert(transform func([]byte) ([]byte, error), data []byte) ([]byte, error) {
	if d.encoding == encoding.Nop {
		return data, nil
	}
	return transform(data)
}
