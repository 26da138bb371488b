package redact

import "strings"

// form is the syntax that ties a value to a name, from the surest to the least sure.
type form uint8

const (
	unlinked form = iota
	variable      // NAME=value, --name=value, ?name=value: never an expression
	literal       // name = "value"
	setting       // name: value, alone on its line
	loose         // name: value, among code or prose
	mention       // the name is value, | name | value |
	adjacent      // name value
	formCount
)

// link is what stands between a name and its value.
type link struct {
	form form
	end  int
}

// readLink reads from the end of a name to where its value would begin.
func readLink(s string, n name) link {
	at := skipAside(s, skip(s, n.end, "\"'`*]\\"))
	closed, next := at > n.end, skip(s, at, " \t")
	if word := skip(s, next, ",\r\n \t\""); hasPrefixFold(s[word:], "value") { // name: X, value: Y
		if after := skip(s, word+len("value"), `" `); oneOf(byteAt(s, after), ":=") {
			return link{loose, skip(s, after+1, " ")}
		}
	}
	rest, isFlag := s[next:], s[n.start] == '-' && !closed
	if length := prefixLength(rest, "===", "==", "!==", "!=", "|| ", "?? ", "| ", "is ", "was ", "to ", "--body ", "--value ", "は", "が", "を", "是", "为"); length > 0 {
		return link{mention, skipToValue(s, next+length+prefixLength(rest[length:], "now ", "set to ", "、"))}
	}
	if length := prefixLength(rest, ":=", "=>", "?=", ":-", "=", ":", "：", "＝", "is: "); length > 0 {
		end := skipToValue(s, next+length)
		switch isTight := next == n.end && end == next+length; {
		case strings.HasPrefix(rest, "::"), closed && strings.HasSuffix(s[:max(0, n.start-1)], "? "): // a scope, a conditional
			return link{}
		case isTight && (rest[0] == '=' || strings.HasPrefix(rest, ":-")) && (isFlag || count(s[n.start:n.end], isLower) == 0 || oneOf(byteAt(s, n.start-1), "?&;=")):
			return link{variable, end}
		case isTight && rest[0] == ':' && !closed && oneOf(byteAt(s, n.start-1), ":/"): // an ARN, a path and line
			return link{}
		}
		return link{loose, skipType(s, skipBlockStart(s, end))}
	}
	switch c := byteAt(s, next); {
	case c == '>' && byteAt(s, n.start-1) == '<':
		return link{loose, next + 1}
	case c == ',' && closed && byteAt(s, n.start-2) == '(':
		if end := skip(s, next+1, " "); oneOf(byteAt(s, end), `"'`) {
			return link{mention, end}
		}
	case c == '(' && next == n.end && oneOf(byteAt(s, next+1), `"'`) && wordList(" set with ").hasAny(s[n.start:n.end]):
		return link{mention, next + 1}
	case next > at && isFlag && c != '-':
		return link{variable, next}
	case strings.HasPrefix(rest, "　"):
		return link{adjacent, skipToValue(s, next)}
	case next > at || strings.HasPrefix(rest, "「"):
		if end := skipType(s, next); end > next {
			return link{loose, end}
		}
		return link{adjacent, next}
	}
	return link{}
}

// skipAside passes a remark, as in "Password (staging): " and "the password for the admin is".
func skipAside(s string, at int) int {
	if strings.HasPrefix(s[at:], " for ") {
		remark := s[at:runEnd(clip(s, at+40), at, " -_.@`")]
		if verb := strings.Index(remark, " is "); verb >= 0 {
			return at + verb
		} else if byteAt(s, at+len(remark)) == ':' && strings.Count(remark, " ") <= 4 {
			return at + len(remark)
		}
	}
	for _, brackets := range [...][2]string{{" (", ")"}, {"（", "）"}} {
		if strings.HasPrefix(s[at:], brackets[0]) {
			if end := strings.Index(clip(s[at:], 40), brackets[1]); end > 0 {
				return skip(s, at+end+len(brackets[1]), "*")
			}
		}
	}
	return at
}

// skipToValue passes spaces, and Markdown's bold on either side of them.
func skipToValue(s string, at int) int {
	for range 4 {
		at = skip(s, at, " \t")
		if length := prefixLength(s[at:], "**", "　", "\u00a0"); length > 0 && byteAt(s, at+length) != '*' {
			at += length
		}
	}
	return at
}

// skipBlockStart passes the line break of a YAML block, or before a wrapped string or a generated value.
func skipBlockStart(s string, at int) int {
	lineEnd := skip(s, at, "|>-")
	if next := skip(s, lineEnd, "\r\n \t"); oneOf(byteAt(s, lineEnd), "\r\n") && (lineEnd > at || oneOf(byteAt(s, next), `"'`)) {
		if value := readValue(s, next, false); byteAt(s, value.end+1) != ':' && byteAt(s, value.end) != ':' {
			return next
		}
	}
	if oneOf(byteAt(s, at), "\r\n") { // under a label, perhaps in a code block
		next := skip(s, at, "\r\n \t`")
		if end := runEnd(clip(s, next+window), next, "_-+/="); end-next >= 12 && endsLine(s, skip(s, end, "`=")) &&
			!strings.Contains(strings.TrimRight(s[next:end], "="), "=") && isRandom(s[next:end]) && !isPhrase(s[next:end]) {
			return next
		}
	}
	return at
}

// skipType passes the type of a declaration, as in `password: str = "..."`.
func skipType(s string, at int) int {
	if length := prefixLength(s[at:], "str = ", "string = ", "&str = "); length > 0 {
		return at + length
	}
	return at
}

// formWith settles the form, now that the value is known.
func (l link) formWith(s string, n name, v value) form {
	switch {
	case l.form == variable && s[l.end-1] != '=' && s[l.end-1] != '-' && !v.quoted && !endsLine(s, v.end) && !strings.HasPrefix(s[v.end:], " -"):
		return loose // "the --password flag"
	case l.form == adjacent && v.quoted && s[v.start-1] == '\'' && count(s[n.start:n.end], isLower) == 0:
		return literal // SQL
	case l.form != loose:
		return l.form
	case v.quoted, s[l.end-1] == '>' && byteAt(s, v.end) == '<':
		return literal
	case all(s[v.start:v.end], isDigit) && (v.end-v.start >= 6 || s[n.end-1] >= 0x80):
		return literal // a PIN
	case l.end == n.end+1 && s[n.end] == '=' && byteAt(s, n.start-1) <= ' ' && byteAt(s, v.end) <= ' ':
		return setting
	}
	indent := strings.TrimRight(s[max(0, n.start-window):n.start], " \t-")
	isAlone := (indent == "" || strings.HasSuffix(indent, "\n") || strings.HasSuffix(indent, `\n`)) && endsLine(s, v.end)
	if isAlone && (!strings.Contains(s[n.end:l.end], "=") || strings.Contains(s[v.start:v.end], "-")) {
		return setting
	}
	return loose
}
