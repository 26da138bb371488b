package redact

import "strings"

// evidence is how much a value, seen alone, looks like a secret.
type evidence uint8

const (
	words  evidence = iota // swordfish, dev-only, 4821
	mixed                  // hunter2, p@ssword
	random                 // generated, but perhaps a hash or a UUID
	opaque                 // generated, long, and neither of those
)

const (
	placeholderWords wordList = " your yours example placeholder redacted changeme change replace insert here dummy fake sample " +
		"todo tbd fixme xxx xxxx hidden masked removed omitted yourpassword mypassword "
	passwordWords wordList = " password pass passwd pwd pw passphrase token key apikey "
	secretWords            = passwordWords + "secret secrets credentials auth "
	// These stand where a value would, but say something about it.
	proseWords wordList = " true false null nil none undefined yes no on off empty blank unset set same default required optional " +
		"string str text bytes bool boolean int number any object value values varchar char unknown ok missing wrong invalid valid " +
		"incorrect expired enabled disabled env prompt ask stdin auto random test foo bar baz " +
		"the a an is are was be to of in for and or not with must please enter see this that it from if as at by " +
		"flag flags option options argument parameter include omit write read inherit description type "
	// These have digits, yet name a technique.
	technicalWords wordList = " sha md argon bcrypt scrypt pbkdf base utf oauth aes rsa hs rs es ed uint int float pkcs http ipv tls "
)

// What stands in a secret's place without being one.
const (
	masks keywords = "xxxxx|XXXXX|***"
	// Omissions, character classes and templates are beyond doubt, while a generated password may hold what looks like code by chance.
	omissions keywords = `…|****|\u00|\u30|A-Za-z|a-zA-Z|[a-z|[A-Z|[0-9`
	template  pattern  = `\$\{(?:[A-Z][A-Z0-9_]+|[a-z_.]{3,})[:}]|\{\{[\w .]+\}\}`
	code      keywords = `${|{{|$(|#{|%(|%s|%v|%q|...|\u`
	enclosed  pattern  = `[=:]+[\w.]*|\*\*.*|[<{\[(].*[>}\])]|%\D*%|@\D*@|_\D*_|\+.*\+|\..*\.`

	location pattern = `(?:\.\.?[/\\]|~/|arn:|.:[/\\]|.*://|/[a-z]{3,}/|[a-z]{3,}/(?:[a-z]{3,}/|.*[-_.])).*|` +
		`.+\.(?:pem|key|crt|pub|json|ya?ml|toml|txt|env|md|go|js|ts|py|rs|sh|conf|com|org|net|io)(?::.*)?`
	// published is flags, keys that are meant to be seen, constants and Ethereum addresses.
	published pattern = `(?:pk_live_|pk_test_|sb_publishable_|phc_|ssh-|MFkwEw|MIIBIjAN|(?i:sha256:)|sha512-|-----).*|--[^A-Z]*|-?0x(?:[\da-fA-F_]{0,17}|\w{40})`

	// The rest count only if the value does not look generated.
	reference pattern = `[A-Z0-9]*(?:_[A-Z]*\d?[A-Z]*)+|[A-Za-z_][\w.?-]*\.[A-Za-z_][\w?-]*!?|\$[^!@#%^&*]*|[<{\[(/].*|[a-z]{3,}/.*`
	quantity  pattern = `(?:[~v+-]|min|max)?\d[\d,./:+%-]*(?:[kKmMbBshd]|ms|[kKmM][bB]|px|min|sec|bits?|bytes|chars?|digit|days|tokens)?`
	remark    pattern = `1Password|(?:required|optional|string|nullable)\|.*|[^A-Za-z0-9]*`
	ticket    pattern = `[A-Z]+-\d+|(?i:issue|pr|bug)#\d+`
)

// shows reports whether text gives the evidence needed, and is nothing harmless.
func shows(text string, need evidence) bool {
	strength := weigh(text)
	return text != "" && strength >= need && !isHarmless(clip(text, 2*glance), strength) && (need == words || !ticket.is(text))
}

// weigh uses no patterns, as it turns away nearly all the values in ordinary text.
func weigh(text string) evidence {
	digits := count(text, isDigit)
	switch {
	case len(text) < 6 || strings.Contains(text, " ") || count(text, isAlnum) < 3:
		return words
	case len(text) >= 24 && isScrambled(text):
		return opaque
	case len(text) >= 12 && isRandom(text) || len(text) >= 24 && !isPhrase(text) && (digits >= 4 || count(text, isUpper) == 0):
		last := text[strings.LastIndexByte(text, '-')+1:] // a cache's key ends in a digest
		isToken := all(text, func(c byte) bool { return isAlnum(c) || oneOf(c, "+/=_-.%:") })
		if len(text) >= 20 && isToken && isRandom(text) && !isPhrase(text) && !isHash(text) && (len(last) < 32 || !isHash(last)) {
			return opaque
		}
		return random
	case count(text, isLetter) == 0:
		return words
	case strings.ContainsAny(text[1:], "!@#$%^&*+"), len(text) >= 8 && isRandom(text), digits > 2, digits > 0 && !strings.ContainsAny(text, "-_/"):
		return mixed
	}
	return words
}

func isHarmless(text string, strength evidence) bool {
	if omissions.in(text) || strings.HasSuffix(text, "...") || strings.Contains(text, "{") && template.in(text) ||
		count(text, func(c byte) bool { return c >= 0x80 }) > len(text)/2 {
		return true
	}
	if isScrambled(text) {
		return false
	}
	if isMasked(text) || code.in(text) || !isAlnum(text[0]) && enclosed.is(text) || location.is(text) || published.is(text) {
		return true
	}
	if strength >= random {
		return text[0] == '$' && count(text, isLower) == 0 || text[0] == '/' && !isRandom(text)
	}
	first, _ := cutWord(text)
	digits := count(text, isDigit)
	return reference.is(text) || remark.is(text) || digits == 0 && placeholderWords.hasAny(text) ||
		digits > 0 && digits < len(text) && (len(text) <= 13 && technicalWords.has(first) || quantity.is(text))
}

func isMasked(text string) bool {
	return masks.in(text) || strings.Trim(text, "xX0_-") == "" || keywords("xxxx|_xxx|-xxx").in(text[max(0, len(text)-4):])
}
