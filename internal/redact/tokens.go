package redact

import "strings"

func (p *provider) find(s string, at int) span {
	if !startsWord(s, at) {
		return span{}
	}
	from := at + len(p.prefix)
	body := strings.TrimRight(s[from:runEnd(clip(s, from+window), from, p.extra)], ".")
	if len(body) < p.least || isMasked(body) || !p.accepts(body, byteAt(s, at-1), byteAt(s, from+len(body))) {
		return span{}
	}
	return span{at, from + len(strings.TrimRight(s[from:runEnd(s, from, p.extra)], ".")), p.kind}
}

func (p *provider) accepts(body string, before, after byte) bool {
	embedded := oneOf(before, "+/_") || after == '+' || after == '/' && len(body) > 64
	switch p.check {
	case randomBody:
		return !embedded && isRandom(body) && !isPhrase(body)
	case hexBody:
		return !embedded && before != '-' && isHash(body)
	case upperBody:
		return len(body) == p.least && count(body, isLower) == 0
	}
	return isRandom(body) || !isPhrase(body) && !placeholderWords.hasAny(body) || count(body, isDigit) >= 8
}

// findJWT takes a header and a payload as proof, since the signature may be cut off.
func findJWT(s string, at int) span {
	const leastPart = 10
	if !startsWord(s, at) {
		return span{}
	}
	reach := s
	if oneOf(byteAt(s, at-1), urlSafe) { // one run can hold many such starts
		reach = clip(s, at+window)
	}
	header := runEnd(reach, at, urlSafe)
	if header-at < leastPart || byteAt(s, header) != '.' ||
		runEnd(clip(s, header+1+leastPart), header+1, dotted) < header+1+leastPart {
		return span{}
	}
	return span{at, at + len(strings.TrimRight(s[at:runEnd(s, header, "_-.=")], ".")), "jwt"}
}

// Three issuers put their mark inside the token, after an ID.

func findAzureSecret(s string, at int) span {
	return findAround(s, max(at-3, runStart(s, at, "_~.")), at+len("8Q~"), "_-.~", "azure-secret")
}

func findTerraformToken(s string, at int) span {
	return findAround(s, max(at-14, runStart(s, at, "")), at+len(".atlasv1."), "_-=", "terraform-token")
}

func findTelegramToken(s string, at int) span {
	id := s[max(0, at-10):at]
	digits := len(id) - len(strings.TrimRight(id, "0123456789"))
	if digits < 6 {
		return span{}
	}
	return findAround(s, at-digits, at+len(":AA"), urlSafe, "telegram-token")
}

func findAround(s string, start, from int, extra, kind string) span {
	const leastBody = 30
	body := strings.TrimRight(s[from:runEnd(clip(s, from+window), from, extra)], ".")
	if len(body) < leastBody || !isRandom(body) {
		return span{}
	}
	return span{start, from + len(body), kind}
}
