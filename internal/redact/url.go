package redact

import "strings"

// urlBytes are those of a URL, besides letters and digits, that never close the text around it.
const urlBytes = "-._~:/?#@!$&*+=%"

// findURLPassword catches scheme://user:password@host and scheme://token@host.
// People leave @, / and # in passwords unescaped, so it cannot use net/url.
func findURLPassword(s string, at int) span {
	from := skip(clip(s, at+5), at+1, `\/`)
	userEnd := runEnd(clip(s, from+window), from, "-._~%+@${}<>")
	if byteAt(s, userEnd) == ':' {
		rest := s[userEnd+1 : runEnd(clip(s, userEnd+window), userEnd+1, urlBytes+"^,;(){}|")]
		port := skip(rest, 0, "0123456789")
		isPort := port > 0 && oneOf(byteAt(rest, port), "/?#,)")
		if end := strings.IndexByte(rest, '@'); end >= 0 && !isPort && !strings.Contains(rest[:end], "://") {
			authority, _, _ := strings.Cut(rest[end:], "/")
			end += strings.LastIndexByte(authority[:runEnd(authority, 0, "-._~@!#$%^&*+")], '@')
			if secret := literalPassword(s, userEnd+1, userEnd+1+end); secret.found() {
				return secret
			}
		}
	}
	user, _, hasHost := strings.Cut(s[from:userEnd], "@")
	if (hasHost || prefixLength(s[userEnd:], ":@", ":x-oauth-basic@") > 0) && len(user) >= 20 && weigh(user) >= random && !strings.Contains(user, ".") {
		return span{from, from + len(user), "token"}
	}
	return span{}
}

// findDSNPassword catches user:password@tcp(host), the Go MySQL driver's form.
func findDSNPassword(s string, at int) span {
	start := runStart(s, at, urlBytes+"{}")
	colon := strings.IndexByte(s[start:at], ':')
	if colon < 0 {
		return span{}
	}
	return literalPassword(s, start+colon+1, at)
}

// literalPassword judges text in a place where only a password can stand.
func literalPassword(s string, start, end int) span {
	if value := s[start:end]; len(value) < 3 || weigh(value) == harmless || passwordWords.has(value) {
		return span{}
	}
	return span{start, end, "password"}
}

// findWebhook catches the secret path of a webhook URL, and keeps the host.
func findWebhook(s string, at int) span {
	route := prefixLength(s[at:],
		"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/", "hooks.slack.com/commands/",
		"hooks.zapier.com/hooks/catch/", "hook.office.com/webhookb2/", "hook.eu1.make.com/", "hook.eu2.make.com/",
		"hook.us1.make.com/", "hook.us2.make.com/")
	least := 12
	if route == 0 { // Discord, Mattermost, Lark, n8n and others
		if before := s[:at]; !strings.HasSuffix(before, "/") && !strings.HasSuffix(before, "/web") && !strings.HasSuffix(before, "/build_") {
			return span{}
		}
		route, least = prefixLength(s[at:], "hook/", "hooks/"), 24
		if route == 0 || !strings.Contains(s[runStart(s, at, urlBytes):at], "://") {
			return span{}
		}
	}
	const pathBytes = "-_/@"
	from := at + route
	end := runEnd(clip(s, from+window), from, pathBytes)
	if byteAt(s, end) == '.' && isLetter(byteAt(s, end+1)) || isMasked(s[from:end]) { // a file, or a sample
		return span{}
	}
	if path := s[from:end]; len(path) < least || !isRandom(path) && count(path, isDigit) < 8 || count(path, isLetter) == 0 {
		return span{}
	}
	return span{from, runEnd(s, end, pathBytes), "webhook"}
}

// findPathKey catches the key of a service that takes it as the end of a URL's path.
func findPathKey(s string, at int) span {
	end := runEnd(clip(s, at+window), at, "_-./")
	path := strings.TrimRight(s[at:end], "./")
	key := path[strings.LastIndexByte(path, '/')+1:]
	if len(key) < 10 || weigh(key) < mixed {
		return span{}
	}
	return span{at + len(path) - len(key), at + len(path), "token"}
}

// findSecretPath catches the generated end of a URL that is named as a webhook.
func findSecretPath(s string, url span) span {
	text := s[url.start:url.end]
	last := text[strings.LastIndexByte(text, '/')+1:]
	if !strings.HasPrefix(text, "http") || len(last) < 20 || runEnd(last, 0, urlSafe) < len(last) || weigh(last) < random {
		return span{}
	}
	if hook := strings.Index(text, "hook"); hook >= 0 && findWebhook(s, url.start+hook).found() {
		return span{} // that rule knows where the secret begins
	}
	return span{url.end - len(last), url.end, "webhook"}
}
