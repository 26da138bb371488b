package redact

import "strings"

// Secrets are ASCII, so these helpers work on bytes: any other script, and any
// invalid byte, ends a word.

func isDigit(c byte) bool           { return c-'0' < 10 }
func isLower(c byte) bool           { return c-'a' < 26 }
func isUpper(c byte) bool           { return c-'A' < 26 }
func isLetter(c byte) bool          { return isLower(c | 0x20) }
func isAlnum(c byte) bool           { return isLetter(c) || isDigit(c) }
func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }
func clip(s string, end int) string { return s[:min(end, len(s))] }

// byteAt reads the text as if line breaks lay beyond both its ends.
func byteAt(s string, at int) byte {
	if uint(at) < uint(len(s)) {
		return s[at]
	}
	return '\n'
}

// skipBytes returns where the bytes of set from at end, within a glance.
func skipBytes(s string, at int, set string) int {
	rest := clip(s[at:], glance)
	return at + len(rest) - len(strings.TrimLeft(rest, set))
}

func count(s string, is func(byte) bool) (n int) {
	for i := range len(s) {
		if is(s[i]) {
			n++
		}
	}
	return n
}

func all(s string, is func(byte) bool) bool { return count(s, is) == len(s) }

// wordList is lower-case words, each between spaces. Unlike a map, it costs nothing at start-up.
type wordList string

func (l wordList) has(word string) bool {
	var buffer [18]byte
	if word == "" || len(word) > len(buffer)-2 || !all(word, isAlnum) {
		return false
	}
	spaced := append(buffer[:0], ' ')
	for i := range len(word) {
		spaced = append(spaced, word[i]|0x20)
	}
	return strings.Contains(string(l), string(append(spaced, ' ')))
}

// hasAny reports whether any word of s is on the list.
func (l wordList) hasAny(s string) bool {
	for word, rest := cutWord(clip(s, glance)); word != ""; word, rest = cutWord(rest) {
		if l.has(word) {
			return true
		}
	}
	return false
}

// cutWord splits off the first word or number of a name in any case style.
func cutWord(s string) (word, rest string) {
	start := 0
	for start < len(s) && !isAlnum(s[start]) {
		start++
	}
	end := min(start+1, len(s))
	for end < len(s) && !wordBreak(s, end) {
		end++
	}
	return s[start:end], s[end:]
}

// lastWord returns the word of a name that s ends with, before at most one separator.
func lastWord(s string) string {
	if oneOf(byteAt(s, len(s)-1), "_-. ") {
		s = s[:len(s)-1]
	}
	if !isAlnum(byteAt(s, len(s)-1)) {
		return ""
	}
	start := len(s) - 1
	for start > len(s)-glance && !wordBreak(s, start) {
		start--
	}
	return s[start:]
}

// wordBreak reports whether a word ends before s[at], as in api_key, apiKey and APIKey.
func wordBreak(s string, at int) bool {
	before, c := byteAt(s, at-1), byteAt(s, at)
	if !isAlnum(before) || !isAlnum(c) || isDigit(before) != isDigit(c) {
		return true
	}
	return isUpper(c) && (isLower(before) || isLower(byteAt(s, at+1)))
}

// startsWord reports whether s[at] follows no letter or digit, other than the
// end of an escape such as \n, %3D, \u3042 or a terminal colour.
func startsWord(s string, at int) bool {
	before := byteAt(s, at-1)
	return !isAlnum(before) ||
		byteAt(s, at-2) == '\\' && oneOf(before, "nrt") ||
		byteAt(s, at-3) == '%' && isDigit(s[at-2]) ||
		byteAt(s, at-6) == '\\' && s[at-5] == 'u' ||
		before == 'm' && strings.Contains(s[max(0, at-8):at], "\x1b[")
}

// endsLine reports whether only spaces or a comment follow at on its line.
func endsLine(s string, at int) bool {
	next := skipBytes(s, at, " \t")
	return oneOf(byteAt(s, next), "\r\n") || next > at && s[next] == '#' || strings.HasPrefix(s[next:], `\n`)
}
