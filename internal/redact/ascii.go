package redact

import (
	"slices"
	"strings"
)

// Secrets are ASCII, so these helpers work on bytes: any other script, and any
// invalid byte, ends a word.

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }

// oneOf is for short sets, where a loop that inlines beats a call.
func oneOf(c byte, set string) bool {
	for i := range len(set) {
		if set[i] == c {
			return true
		}
	}
	return false
}

// byteAt reads the text as if line breaks lay beyond both its ends.
func byteAt(s string, at int) byte {
	if uint(at) < uint(len(s)) {
		return s[at]
	}
	return '\n'
}

func clip(s string, end int) string { return s[:min(end, len(s))] }

// runEnd returns where the letters, digits and extra bytes from at end.
func runEnd(s string, at int, extra string) int {
	for at < len(s) && (isAlnum(s[at]) || oneOf(s[at], extra)) {
		at++
	}
	return at
}

// runStart is runEnd backwards, within the window.
func runStart(s string, end int, extra string) int {
	at := end
	for at > max(0, end-window) && (isAlnum(s[at-1]) || oneOf(s[at-1], extra)) {
		at--
	}
	return at
}

// skip returns where the bytes of set from at end, within the window.
func skip(s string, at int, set string) int {
	for end := min(len(s), at+window); at < end && oneOf(s[at], set); {
		at++
	}
	return at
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

// hasPrefixFold ignores the case of s; prefix is in lower case.
func hasPrefixFold(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if c := s[i]; c != prefix[i] && (!isUpper(c) || c|0x20 != prefix[i]) {
			return false
		}
	}
	return true
}

func containsFold(s, part string) bool {
	for i := range len(s) - len(part) + 1 {
		if hasPrefixFold(s[i:], part) {
			return true
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// prefixLength returns the length of the first of prefixes that s begins with, or 0.
func prefixLength(s string, prefixes ...string) int {
	first := byteAt(s, 0) | 0x20
	for _, prefix := range prefixes {
		if prefix[0]|0x20 == first && hasPrefixFold(s, prefix) {
			return len(prefix)
		}
	}
	return 0
}

// wordList is lower-case words, each between spaces. Unlike a map, it costs
// nothing at start-up.
type wordList string

func (l wordList) has(word string) bool {
	if word == "" || len(word) > 16 || runEnd(word, 0, "") < len(word) {
		return false
	}
	for at := 0; ; at++ {
		next := strings.IndexByte(string(l[at:]), word[0]|0x20)
		if at += next; next < 0 || at+len(word) >= len(l) {
			return false
		}
		if l[at-1] == ' ' && l[at+len(word)] == ' ' && strings.EqualFold(string(l[at:at+len(word)]), word) {
			return true
		}
	}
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
	for start > len(s)-window && !wordBreak(s, start) {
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
		byteAt(s, at-3) == '%' && isHex(s[at-2]) && isHex(before) ||
		byteAt(s, at-6) == '\\' && s[at-5] == 'u' ||
		before == 'm' && strings.Contains(s[max(0, at-8):at], "\x1b[")
}

// endsLine reports whether only spaces or a comment follow at on its line.
func endsLine(s string, at int) bool {
	next := skip(s, at, " \t")
	return oneOf(byteAt(s, next), "\r\n") || next > at && s[next] == '#' || strings.HasPrefix(s[next:], `\n`)
}
