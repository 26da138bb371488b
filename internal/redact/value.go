package redact

import "strings"

// value is the text of a value, without its quotes and at most a window long.
type value struct {
	span
	quoted  bool
	inQuery bool
}

var quotePairs = [...][2]string{
	{`"""`, `"""`}, {`"`, `"`}, {"'", "'"}, {"`", "`"}, {`\"`, `\"`}, {`b"`, `"`}, {"b'", "'"},
	{"「", "」"}, {"『", "』"}, {"“", "”"}, {"‘", "’"},
}

func readValue(s string, at int, inQuery bool) value {
	for _, quotes := range &quotePairs {
		if byteAt(s, at) != quotes[0][0] || !strings.HasPrefix(s[at:], quotes[0]) {
			continue
		}
		at += len(quotes[0])
		if c := byteAt(s, at); oneOf(c, " ,);") || c == '+' && runEnd(clip(s, at+20), at, padded) < at+20 { // the quote closed a string
			return value{span: span{start: at, end: at}}
		}
		if end := closingQuote(clip(s, at+window), at, quotes[1]); end >= 0 {
			return value{span: span{start: at, end: end}, quoted: true}
		}
		break
	}
	return value{span: span{start: at, end: bareEnd(clip(s, at+window), at, inQuery)}, inQuery: inQuery}
}

func closingQuote(s string, at int, quote string) int {
	for ; at < len(s) && s[at] != '\n' && s[at] != '\r'; at++ {
		if s[at] == quote[0] && strings.HasPrefix(s[at:], quote) {
			return at
		} else if s[at] == '\\' {
			at++
		}
	}
	return -1
}

// bareEnd returns where an unquoted value ends, less the punctuation of the text around it.
func bareEnd(s string, start int, inQuery bool) int {
	end, open := start, 0
scan:
	for ; end < len(s); end++ {
		switch c := s[end]; {
		case isAlnum(c):
		case c == 0xC3 && end > start && end+1 < len(s): // an accented letter
			end++
		case c <= ' ' || c > '~' || oneOf(c, "\"'`\\") || c == '<' && byteAt(s, end+1) == '/':
			break scan
		case inQuery && oneOf(c, "&#>"), c == '&' && prefixLength(s[end+1:], "quot;", "lt;", "gt;", "amp;", "#x", "#39;", "rdquo;") > 0:
			break scan
		case oneOf(c, "&;,"):
			if next := runEnd(clip(s, end+32), end+1, "_ "); byteAt(s, next) == '=' || strings.HasPrefix(s[end:], "&& ") {
				break scan
			}
		case oneOf(c, "([{"):
			open++
		case oneOf(c, ")]}"):
			if open--; open < 0 && !isAlnum(byteAt(s, end+1)) {
				break scan
			}
		}
	}
	return start + len(strings.TrimSuffix(strings.TrimRight(s[start:end], ".,;:"), "**"))
}

// whole returns the value as a secret, however far it runs past the window.
func (v value) whole(s, kind string) span {
	if !v.quoted && v.end-v.start > window/2 {
		v.end = bareEnd(s, v.start, v.inQuery)
	}
	return span{v.start, v.end, kind}
}
