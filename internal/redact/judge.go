package redact

import "strings"

// judge returns the value at at, if it is a secret when tied to n in that form.
func judge(s string, n name, f form, at int, quoted bool) span {
	inQuery := oneOf(byteAt(s, n.start-1), "?&")
	v := readValue(s, at, inQuery)
	switch {
	case quoted && !v.quoted:
		return span{}
	case n.sensitivity == cookieJar:
		return readCookies(s, v.start)
	case n.sensitivity == hookURL:
		return readWebhookURL(s, v.span)
	}
	if found, hasScheme := readAfterScheme(s, v.start); hasScheme && f != adjacent {
		return found
	}
	if inQuery && n.sensitivity == vague && v.end-v.start >= 32 {
		n.sensitivity = likely
	}
	f = correctedForm(s, n, f, at, v)
	if !shows(s[v.start:v.end], needed[n.sensitivity][f]) || isOrdinary(s, n, f, v) {
		return span{}
	}
	return v.whole(s, n.kind())
}

// correctedForm is a link's form, now that the value at at is known.
func correctedForm(s string, n name, f form, at int, v value) form {
	switch text := s[v.start:v.end]; {
	case f == variable && s[at-1] <= ' ' && !v.quoted && !endsLine(s, v.end) && !strings.HasPrefix(s[v.end:], " -"):
		return loose // "the --password flag"
	case f == adjacent && v.quoted && s[v.start-1] == '\'' && count(s[n.start:n.end], isLower) == 0:
		return literal // SQL
	case f != loose:
		return f
	case v.quoted, s[at-1] == '>' && byteAt(s, v.end) == '<':
		return literal
	case n.sensitivity != nickname && all(text, isDigit) && (len(text) >= 6 || s[n.end-1] >= 0x80):
		return literal // a PIN
	case at == n.end+1 && s[n.end] == '=' && byteAt(s, n.start-1) <= ' ' && byteAt(s, v.end) <= ' ':
		return setting
	}
	indent := strings.TrimRight(s[max(0, n.start-glance):n.start], " \t-")
	isAlone := (indent == "" || strings.HasSuffix(indent, "\n") || strings.HasSuffix(indent, `\n`)) && endsLine(s, v.end)
	if isAlone && (!strings.Contains(s[n.end:at], "=") || strings.Contains(s[v.start:v.end], "-")) {
		return setting
	}
	return loose
}

// isOrdinary reports whether a value that could be a secret is more likely code or prose.
func isOrdinary(s string, n name, f form, v value) bool {
	text, named, between := s[v.start:v.end], s[n.start:n.end], s[n.end:v.start]
	strength := weigh(text)
	isIdentifier := !v.quoted && all(text, func(c byte) bool { return isAlnum(c) || c == '_' })
	switch {
	case between == ":" && oneOf(byteAt(s, n.start-1), ":/"), // an ARN, a path and line
		strings.HasSuffix(s[:max(0, n.start-1)], "? ") && oneOf(s[n.end], `"'`),                   // a conditional
		strings.Contains(between, "\n") && (byteAt(s, v.end) == ':' || byteAt(s, v.end+1) == ':'), // the next field
		!v.quoted && isExpression(text, byteAt(s, v.end)):
		return true
	case isIdentifier && (f == loose || strings.Contains(between, "==")) && namesSecret(text) && (n.sensitivity < nickname || count(text, isDigit) < 2):
		return true
	case n.sensitivity != password && wordList(" pass auth ").has(named) && !strings.ContainsAny(between, `"'=`) && (isHash(text) || strings.HasPrefix(text, "Test")):
		return true // "all pass: <commit>"
	case strength >= random:
		return false
	case len(text) < 4 && !v.quoted, len(text) < 6 && n.sensitivity == nickname, n.sensitivity == token && (len(text) < 6 || strength == words && len(text) < 10):
		return true
	case all(text, isDigit):
		return n.sensitivity != password && len(text) < 8
	case strength == mixed:
		// "password argon2" is prose, but not in a .netrc or after a variable's name.
		isSetting := count(named, isLower) == 0 || named == "requirepass" || strings.Contains(s[max(0, n.start-glance):n.start], "login ")
		return f == adjacent && isIdentifier && !isSetting && count(text, isDigit) < 3
	case strings.Contains(text, " "):
		return proseWords.hasAny(text) || secretWords.hasAny(text) && f != variable
	case named == "--secret" && strings.Contains(text, "-") && secretWords.hasAny(text):
		return true // the name of a stored one
	case f == variable:
		return passwordWords.has(text) || proseWords.has(text)
	case !v.quoted && count(named, isLower) > 0 && (count(text, isUpper) > 0 || secretWords.hasAny(text)):
		return true // a type or a variable
	}
	return proseWords.has(text) || passwordWords.has(text) || secretWords.has(lastWord(text)) && !secretWords.has(text) ||
		!v.quoted && (strings.HasSuffix(text, "ed") || strings.HasSuffix(text, "ing"))
}

// namesSecret tells newPassword2, a variable, from Adm1nPass, a password.
func namesSecret(identifier string) bool {
	const spelledWithDigits pattern = `\d[a-z]`
	return (secretWords.has(lastWord(identifier)) || weigh(identifier) < random && secretWords.hasAny(identifier)) && !spelledWithDigits.in(identifier)
}

// isExpression recognises unquoted code: a call, an index, a type, a pointer, a tag.
func isExpression(text string, next byte) bool {
	const (
		pointer pattern = `[&*!:]+[\w.?$]*`
		callee  pattern = `[&*!:]*[\w.?$]*(?:[(\[{<]|::|->|!\()`
	)
	if !strings.ContainsAny(text, "&*!:([{<>") || isScrambled(text) {
		return false
	}
	if pointer.is(text) {
		return count(text, isDigit) < 2 && !isRandom(text)
	}
	head := text[:callee.skip(text, 0)]
	return head != "" && (oneOf(text[len(text)-1], ")]}>([{") || oneOf(next, "\"'`,\\") || strings.ContainsAny(head, "&*._") || len(head) > 4 && !isRandom(head))
}
