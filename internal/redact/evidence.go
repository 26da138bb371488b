package redact

import "strings"

// evidence is how much a value, seen alone, looks like a secret.
type evidence uint8

const (
	harmless evidence = iota // a placeholder, a reference, a path
	words                    // swordfish, dev-only, 4821
	mixed                    // hunter2, p@ssword
	random                   // generated, but perhaps a hash or a UUID
	opaque                   // generated, long, and neither of those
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

func weigh(text string) evidence {
	switch {
	case isPlaceholder(text) || isPublic(text):
		return harmless
	case isRandom(text) && len(text) >= 12 || len(text) >= 24 && !isPhrase(text) && (count(text, isDigit) >= 4 || count(text, isUpper) == 0):
		switch {
		case isLocation(text) || strings.Contains(text, " ") && proseWords.hasAny(text):
			return harmless
		case strings.Contains(text, " "):
			return words
		case len(text) >= 20 && !endsInHash(text) && isRandom(text) && !isPhrase(text) && runEnd(text, 0, "+/=_-.%:") == len(text):
			return opaque
		}
		return random
	case isLocation(text) || isReference(text) || len(text) <= glance && count(text, isDigit) == 0 && placeholderWords.hasAny(text):
		return harmless
	}
	first, _ := cutWord(text)
	digits, letters := count(text, isDigit), count(text, isLetter)
	switch {
	case digits+letters == 0, digits > 0 && len(text) <= 13 && technicalWords.has(first), isQuantity(text),
		text == "1Password", proseWords.has(first) && byteAt(text, len(first)) == '|': // a vault; rules such as required|min:8
		return harmless
	case len(text) < 6 || letters == 0 || strings.Contains(text, " ") || isTicket(text, first):
		return words
	case strings.ContainsAny(text[1:], "!@#$%^&*+"), isRandom(text) && len(text) >= 8:
		return mixed
	case digits > 2, digits > 0 && !strings.ContainsAny(text, "-_/"):
		return mixed
	}
	return words
}

// isPlaceholder recognises templates, variables, format verbs, masks and our own markers.
func isPlaceholder(text string) bool {
	if text == "" || isMasked(text) || count(text, func(c byte) bool { return c >= 0x80 }) > len(text)/2 {
		return true
	}
	if containsAny(text, "${", "{{", "…", `\u`, markerOpen) || strings.HasPrefix(text, "$(") || strings.HasSuffix(text, "...") {
		return true
	}
	// A long generated password can hold these by chance.
	if containsAny(text, "$(", "#{", "%(", "%s", "%v", "%q", "...") && (len(text) < 10 || !isRandom(text) || count(text, isUpper) < 2 && len(text) < 16) {
		return true
	}
	switch inner := text[1:]; text[0] {
	case '$': // $NAME, but not $uperS3cret!
		return !isRandom(inner) && !strings.ContainsAny(inner, "!@#%^&*") || count(inner, isLower) == 0
	case '<', '{', '[', '(':
		return oneOf(text[len(text)-1], ">}])") || !isRandom(inner)
	case '%', '@', '_':
		return text[len(text)-1] == text[0] && count(text, isDigit) < 2
	case '+', '.': // the code between two strings
		return text[len(text)-1] == text[0]
	}
	return false
}

// isPublic recognises flags, and keys that are meant to be seen.
func isPublic(text string) bool {
	return prefixLength(text, "pk_live_", "pk_test_", "sb_publishable_", "phc_", "ssh-", "mfkwew", "miibijan", "sha256:", "sha512-") > 0 ||
		strings.HasPrefix(text, "--") && count(text, isUpper) == 0 ||
		prefixLength(text, "0x", "-0x") > 0 && (len(text) <= 19 || len(text) == 42) // a constant, an Ethereum address
}

func isMasked(text string) bool {
	return strings.Contains(text, "xxxxx") || strings.Contains(text, "XXXXX") || strings.Contains(text, "***") ||
		strings.HasSuffix(text, "xxxx") || strings.HasSuffix(text, "_xxx") || strings.HasSuffix(text, "-xxx") || strings.Trim(text, "xX0-_") == ""
}

// isLocation recognises paths and URLs. Base64 holds slashes too, but no words between them.
func isLocation(text string) bool {
	if prefixLength(text, "./", "../", "~/", `.\`) > 0 || strings.Contains(text, "://") || strings.HasPrefix(text, "arn:") ||
		strings.HasPrefix(text[1:], `:\`) || strings.HasPrefix(text[1:], ":/") {
		return true
	}
	const extensions wordList = " pem key crt pub json yaml yml toml txt env md go js ts py rs sh conf com org net io "
	if dot := strings.LastIndexByte(text, '.'); dot > 0 {
		if extension, _, _ := strings.Cut(text[dot+1:], ":"); extensions.has(extension) {
			return true
		}
	}
	folder, _, nested := strings.Cut(strings.TrimPrefix(text, "/"), "/")
	return text[0] == '/' && !isRandom(text) || nested && len(folder) >= 3 && all(folder, isLower) && (!isRandom(text) || text[0] == '/' || strings.ContainsAny(text, "-_."))
}

// isReference recognises the name of a variable or a field: DB_PASSWORD, config.password.
func isReference(text string) bool {
	if count(text, isLower) == 0 && strings.Contains(text, "_") && runEnd(text, 0, "_") == len(text) {
		return count(text, isDigit) < 3
	}
	dot := strings.LastIndexByte(text, '.')
	return dot > 0 && !isDigit(byteAt(text, dot+1)) && !isDigit(text[0]) && runEnd(text, 0, "_.?-") >= len(strings.TrimSuffix(text, "!"))
}

// isTicket recognises PROJ-123 and issue#45, given their first word.
func isTicket(text, first string) bool {
	rest, ok := strings.CutPrefix(text, first)
	return ok && len(rest) > 1 && all(rest[1:], isDigit) &&
		(rest[0] == '-' && all(first, isUpper) || rest[0] == '#' && wordList(" issue pr bug ").has(first))
}

// isQuantity recognises counts, sizes, dates and versions: 12,345, 200k, 3600s, v1.2.3.
func isQuantity(text string) bool {
	const units wordList = " k m b s h d ms kb mb px min sec bit bits bytes chars char digit days tokens "
	start := prefixLength(text, "~", "v", "-", "+", "min", "max")
	end := skip(text, start, "0123456789,.-/:+%")
	return isDigit(byteAt(text, start)) && !all(text, isDigit) && (end == len(text) || units.has(text[end:]))
}

// isExpression recognises unquoted code: a call, an index, a type, a pointer, a tag.
func isExpression(text string, next byte) bool {
	start := skip(text, 0, "&*!:")
	end := runEnd(text, start, "_.?$")
	if start > 0 && end == len(text) {
		return count(text, isDigit) < 2 && !isRandom(text)
	}
	if prefixLength(text[end:], "(", "[", "{", "<", "::", "->", "!(") == 0 {
		return false
	}
	return oneOf(text[len(text)-1], ")]}>([{") || oneOf(next, "\"'`,\\") || start > 0 ||
		strings.ContainsAny(text[:end], "._") || !isRandom(text[:end]) && end > 3
}
