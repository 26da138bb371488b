package redact

import "strings"

// sensitivity is how surely a name says that its value is secret.
type sensitivity uint8

const (
	public   sensitivity = iota
	vague                // key: as often an index as a credential
	likely               // STRIPE_KEY, auth, TOKEN_FOR_CI
	token                // token, api_key: also the words of parsers and models
	secret               // also the name of a stored secret
	nickname             // pw, pass: a password, or something else
	password
	cookieJar // holds name=value pairs
	hookURL   // holds a URL with a secret path
)

// label is the telling word of a name. Only its letters count: "pw:" is there to have three bytes.
type label struct {
	sensitivity sensitivity
	wholeWord   bool // it also ends other words: bypass, monkey
	keywords    keywords
}

var labels = [...]label{
	{password, false, "password|passwd|passphrase|passcode|storepass|passwort|kennwort"},
	{password, true, "requirepass|keypass|sshpass|identified by|pass phrase|senha|mot de passe|contraseña|пароль|Пароль"},
	{password, false, "パスワード|ﾊﾟｽﾜｰﾄﾞ|パスフレーズ|パスコード|暗証番号|合言葉|密码|密碼|口令|비밀번호"},
	{nickname, true, "pass|pwd|pswd|psw|p/w|pw:|pw=|pw |pw\n|pw\r|pw\"|pw'|pw*|pw：|pwは|pw】|ＰＷ|パス|パスワ|비번"},
	{secret, true, "psk"},
	{secret, false, "secret|secretkey|シークレット"},
	{token, false, "token|apikey|accesskey|privatekey|トークン|秘密鍵|密钥|秘钥|密鑰|金鑰|令牌"},
	{token, true, "authorization|bearer"},
	{likely, true, "auth|credentials|credential|creds"},
	{likely, false, "sessid|_pat|認証情報|認証コード"},
	{vague, true, "key|signature=|sig=|salt"},
	{vague, false, "sessionid|キー|鍵"},
	{cookieJar, true, "cookie"},
	{hookURL, false, "webhook"},
}

const (
	// Before "key", these make it a credential.
	credentialKinds wordList = " api access private priv auth signing encryption master license licence account app application " +
		"role client consumer subscription admin deploy jwt hmac webhook shared preshared crypto aes "
	// Before "pass", these make it a password.
	loginKinds wordList = " db smtp mail admin user root ftp passin passout "
	// Before "key", "token" or "pass", these make it something else.
	harmlessKinds wordList = " public pub publishable site host cache primary foreign sort partition idempotency row object map " +
		"storage routing query translation gpg next page continuation cursor sync max min eos bos pad unk sep cls mask " +
		"stop start end design cancel cancellation first second last per tests checks "
	// After the keyword, these leave a name's meaning as it was.
	neutralTails wordList = " value val plain plaintext raw str string text base b hex data old new prod production dev test " +
		"staging stage local live confirm confirmation input "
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

func (l *label) find(s string, at int, keyword string) span {
	if strings.HasPrefix(keyword, "pw") && keyword != "pwd" {
		keyword = "pw"
	}
	keyword = strings.TrimSuffix(keyword, "=")
	end := at + len(keyword)
	if isLetter(keyword[0]) && (!wordBreak(s, end) || l.wholeWord && !wordBreak(s, at) && !startsWord(s, at)) || keyword == "_pat" && isAlnum(byteAt(s, end)) {
		return span{}
	}
	n := name{start: at, end: end}
	for n.start > at-glance && (isAlnum(byteAt(s, n.start-1)) || oneOf(byteAt(s, n.start-1), "_-.")) {
		n.start--
	}
	if byteAt(s, n.start-1) == '\\' && n.start < at {
		n.start++ // the n of an escaped line break
	}
	// In Japanese and Chinese, the value itself may follow without a space.
	for isAlnum(s[end-1]) && n.end < end+glance/2 && (isAlnum(byteAt(s, n.end)) || oneOf(byteAt(s, n.end), "_-")) {
		n.end++
	}
	if n.sensitivity = l.refine(s, n, at, keyword); n.sensitivity == public {
		return span{}
	}
	if secret := findLinked(s, n); secret.found() {
		return secret
	}
	if secret := findInColumn(s, n); secret.found() {
		return secret
	}
	return findBelow(s, n)
}

// refine adjusts the label's sensitivity by the words around its keyword.
func (l *label) refine(s string, n name, at int, keyword string) sensitivity {
	if l.sensitivity >= cookieJar {
		return l.sensitivity
	}
	level, before, whole := l.sensitivity, s[:at], s[n.start:n.end]
	previous := lastWord(before)
	isVariable := count(whole, isLower) == 0 && strings.Contains(whole, "_")
	switch isKey := keyword == "key" || keyword == "キー"; {
	case (level <= token || level == nickname) && harmlessKinds.has(previous), strings.HasSuffix(before, "--- "): // Go's "--- PASS:"
		return public
	case isKey && (strings.EqualFold(previous, "secret") || strings.HasSuffix(before, "シークレット")):
		level = secret
	case isKey && (credentialKinds.has(previous) || strings.HasSuffix(before, "アクセス") || strings.HasSuffix(before, "認証")):
		level = token
	case level == vague && isVariable:
		level = likely
	case keyword == "pass" && (isVariable || loginKinds.has(previous)):
		level = password
	case keyword == "pass" && !keywords(`:|=|：|"|'|*| is | =| :| - |は`).open(s[n.end:]) && !strings.Contains(s[max(0, at-glance/2):at], "user "):
		level = token // the verb
	}
	for word, rest := cutWord(s[at+len(keyword) : n.end]); word != ""; word, rest = cutWord(rest) {
		switch {
		case harmlessTails.has(word):
			return public
		case !isDigit(word[0]) && !neutralTails.has(word):
			level = min(level, likely)
		}
	}
	return level
}

func (n name) kind() string {
	switch n.sensitivity {
	case password, nickname:
		return "password"
	case token:
		return "token"
	}
	return "secret"
}
