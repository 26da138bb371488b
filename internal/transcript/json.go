package transcript

import (
	"bytes"
	"iter"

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
func (v value) whole() string {
	if bytes.IndexByte(v, '\\') < 0 || !v.isString() {
		return string(v.word())
	}
	return gjson.ParseBytes(v).Str
}

// text decodes a string, leaving out the middle of a huge one. What remains at
// each end is far more than hold keeps.
func (v value) text() string {
	const end = 6 * heldText // an escape takes up to six bytes
	if len(v) < 3*end || !v.isString() {
		return v.whole()
	}
	head, tail := bytes.TrimRight(v[:end], `\`), v[len(v)-end:]
	tail = bytes.TrimLeft(tail, `\"`)
	return gjson.Parse(string(head)+`"`).Str + gap + gjson.Parse(`"`+string(tail)).Str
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

// A cursor walks a record once. Most of a log is text that nobody needs, and
// gjson, which serves for everything else, would unescape it on the way and
// pass over it again at each level of nesting.
type cursor struct {
	data   []byte
	pos    int
	broken bool
}

// peek skips white space and returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	for ; c.pos < len(c.data); c.pos++ {
		if b := c.data[c.pos]; b > ' ' {
			return b
		}
	}
	return 0
}

// members yields the keys of the object at the cursor, or skips any other
// value. The loop's body must consume each member's value.
func (c *cursor) members() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := c.enter('{', '}'); more && yield(c.key()); more = c.advance('}') {
		}
	}
}

// enter steps into an object or array, and reports whether it holds anything.
func (c *cursor) enter(opening, closing byte) bool {
	if c.peek() != opening {
		c.value()
		return false
	}
	c.pos++
	if c.peek() == closing {
		c.pos++
		return false
	}
	return true
}

// advance steps past a comma, or out of the object or array.
func (c *cursor) advance(closing byte) bool {
	next := c.peek()
	if next != ',' && next != closing {
		c.fail()
		return false
	}
	c.pos++
	return next == ','
}

func (c *cursor) key() []byte {
	key := c.value().word()
	if c.peek() != ':' {
		c.fail()
		return nil
	}
	c.pos++
	return key
}

func (c *cursor) fail() { c.broken, c.pos = true, len(c.data) }

// value consumes the next value.
func (c *cursor) value() value {
	first := c.peek()
	start, end := c.pos, c.pos
	switch first {
	case '"':
		end = stringEnd(c.data, start)
	case '{', '[':
		end = nestEnd(c.data, start)
	default:
		for end < len(c.data) && c.data[end] > ' ' && c.data[end] != ',' && c.data[end] != '}' && c.data[end] != ']' {
			end++
		}
	}
	if end <= start {
		c.fail()
		return nil
	}
	c.pos = end
	return c.data[start:end]
}

// stringEnd returns the index after the string that opens at start, or -1.
func stringEnd(data []byte, start int) int {
	for i := start + 1; ; i++ {
		n := bytes.IndexByte(data[i:], '"')
		if n < 0 {
			return -1
		}
		i += n
		before := i - 1
		for data[before] == '\\' {
			before--
		}
		if (i-before)%2 == 1 {
			return i + 1
		}
	}
}

// nestEnd returns the index after the object or array that opens at start, or -1.
func nestEnd(data []byte, start int) int {
	for i, depth := start, 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			if i = stringEnd(data, i) - 1; i < 0 {
				return -1
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}
