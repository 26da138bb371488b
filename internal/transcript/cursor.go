package transcript

import (
	"bytes"
	"iter"
)

// A cursor walks a record once. Most of a log is text that nobody needs, and
// gjson, which serves for occasional look-ups, would unescape it on the way and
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
