package redact

import "strings"

// sensitivity is how surely a name says that its value is secret.
type sensitivity uint8

const (
	public sensitivity = iota
	vague              // key: as often an index as a credential
	likely             // STRIPE_KEY, auth, TOKEN_FOR_CI
	token              // token, api_key: also the words of parsers and models
	secret             // also the name of a stored secret
	password
	cookieJar
)

// keyword is the telling word of a name or label, in lower case.
type keyword struct {
	word        string
	sensitivity sensitivity
	wholeWord   bool // it also ends other words: bypass, monkey
}

var keywords = [...]keyword{
	{"password", password, false},
	{"passwd", password, false},
	{"passphrase", password, false},
	{"passcode", password, false},
	{"requirepass", password, true},
	{"storepass", password, false},
	{"keypass", password, true},
	{"sshpass", password, true},
	{"identified by", password, true},
	{"pass", token, true},
	{"pwd", secret, true},
	{"pw:", secret, true},
	{"pw=", secret, true},
	{"pw：", secret, true},
	{"psk", secret, true},
	{"secret", secret, false},
	{"token", token, false},
	{"authorization", token, true},
	{"bearer", token, true},
	{"apikey", token, false},
	{"accesskey", token, false},
	{"secretkey", secret, false},
	{"privatekey", token, false},
	{"key", vague, true},
	{"auth", likely, true},
	{"credentials", likely, true},
	{"credential", likely, true},
	{"sessionid", vague, false},
	{"sessid", likely, false},
	{"signature=", vague, true},
	{"sig=", vague, true},
	{"_pat", likely, false},
	{"salt", vague, true},
	{"cookie", cookieJar, true},
	{"パスワード", password, false},
	{"パスフレーズ", password, false},
	{"パスコード", password, false},
	{"暗証番号", password, false},
	{"シークレット", secret, false},
	{"トークン", token, false},
	{"キー", vague, false},
	{"秘密鍵", token, false},
	{"認証情報", likely, false},
	{"密码", password, false},
	{"密碼", password, false},
	{"密钥", token, false},
	{"金鑰", token, false},
	{"令牌", token, false},
	{"비밀번호", password, false},
}

const (
	// Before "key", these make it a credential.
	credentialKinds wordList = " api access private priv auth signing encryption master license licence account app application " +
		"role client consumer subscription admin deploy jwt hmac webhook shared preshared crypto aes "
	// Before "key" or "token", these make it something else.
	harmlessKinds wordList = " public pub publishable site host cache primary foreign sort partition idempotency row object map " +
		"storage routing query translation gpg next page continuation cursor sync max min eos bos pad unk sep cls mask " +
		"stop start end design cancel cancellation first last per "
	// After the keyword, these leave a name's meaning as it was.
	neutralTails wordList = " value val plain plaintext raw str string text base b hex data old new prod production dev test " +
		"staging stage local live confirm confirmation "
	// After the keyword, these make it a fact about a secret.
	harmlessTails wordList = " id ids name file path dir url uri endpoint type hash hashed digest sha md fingerprint thumbprint " +
		"arn ref version address addr identifier count size length len prefix header field label pattern regex policy " +
		"public pub algorithm method chars alphabet commit mint program "
)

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
	case k.word == "pass" && (isVariable || wordList(" db smtp mail admin user root ftp ").has(previous)):
		level = password
	}
	for word, rest := cutWord(tail); word != ""; word, rest = cutWord(rest) {
		switch {
		case harmlessTails.has(word):
			return public
		case !isDigit(word[0]) && !neutralTails.has(word) && level != cookieJar:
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
	if n.sensitivity == cookieJar {
		return findCookies(s, value.start)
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
	case isCode && (secretWords.has(lastWord(text)) || evidence < random && secretWords.hasAny(text) && count(text, isDigit) < 2):
		return true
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
	case form == variable:
		return passwordWords.has(text) || proseWords.has(text)
	case !v.quoted && count(named, isLower) > 0 && (count(text, isUpper) > 0 || secretWords.hasAny(text)):
		return true // a type or a variable
	}
	return proseWords.has(text) || passwordWords.has(text) || secretWords.has(lastWord(text)) && !secretWords.has(text) ||
		!v.quoted && (strings.HasSuffix(text, "ed") || strings.HasSuffix(text, "ing"))
}
