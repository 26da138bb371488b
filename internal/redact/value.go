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
	s = clip(s, at+window)
	for _, quotes := range &quotePairs {
		if byteAt(s, at) != quotes[0][0] || !strings.HasPrefix(s[at:], quotes[0]) {
			continue
		}
		at += len(quotes[0])
		end := closingQuote(s, at, quotes[1])
		if text := s[at:max(at, end)]; oneOf(byteAt(s, at), " ,);+") && !isScrambled(text) && weigh(text) < opaque { // the quote closed a string
			return value{span: span{start: at, end: at}}
		}
		if end >= 0 {
			return value{span: span{start: at, end: end}, quoted: true}
		}
		break
	}
	return value{span: span{start: at, end: bareEnd(clip(s, at+2*glance), at, inQuery)}, inQuery: inQuery}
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
	const (
		entities  keywords = "&quot;|&lt;|&gt;|&amp;|&#x|&#39;|&rdquo;|]]>"
		endTag    pattern  = `</[\w:.-]+>`
		nextField pattern  = `[&;,][\w ]*=|&& `
		// A scrambled value runs on to a space, unless what follows is plainly the text around it.
		scrambled pattern = `(?:[!#-&(-\[\]-_a-~]|["'\x60][\w!@#$%^&*]|\\[^nrtu"\\\s])+`
		plainRest pattern = `[)\]}>.,;:]+|[&;,][A-Za-z_]{4,}=[\w=&;.-]+|(?:\]\]>)?</.*`
	)
	end, open := start, 0
scan:
	for ; end < len(s); end++ {
		switch c := s[end]; {
		case isAlnum(c):
		case c == 0xC3 && end > start && end+1 < len(s): // an accented letter
			end++
		case c <= ' ' || c > '~' || oneOf(c, "\"'`\\") || inQuery && oneOf(c, "&#>") || oneOf(c, "&]") && entities.open(s[end:]):
			break scan
		case c == '<' && byteAt(s, end+1) == '/' && endTag.skip(s, end) > end:
			break scan
		case oneOf(c, "&;,") && byteAt(s, end+1) > ' ' && nextField.skip(clip(s, end+glance/2), end) > end:
			break scan
		case oneOf(c, "([{"):
			open++
		case oneOf(c, ")]}"):
			if open--; open < 0 && !isAlnum(byteAt(s, end+1)) {
				break scan
			}
		}
	}
	if word, _, _ := strings.Cut(clip(s[start:], glance), " "); !inQuery && byteAt(s, end) > ' ' && isScrambled(strings.TrimSpace(firstLine(word))) {
		far := scrambled.skip(s, start)
		isOwn := s[end] == ')' && !strings.Contains(lastLine(s[max(0, start-glance):start]), "(") || s[end] == '&' && strings.ContainsAny(s[start:end], "!@#$^*()")
		if far > end && isScrambled(s[start:far]) && (isOwn || !plainRest.is(s[end:far])) {
			end = far
		}
	}
	return start + len(strings.TrimSuffix(strings.TrimRight(s[start:end], ".,;:"), "**"))
}

func firstLine(s string) string { line, _, _ := strings.Cut(s, "\n"); return line }
func lastLine(s string) string  { return s[strings.LastIndexByte(s, '\n')+1:] }

// whole returns the value as a secret, however far it runs past what was read.
func (v value) whole(s, kind string) span {
	if !v.quoted && v.end-v.start > glance {
		v.end = bareEnd(s, v.start, v.inQuery)
	}
	const moreLines pattern = `(?:` + lineBreak + ` *` + base64Byte + `{40,})+` + keyTail
	if !v.quoted && v.end-v.start >= 60 { // a key in full lines
		v.end = moreLines.skipAll(s, v.end)
	}
	return span{start: v.start, end: v.end, kind: kind}
}
