package transcript

import (
	"bytes"
	"encoding/hex"
	"iter"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// A value is undecoded JSON. It points into the read buffer, so it must not
// outlive its line.
type value []byte

func (v value) get(path string) gjson.Result { return gjson.GetBytes(v, path) }
func (v value) isString() bool               { return len(v) >= 2 && v[0] == '"' }
func (v value) isTrue() bool                 { return string(v) == "true" }

// word returns a string's content without unescaping it, for names and ids.
func (v value) word() []byte {
	if !v.isString() {
		return nil
	}
	return v[1 : len(v)-1]
}

func (v value) is(word string) bool { return string(v.word()) == word }

// whole decodes a string of any length. Other values give "".
func (v value) whole() string { return unescape(v.word()) }

// opening decodes about the first n bytes of a string.
func (v value) opening(n int) string {
	content := v.word()
	return unescape(content[:min(n, len(content))])
}

// text decodes a string, leaving out the middle of a huge one. What remains at
// each end is far more than hold keeps.
func (v value) text() string {
	const end = 6 * heldText // an escape takes up to six bytes
	if content := v.word(); len(content) > 3*end {
		return v.opening(end) + gap + unescape(content[len(content)-end:])
	}
	return v.whole()
}

// unescape decodes what lies between a string's quotes, or any piece of that.
// It copies from one escape to the next, which is several times faster than gjson.
func unescape(content []byte) string {
	var out strings.Builder
	out.Grow(len(content))
	for {
		n := bytes.IndexByte(content, '\\')
		if n < 0 || n == len(content)-1 {
			out.Write(content)
			return out.String()
		}
		out.Write(content[:n])
		content = content[n:]
		r, size := rune(content[1]), 2
		switch r {
		case 'n':
			r = '\n'
		case 't':
			r = '\t'
		case 'r':
			r = '\r'
		case 'b':
			r = '\b'
		case 'f':
			r = '\f'
		case 'u':
			r, size = codeUnit(content)
			if low, n := codeUnit(content[size:]); utf16.DecodeRune(r, low) != utf8.RuneError {
				r, size = utf16.DecodeRune(r, low), size+n
			}
		}
		out.WriteRune(r) // a lone surrogate becomes U+FFFD
		content = content[size:]
	}
}

// codeUnit reads an escape like \u00e9.
func codeUnit(s []byte) (r rune, size int) {
	var unit [2]byte
	if len(s) >= 6 && s[0] == '\\' && s[1] == 'u' {
		if _, err := hex.Decode(unit[:], s[2:6]); err == nil {
			return rune(unit[0])<<8 | rune(unit[1]), 6
		}
	}
	return utf8.RuneError, 2
}

// member returns one member of an object without copying or decoding any.
func (v value) member(name string) value {
	c := cursor{data: v}
	for key := range c.members() {
		if found := c.value(); string(key) == name {
			return found
		}
	}
	return nil
}

// items yields the elements of an array.
func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		c := cursor{data: v}
		for more := c.enter('[', ']'); more && yield(c.value()); more = c.advance(']') {
		}
	}
}

// An object is the members of a JSON object, for when several are needed.
type object []objectMember

type objectMember struct {
	key   []byte
	value value
}

func (v value) object() object { return make(object, 0, 8).read(&cursor{data: v}) }

// read appends the members of the object at the cursor.
func (o object) read(c *cursor) object {
	for key := range c.members() {
		if v := c.value(); len(o) < maxMembers {
			o = append(o, objectMember{key, v})
		}
	}
	return o
}

func (o object) member(name string) value {
	for _, m := range o {
		if string(m.key) == name {
			return m.value
		}
	}
	return nil
}
