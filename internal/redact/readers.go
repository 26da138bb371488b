package redact

import "strings"

// These read the secrets whose extent takes more than one pattern to tell.

const (
	keyKind = "private-key"

	keyDashes = `-{1,5} ?`
	keyLabel  = `[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?(?: ?-{1,5})?`
	// keyGap is what may part two lines: breaks, indents, quotes, line numbers.
	keyGap    = `(?:\\+[nrt]|\d+[→\t:|]|[^\w\[])+`
	keyHeader = `BEGIN ` + keyLabel + `(?:` + keyGap + `(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*)*`
	keyLine   = `(?:` + keyGap + `)?` + base64Byte + `{16,}`
	// keyTail is the short last lines and the footer, or else what is left of a line that was cut.
	keyTail = `(?:(?:` + keyGap + base64Run + `){0,2}` + keyGap + `END ` + keyLabel +
		`|` + lineBreak + base64Byte + `*(?:[a-z0-9+/][A-Z]|[A-Za-z][0-9+])` + base64Byte + `*)?`
	bareKey = base64Byte + `{28,}(?:` + keyLine + `)*` + keyTail
)

// readKeyBackwards reads, from its footer, a key whose beginning was cut off.
func readKeyBackwards(s string, at int) span {
	const (
		longestKey         = 16 << 10
		footer     pattern = `END ` + keyLabel
		lines      pattern = `(?:` + base64Byte + `{16,}` + keyGap + `)+(?:` + base64Run + keyGap + `)?`
	)
	end := footer.skip(s, at)
	if end == at {
		return span{}
	}
	earlier := s[max(0, at-longestKey):at]
	start := lines.back(s, at, len(earlier)-max(0, strings.LastIndex(earlier, "PRIVATE KEY")))
	if byteAt(s, start-1) == '\\' && start < at {
		start++ // the n of an escaped line break
	}
	if !isKeyMaterial(s[start:at]) {
		return span{}
	}
	return span{start: start, end: end}
}

func isKeyMaterial(text string) bool {
	text = strings.TrimSpace(text)
	return len(text) >= 8 && !isHash(text) && !isPhrase(text) && (isRandom(text) || len(text) >= 12 && count(text, isUpper) > len(text)/4)
}

// readURLLogin reads scheme://user:password@host and scheme://token@host.
// People leave @, / and # in passwords unescaped, so it cannot use net/url.
func readURLLogin(s string, at int) span {
	const (
		user      pattern = urlSlashes + urlUser + `:`
		port      pattern = `\d+[/?#,)]`
		password  pattern = `[\w.~:/?#!$&*+=%^,;(){}|-]*@(?:[\w.~@!#$%^&*+-]*@)?`
		tokenUser pattern = `[\w%+-]{20,}(?::|:x-oauth-basic)?@`
	)
	from := skipBytes(clip(s, at+5), at+1, `\/`)
	url, _, _ := strings.Cut(clip(s[from:], window), "://")
	if url, _, _ = strings.Cut(url, " "); !strings.Contains(url, "@") {
		return span{}
	}
	s = s[:from+len(url)]
	if start := user.skip(s, at); start > at && port.skip(s, start) == start {
		if end := password.skip(s, start) - 1; end > start && isPassword(s[start:end]) && s[start:end] != "x-oauth-basic" {
			return span{start: start, end: end}
		}
	}
	if login := s[from:tokenUser.skip(s, from)]; login != "" {
		if name := login[:strings.IndexAny(login, ":@")]; isGenerated(name) {
			return span{start: from, end: from + len(name)}
		}
	}
	return span{}
}

// readDSNPassword reads user:password@tcp(host), the Go MySQL driver's form.
func readDSNPassword(s string, at int) span {
	const password pattern = `:[\w.~:/?#@!$&*+=%^{}-]+`
	if !strings.Contains(s[max(0, at-2*glance):at], ":") {
		return span{}
	}
	if start := password.back(s, at, 2*glance) + 1; start < at && isPassword(s[start:at]) {
		return span{start: start, end: at}
	}
	return span{}
}

// readWordBefore reads the password in "use hunter2 as the password".
func readWordBefore(s string, at int) span {
	const noun pattern = ` \w+(?: \w+)? password(?:[^\w ]|$| (?:for|to|and|of|on)\b)`
	from := max(0, at-glance)
	v := readValue(s[:at], from+strings.LastIndexAny(s[from:at], " \t\n")+1, false)
	if noun.skip(s, at) == at || !isMixed(s[v.start:v.end]) || namesSecret(s[v.start:v.end]) {
		return span{}
	}
	return v.span
}

// readCookies returns the stretch of a name=value list from its first secret value to its last.
func readCookies(s string, at int) (secret span) {
	const (
		attributes wordList = " path domain expires max samesite priority version "
		sessions   wordList = " session sessionid sid auth token jwt "
		cookieName pattern  = `(?:"?; *)?[\w.-]+="?`
		cookie     pattern  = `[\w.~:/+=%|!*@#$&-]+`
	)
	for limit := at + window; at < limit; {
		start := cookieName.skip(s, at)
		if start == at {
			break
		}
		end := cookie.skip(clip(s, start+glance), start)
		name, text := s[at:start], s[start:end]
		if !attributes.hasAny(name) && (shows(text, mixed) || len(text) >= 6 && sessions.hasAny(name) && shows(text, words)) {
			if !secret.found() {
				secret = span{start: start, kind: "cookie"}
			}
			end = cookie.skipAll(s, start)
			secret.end, limit = end, end+window
		}
		at = end
	}
	return secret
}

// readWebhookURL reads the generated end of a URL that is named as a webhook.
func readWebhookURL(s string, url span) span {
	const plain pattern = `https?://\S+/[\w-]{20,}`
	text := s[url.start:url.end]
	last := text[strings.LastIndexByte(text, '/')+1:]
	// Where the URL itself says "hook", a rule knows better where the secret begins.
	if !strings.HasPrefix(text, "http") || !plain.is(text) || !isGenerated(last) || strings.Contains(text, "hook") && nextSecret(text, 0, len(text)).found() {
		return span{}
	}
	return span{start: url.end - len(last), end: url.end, kind: "webhook"}
}

// readAfterScheme reads what follows Bearer, Basic or the like at the start of a value.
func readAfterScheme(s string, at int) (secret span, hasScheme bool) {
	const schemes keywords = "bearer |basic |token |bot |apikey |api-key |key |oauth |negotiate |ntlm |ssws |splunk "
	if !schemes.open(s[at:]) {
		return span{}, false
	}
	v := readValue(s, skipBytes(s, at+strings.IndexByte(s[at:], ' '), " "), false)
	text := s[v.start:v.end]
	isLongWord := len(text) >= 16 && !secretWords.hasAny(text) && !strings.Contains(text, "=") && shows(text, words)
	if shows(text, mixed) || isLongWord || hasKeyword(s[at:], "basic ") && len(text)%4 == 0 && decodesTo(text, ":") {
		return v.whole(s, "token"), true
	}
	return span{}, true
}
