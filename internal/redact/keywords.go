package redact

// sensitivity is how surely a name says that its value is secret.
type sensitivity uint8

const (
	public sensitivity = iota
	vague              // key: as often an index as a credential
	likely             // STRIPE_KEY, auth, TOKEN_FOR_CI
	token              // token, api_key: also the words of parsers and models
	secret             // also the name of a stored secret
	password
	cookieJar // holds name=value pairs
	hookURL   // holds a URL with a secret path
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
	{"webhook", hookURL, false},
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
