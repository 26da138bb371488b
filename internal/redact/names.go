package redact

import "strings"

// name is an identifier, flag or label that holds a keyword.
type name struct {
	start, end  int
	sensitivity sensitivity
}

func (k *keyword) find(s string, at int) span {
	keywordEnd := at + len(k.word)
	if isLetter(k.word[0]) {
		keywordEnd = at + len(strings.TrimRight(k.word, ":=："))
		if !wordBreak(s, keywordEnd) || k.wholeWord && !wordBreak(s, at) && !startsWord(s, at) {
			return span{}
		}
	} else if k.word[0] == '_' && isAlnum(byteAt(s, keywordEnd)) {
		return span{}
	}
	const longestTail = 32
	n := name{start: runStart(s, at, dotted), end: runEnd(clip(s, keywordEnd+longestTail), keywordEnd, urlSafe)}
	if byteAt(s, n.start-1) == '\\' && n.start < at {
		n.start++ // the n of an escaped line break
	}
	link := readLink(s, n)
	if link.form == unlinked || link.form >= mention && startsWithPlainWord(s[link.end:]) {
		return span{}
	}
	if n.sensitivity = k.refine(s[:at], s[n.start:n.end], s[keywordEnd:n.end]); n.sensitivity == public {
		return span{}
	}
	return findValue(s, n, link)
}

// startsWithPlainWord settles the usual case in prose before any costlier test.
func startsWithPlainWord(s string) bool {
	end := 0
	for end < 14 && isLower(byteAt(s, end)) {
		end++
	}
	if oneOf(byteAt(s, end), ".,") {
		end++
	}
	return byteAt(s, end) <= ' '
}

// refine adjusts the keyword's sensitivity by the words around it.
func (k *keyword) refine(before, whole, tail string) sensitivity {
	if k.sensitivity >= cookieJar {
		return k.sensitivity
	}
	level, previous := k.sensitivity, lastWord(before)
	isVariable := count(whole, isLower) == 0 && strings.Contains(whole, "_")
	switch isKey := k.word == "key" || k.word == "キー"; {
	case level <= token && harmlessKinds.has(previous), strings.HasSuffix(before, "--- "): // Go's "--- PASS:"
		return public
	case isKey && strings.EqualFold(previous, "secret"), isKey && strings.HasSuffix(before, "シークレット"):
		level = secret
	case isKey && (credentialKinds.has(previous) || strings.HasSuffix(before, "アクセス") || strings.HasSuffix(before, "認証")):
		level = token
	case level == vague && isVariable:
		level = likely
	case k.word == "pass" && (isVariable || wordList(" db smtp mail admin user root ftp passin passout ").has(previous)):
		level = password
	}
	for word, rest := cutWord(tail); word != ""; word, rest = cutWord(rest) {
		switch {
		case harmlessTails.has(word):
			return public
		case !isDigit(word[0]) && !neutralTails.has(word):
			level = min(level, likely)
		}
	}
	return level
}

// needed returns the evidence that a value must give of itself, which is the
// less the more its name and the syntax say.
func needed(level sensitivity, form form) evidence {
	return [...][formCount]evidence{
		password: {variable: words, literal: words, setting: words, loose: mixed, mention: mixed, adjacent: mixed},
		secret:   {variable: words, literal: words, setting: mixed, loose: mixed, mention: random, adjacent: random},
		token:    {variable: words, literal: mixed, setting: mixed, loose: random, mention: random, adjacent: random},
		likely:   {variable: random, literal: random, setting: random, loose: random, mention: opaque, adjacent: opaque},
		vague:    {variable: opaque, literal: opaque, setting: opaque, loose: opaque, mention: opaque, adjacent: opaque},
	}[level][form]
}

// findValue judges the value that a secret's name is linked to.
func findValue(s string, n name, link link) span {
	inQuery := oneOf(byteAt(s, n.start-1), "?&")
	value := readValue(s, link.end, inQuery)
	switch {
	case n.sensitivity == cookieJar:
		return findCookies(s, value.start)
	case n.sensitivity == hookURL:
		return findSecretPath(s, value.span)
	case (containsFold(s[n.start:n.end], "credential") || s[n.start:n.end] == "認証情報") && link.form <= loose:
		login := findLogin(s, value.span)
		if slash := skip(s, value.end, "` "); strings.HasPrefix(s[slash:], "/ ") { // admin / password
			login = readValue(s, slash+len("/ "), false).whole(s, "password")
		}
		if login.found() && weigh(s[login.start:login.end]) >= mixed {
			return login
		}
	}
	if found, hasScheme := findAfterScheme(s, value.start); hasScheme && link.form != adjacent {
		return found
	}
	if !value.found() {
		return span{}
	}
	if inQuery && n.sensitivity == vague && value.end-value.start >= 32 {
		n.sensitivity = likely
	}
	text, form := s[value.start:value.end], link.formWith(s, n, value)
	evidence := weigh(text)
	if evidence < needed(n.sensitivity, form) || isOrdinary(s, n, value, form, evidence) {
		return span{}
	}
	switch n.sensitivity {
	case password:
		return value.whole(s, "password")
	case token:
		return value.whole(s, "token")
	}
	return value.whole(s, "secret")
}

// isOrdinary reports whether a value that could be a weak secret is more likely code or prose.
func isOrdinary(s string, n name, v value, form form, evidence evidence) bool {
	text, named := s[v.start:v.end], s[n.start:n.end]
	isIdentifier := !v.quoted && runEnd(text, 0, "_") == len(text)
	isCode := isIdentifier && (form == loose || strings.Contains(s[n.end:v.start], "=="))
	switch {
	case !v.quoted && isExpression(text, byteAt(s, v.end)):
		return true
	case isCode && namesSecret(text, evidence) && (n.sensitivity != password || count(text, isDigit) < 2):
		return true
	case isHash(text) && n.sensitivity < password && !strings.ContainsAny(s[n.end:v.start], `"'=`) && wordList(" pass auth ").has(named):
		return true // "tests pass: <commit>"
	case evidence >= random:
		return false
	case len(text) < 4 && !v.quoted, n.sensitivity == token && (len(text) < 6 || evidence == words && len(text) < 10):
		return true
	case all(text, isDigit):
		return n.sensitivity != password && len(text) < 8
	case evidence == mixed:
		// "password argon2" is prose, but not in a .netrc or after a variable's name.
		isSetting := count(named, isLower) == 0 || named == "requirepass" || strings.Contains(s[max(0, n.start-64):n.start], "login ")
		return form == adjacent && isIdentifier && !isSetting && count(text, isDigit) < 3
	case strings.Contains(text, " "):
		return proseWords.hasAny(text) || secretWords.hasAny(text) && form != variable
	case named == "--secret" && strings.Contains(text, "-") && secretWords.hasAny(text):
		return true // the name of a stored one
	case form == variable:
		return passwordWords.has(text) || proseWords.has(text)
	case !v.quoted && count(named, isLower) > 0 && (count(text, isUpper) > 0 || secretWords.hasAny(text)):
		return true // a type or a variable
	}
	return proseWords.has(text) || passwordWords.has(text) || secretWords.has(lastWord(text)) && !secretWords.has(text) ||
		!v.quoted && (strings.HasSuffix(text, "ed") || strings.HasSuffix(text, "ing"))
}

// namesSecret tells newPassword2, a variable, from Adm1nPass, a password.
func namesSecret(identifier string, evidence evidence) bool {
	for i := range len(identifier) {
		if isDigit(identifier[i]) && isLower(byteAt(identifier, i+1)) {
			return false
		}
	}
	return secretWords.has(lastWord(identifier)) || evidence < random && secretWords.hasAny(identifier)
}
