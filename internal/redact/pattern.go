package redact

import (
	"regexp"
	"sync"
)

// pattern is a regular expression that is compiled at its first use, because
// compiling them all would cost more than a whole hook may. The methods anchor it.
type pattern string

// Pieces that many patterns share.
const (
	space      = `[ \t　\x{a0}]`
	lineBreak  = `(?:\r?\n|\\r\\n|\\n)` // also as JSON writes it
	base64Byte = `[A-Za-z0-9+/=]`
	base64Run  = base64Byte + `+`
)

type anchored struct {
	left, right string
	pattern     pattern
}

var (
	compiledMu sync.Mutex
	compiled   = map[anchored]*regexp.Regexp{}
)

func (p pattern) compile(left, right string) *regexp.Regexp {
	compiledMu.Lock()
	defer compiledMu.Unlock()
	key := anchored{left, right, p}
	re := compiled[key]
	if re == nil {
		re = regexp.MustCompile(left + "(?:" + string(p) + ")" + right)
		compiled[key] = re
	}
	return re
}

// in reports whether p matches anywhere in text.
func (p pattern) in(text string) bool { return p.compile("", "").MatchString(text) }

// is reports whether p matches all of text.
func (p pattern) is(text string) bool { return p.compile("^", "$").MatchString(text) }

// skip returns where a match that begins at at ends, within the window. With none, it returns at.
func (p pattern) skip(s string, at int) int { return p.skipAll(clip(s, at+window), at) }

// skipAll is skip without the window, for what is already known to be a secret.
func (p pattern) skipAll(s string, at int) int {
	return at + len(p.compile("^", "").FindString(s[at:]))
}

// back returns where a match that ends at at begins, within reach bytes. With none, it returns at.
func (p pattern) back(s string, at, reach int) int {
	return at - len(p.compile("", "$").FindString(s[max(0, at-reach):at]))
}

// precedes reports whether a match ends at at.
func (p pattern) precedes(s string, at int) bool { return p.back(s, at, 2*glance) < at }
