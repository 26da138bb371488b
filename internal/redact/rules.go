package redact

import (
	"encoding/base64"
	"strings"
)

// rule finds a secret by its shape or its place. Patterns left empty ask nothing.
type rule struct {
	kind     string
	keywords keywords
	before   pattern // what must stand before the keyword
	head     pattern // the part of the secret that lies before the keyword
	lead     pattern // from the keyword to the secret
	secret   pattern // if empty, a value in quotes or bare
	after    pattern // what must follow the secret
	accept   func(secret string) bool

	// read stands in for the last three where a pattern cannot say it.
	read func(s string, at int) span
}

const (
	gap = `(?:[ \t]|\\\r?\n)+`
	// anyArguments stay within one command. flagArguments suit a program whose name is also a word.
	anyArguments  = "(?:[^\\n|;&`]|\\\\\\r?\\n|[;&][^\\s&])*?[ \\t]"
	flagArguments = `(?:` + gap + `(?:-\S+(?:` + gap + `[^\s|;&-]\S*)?|\S*[./:]\S+))*?` + gap
	curlUser      = `curl` + anyArguments + `(?:-[a-zA-Z]*u|-U|--user|--proxy-user)[ =]*["']?`

	userName    = "[`\"']?[\\w.@+-]+[`\"']?"
	urlUser     = `[\w.~%+@${}<>-]*`
	urlSlashes  = `:\\?/\\?/`
	webhookPath = `[\w/@-]+`
	pgpassHost  = `(?:^|[\s"'\x60+]|[^\x00-\x7f]|\\n)(?:\*|[\\:]+1|[A-Za-z/][\w/-]*(?:\.[\w-]+)*|\d+\.\d+\.\d+\.\d+)`
	pgpassRest  = `:(?:[\w-]+|\*):(?:[A-Za-z_][\w.@-]*|\*):`
)

var rules = [...]rule{
	// Private keys
	{kind: keyKind, keywords: "BEGIN ", head: keyDashes, secret: keyHeader + `(?:` + keyLine + `)+` + keyTail, accept: isUnmasked},
	{kind: keyKind, keywords: "END ", before: keyDashes, read: readKeyBackwards},
	{kind: keyKind, keywords: "Private-Lines: ", lead: `Private-Lines: \d+\s+`, secret: bareKey},
	{kind: keyKind, keywords: "MII", secret: `MII...IBA(?:AK|DAN)` + bareKey},                            // RSA, unlike a certificate
	{kind: keyKind, keywords: "MHcCAQEEI|MIGHAgEAMBMG|MC4CAQAwBQYD|b3BlbnNzaC1rZXktdj", secret: bareKey}, // EC, Ed25519, OpenSSH
	{kind: keyKind, keywords: "LS0tLS1CRUdJTi", secret: bareKey, accept: isEncodedKey},

	// Tokens of a fixed build. A JWT's signature may be cut off.
	{kind: "jwt", keywords: "eyJ", secret: `eyJ[\w-]{7,}\.[\w.-]{9,}[\w=-]+`},
	{kind: "jwt", keywords: "eyJ", secret: `eyJ(?:hbGci|0eXAi|raWQi|4NW)[\w-]{490}` + dotted}, // a header longer than the window
	{kind: "1password-key", keywords: "A3-", secret: `A3-[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}\b`, accept: isUnmasked},
	{kind: "square-token", keywords: "EAAA", secret: `EAAA[\w-]{56,}`, after: `[^+/=]`, accept: isSquareToken},
	{kind: "discord-token", keywords: "MTA|MTE|MTI|MTM|MTQ|MTU|Njc|Nzc|ODc|OTc", secret: `\w{23,28}\.[\w-]{6}\.[\w-]{27,}`, accept: isRandom},
	{kind: "azure-secret", keywords: "0Q~", head: `[\w~.]{1,3}`, secret: `\dQ~[\w.~-]{29,}[\w~-]`, accept: isRandom},
	{kind: "terraform-token", keywords: ".atlasv1.", head: `[A-Za-z0-9]{1,14}`, secret: `\.atlasv1\.[\w=-]{30,}`, accept: isRandom},
	{kind: "telegram-token", keywords: ":AA", head: `\d{6,10}`, secret: `:AA[\w-]{30,}`, accept: isRandom},
	{kind: "mailchimp-key", keywords: "-us0", head: `[0-9a-f]{32}`, secret: `-us\d\d?\b`},
	{kind: "api-key", keywords: "_live_|_api_|_sk_|_pat_|_sec_|_secret_", head: `[a-z]{2,12}`, secret: `_[a-z]+_[A-Za-z0-9]{24,}`, accept: isVendorKey},

	// URLs and connection strings
	{kind: "password", keywords: `://|:\/\/`, read: readURLLogin},
	{kind: "password", keywords: "@tcp(|@unix(", read: readDSNPassword},
	{kind: "password", keywords: "jdbc:oracle:", lead: `jdbc:oracle:\w+:\w+/`, secret: `[^\s@]+`, after: `@`, accept: isPassword},
	{kind: "password", keywords: ":0000:|:00000:|:*:", before: pgpassHost, lead: `:(?:\d+|\*)` + pgpassRest, secret: `(?:[^\s"'\x60\\:]|\\[:\\])+`, after: `["'\x60\\\s]`, accept: isPassword},
	{kind: "webhook", keywords: "hooks.slack.com/|hooks.zapier.com/hooks/|hook.eu0.make.com/|hook.us0.make.com/", lead: `[\w.]+/(?:services/|workflows/|triggers/|commands/|hooks/catch/)?`, secret: webhookPath, accept: isHookPath},
	{kind: "webhook", keywords: "webhook.office.com/webhookb2/|outlook.office.com/webhook/", lead: `[\w.]+/\w+/`, secret: webhookPath, accept: isHookPath},
	{kind: "webhook", keywords: "/hook/|/hooks/|/webhook/|/webhooks/|/build_hooks/", before: `://[\w.:/@~%-]+`, lead: `/\w+/`, secret: `[\w/@-]{24,}`, after: `[^.]|\.(?:[^A-Za-z]|$)`, accept: isHookPath},
	{kind: "token", keywords: "alchemy.com/v2/|infura.io/v3/|vercel.com/v1/integrations/deploy/", lead: `(?:[\w.-]+/)+`, secret: `[\w-]{10,}`, accept: isMixed},

	// Headers whose other parameters are public
	{kind: "token", keywords: "Digest username|AWS4-HMAC-SHA256 ", lead: `.*?(?:response|Signature)=`, accept: isGenerated},

	// A user and a password together
	{kind: "password", keywords: "credential|creds|login|log in |sign in |/pw|/pass|認証情報|ログイン|アカウント|账号|帳號", lead: `/?[^\s:：=/]+?(?: \w+)?\**(?: ?[:：=]|は| is | are | with | as )[* 　]*` + userName + `(?: / |／|:| with )`, accept: isMixed},
	{kind: "password", keywords: "/pw|/pass|/パス|/密码", lead: `/[^\s:：/]+ ?[:：] *[\w.@+-]+/`, accept: isMixed},
	{kind: "password", keywords: "auth(|auth=(|auth = (|login(|credential(|credentials(|getconnection(", lead: `[\w =]+\((?:[^,()\n]+, *){1,2}["']`, secret: `[^\s"']+`, after: `["']\)`, accept: isMixed},
	{kind: "password", keywords: "PIN", lead: `PIN(?: code|コード|码)?\**(?: ?[:：]|=|は|是| is )[* 　"'\x60]*`, secret: `\d{4,8}\b`, accept: isPassword},

	// A label after its value
	{kind: "password", keywords: " is the password| is my password| as the password| as password", read: readWordBefore},

	// Commands
	{kind: "password", keywords: "curl ", lead: curlUser + `[^\s:"']*:`, accept: isPassword},
	{kind: "token", keywords: "curl ", lead: curlUser, secret: padded, after: `:(?:["'\s]|$)`, accept: isGenerated},
	{kind: "cookie", keywords: "curl ", lead: `curl` + anyArguments + `-b *["']?`, read: readCookies},
	{kind: "password", keywords: "http -|https -", lead: `\w+` + flagArguments + `(?:-a|--auth) ["']?[^\s:]+:`, accept: isPassword},
	{kind: "password", keywords: "mysql |mysqldump |mysqladmin |mysqlimport |mysqlcheck |mysqlsh |mariadb |mariadb-dump |7z |rar |unrar ", lead: `\S+` + anyArguments + `-p`, accept: isArgument},
	{kind: "password", keywords: "mongo |mongosh |mongodump |mongorestore |mongoexport |mongoimport |sshpass ", lead: `\w+(?: admin)?` + flagArguments + `-p[ =]*`, accept: isArgument},
	{kind: "password", keywords: "login ", before: `\b(?:docker|podman|buildah|skopeo|registry|az|acr|oc|cf) `, lead: `login(?: \w+)?` + flagArguments + `-p[ =]*`, accept: isArgument},
	{kind: "password", keywords: "redis-cli |valkey-cli ", lead: `\S+` + anyArguments + `(?:-a|AUTH) +`, accept: isArgument},
	{kind: "password", keywords: "sqlcmd |bcp |zip -|unzip |mosquitto_", lead: `\w+` + anyArguments + `-P *`, accept: isArgument},
	{kind: "password", keywords: "ldapsearch |ldapadd |ldapmodify |ldapdelete |ldapwhoami ", lead: `\w+` + anyArguments + `-w *`, accept: isArgument},
	{kind: "password", keywords: "sqlplus |expdp |impdp |sqlldr |rman ", lead: `\w+ (?:-\w+ |target |userid=)*["']?\w+/`, secret: `"[^"\n]+"|[^\s@"'\x60]+`, accept: isPassword},
	{kind: "password", keywords: "smbclient |rpcclient ", lead: `\w+` + anyArguments + `-U *["']?[^\s%]+%`, accept: isPassword},
	{kind: "password", keywords: "htpasswd -", lead: `htpasswd -(?:\w*n\w*b\w*|\w*b\w*n\w*|\w*b\w* \S+) \S+ `, accept: isArgument},
	{kind: "password", keywords: "net user |rabbitmqctl add_user |rabbitmqctl change_password ", lead: `\w+ \w+ \S+ `, accept: isMixed},
	{kind: "password", keywords: "convertto-securestring ", lead: `\S+ (?:-\w+ )*`, accept: isMixed},
	{kind: "password", keywords: "echo ", lead: `echo ["']?\w+:`, after: `["' ]*\| *(?:sudo )?chpasswd`, accept: isPassword},
	{kind: "password", keywords: "echo ", lead: `echo (?:-n )?`, after: `["' ]*\|[^\n&]*(?:--password-stdin|sudo -S|--with-token| secret (?:put|set) )`, accept: isPassword},
}

func (r *rule) find(s string, at int, keyword string) span {
	if r.head == "" && isAlnum(s[at]) && !wordBreak(s, at) && !startsWord(s, at) {
		return span{}
	}
	// Context is read only up to the same keyword's next place, so no byte of it is read twice.
	context := clip(s, at+window)
	if next := strings.Index(context[at+len(keyword):], s[at:at+len(keyword)]); next >= 0 {
		context = context[:at+len(keyword)+next+1]
	}
	from := at
	if r.lead != "" {
		if from = r.lead.skip(context, at); from == at {
			return span{}
		}
	}
	if r.before != "" && !r.before.precedes(s, at) {
		return span{}
	}
	secret := r.readSecret(s, context, from)
	secret.kind = r.kind
	return secret
}

func (r *rule) readSecret(s, context string, from int) span {
	if r.read != nil {
		return r.read(s, from)
	}
	v := value{span: span{start: from}}
	if r.secret == "" {
		v = readValue(s, from, false)
	} else if v.end = r.secret.skip(s, from); v.found() && r.head != "" {
		if v.start = r.head.back(s, from, glance); v.start == from {
			return span{}
		}
	}
	isFollowed := r.after == "" || v.end == len(s) && r.after.is("\n") || v.end < len(context) && r.after.skip(context, v.end) > v.end
	if !v.found() || !isFollowed || r.accept != nil && !r.accept(s[v.start:v.end]) {
		return span{}
	}
	if r.secret == "" {
		return v.whole(s, "")
	}
	return span{start: v.start, end: r.secret.skipAll(s, from)}
}

func isMixed(text string) bool     { return shows(text, mixed) && !isExpression(text, 0) }
func isGenerated(text string) bool { return shows(text, random) }
func isUnmasked(text string) bool  { return !isMasked(clip(text, 2*glance)) }

// isPassword judges text in a place where only a password can stand.
func isPassword(text string) bool {
	return len(text) >= 3 && shows(text, words) && !passwordWords.has(text)
}

// isArgument is isPassword after a flag that elsewhere takes ports, or nothing.
func isArgument(text string) bool {
	const ports pattern = `[\d.]*:[\d.:]*(?:/\w+)?|-.*`
	return isPassword(text) && !proseWords.has(text) && !ports.is(text)
}

func isHookPath(path string) bool {
	return len(path) >= 12 && count(path, isLetter) > 0 && (isRandom(path) || count(path, isDigit) >= 8) && isUnmasked(path)
}

// isVendorKey judges a key in the usual style, such as acme_live_…, of an issuer not in providers.
func isVendorKey(text string) bool {
	return shows(text, random) && isRandom(text[strings.LastIndexByte(text, '_'):])
}

// isSquareToken tells these tokens from binary data in base64, where zeros make runs of A.
func isSquareToken(text string) bool { return isRandom(text) && !strings.Contains(text[6:], "AAA") }

func isEncodedKey(text string) bool {
	return decodesTo(text, "PRIV") || decodesTo(text, "OPENSSH") || decodesTo(text, "ENCRYPTED")
}

// decodesTo reports whether the start of text is base64 for printable ASCII that holds part.
func decodesTo(text, part string) bool {
	var buffer [24]byte
	n, _ := base64.StdEncoding.Decode(buffer[:], []byte(clip(text, 32))) // what decodes is enough
	decoded := string(buffer[:n])
	return strings.Contains(decoded, part) && all(decoded, func(c byte) bool { return c >= ' ' && c <= '~' })
}
